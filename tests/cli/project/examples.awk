# Prints a man page's examples as a shell script: the lines of .EX blocks that begin with "$ ", and
# the lines that continue them.
/^\.EX/ { inside = 1 }
/^\.EE/ { inside = 0 }

inside && (continued || sub(/^\$ /, "")) {
    gsub(/\\f[BIRP]|\\&/, "")
    gsub(/\\-/, "-")
    gsub(/\\\(aq/, "'")
    gsub(/\\\(dq/, "\"")
    gsub(/\\\(ga/, "`")
    gsub(/\\\(ha/, "^")
    gsub(/\\\(ti/, "~")
    gsub(/\\e|\\\(rs|\\\\/, "\\")
    continued = /\\$/
    print
}
