#!/bin/sh
# static_libraries.sh SOURCES PREFIX CC AR NAME...: builds jansson or OpenEXRCore from SOURCES into
# PREFIX. Their configured headers are this machine's, which are of the same release.
set -eu

sources=$1 prefix=$2 cc=$3 ar=$4
shift 4
mkdir -p "$prefix/lib" "$prefix/include" "$prefix/licences"
cp -R /usr/include/jansson*.h /usr/include/OpenEXR /usr/include/Imath "$prefix/include"

for name in "$@"; do
    case $name in
    jansson) from=$sources/jansson files=src flags='-DHAVE_STDINT_H -DHAVE_ATOMIC_BUILTINS' ;;
    *) from=$sources/openexr files=src/lib/OpenEXRCore flags="-I$prefix/include/OpenEXR -I$prefix/include/Imath" ;;
    esac
    mkdir -p "$prefix/$name"
    : >"$prefix/$name/jansson_private_config.h" # the flags say all that it would
    # shellcheck disable=SC2086 # the compiler and its flags are lists of words
    (cd "$prefix/$name" && $cc -O2 -w -ffp-contract=off -I. -I"$from/$files" -I"$prefix/include" $flags -c "$from/$files"/*.c)
    rm -f "$prefix/lib/lib$name.a"
    $ar qcs "$prefix/lib/lib$name.a" "$prefix/$name"/*.o
    rm -r "${prefix:?}/$name"
    cp "$from/debian/copyright" "$prefix/licences/$name.txt"
done
