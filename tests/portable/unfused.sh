#!/bin/sh
# unfused.sh OBJDUMP BUILD: fails if our own code holds a fused multiply-add, which rounds once where
# other builds round twice. The recipes' digests would show only those that they happen to reach.
set -eu

"$1" -d "$2/libsurftool.a" "$2/libcli.a" | awk '
    />:$/ { name = $2; functions++ }
    /\t(vfn?m(add|sub)|fn?m(add|sub)\t|fml[as]\t|fcmla\t)/ { print "fused in " name, $0; fused++ }
    END { exit fused || !functions }'
