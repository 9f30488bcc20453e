# Prints each #include that points the wrong way, given the project's sources as arguments.
BEGIN {
    # A file may include its own part and those of a lower rank. Parts of one rank are peers.
    count = split("base:1 image:2 geom:3 ops:4 format:4 codec:5 sys:5 job:6 report:7 cmd:8 main.c:9", rows)
    for (i = 1; i <= count; i++) {
        split(rows[i], row, ":")
        rank[row[1]] = row[2]
    }
}

# Each operation in lib is a part of its own.
function part(path, steps) {
    split(path, steps, "/")
    return steps[1] == "ops" ? "ops/" steps[2] : steps[1]
}

function rank_of(name) {
    sub(/\/.*/, "", name)
    return name in rank ? rank[name] : 0
}

/^#include "/ && FILENAME !~ /^lib\/include/ {
    split($0, quoted, "\"")
    from = part(substr(FILENAME, 5))
    to = part(quoted[2])
    checked++
    if (to != "surftool.h" && to != from && !(rank_of(to) && rank_of(to) < rank_of(from)))
        print FILENAME ":" FNR ": " from " may not include " quoted[2]
}

END { if (!checked) print "no includes were found" }
