#!/bin/sh
# Prints the C source of the table in embedded.h, for the files named.
set -eu

echo '#include "sys/embedded.h"'
index=0
for path in "$@"; do
    echo "static const uint8_t file$index[] = {"
    od -An -v -tu1 "$path" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done

echo 'const embedded_file embedded_files[] = {'
index=0
for path in "$@"; do
    echo "{\"$path\", {file$index, sizeof file$index - 1}},"
    index=$((index + 1))
done
echo '{0}};'
