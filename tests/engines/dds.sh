#!/bin/sh
# dds.sh SURFTOOL GODOT FOLDER, from the project's folder: Godot must load a DDS of each format with
# its mips, and decode it as we do.
set -eu

surftool=$1 godot=$2 out=$3
rm -rf "$out"
for format in bc1 bc3 bc4 bc5 bc6h bc7 rgba8; do
    case $format in
    bc4) set -- fixtures/blocks_height.png --role data ;;
    bc5) set -- fixtures/blocks_normal.png --role normal ;;
    bc6h) set -- fixtures/blocks_albedo.png ;;
    *) set -- fixtures/sprites.png ;;
    esac
    "$surftool" convert "$@" --size '[96, 40]' --encode "{format: $format, quality: best}" -q \
        -o "$out/$format.dds"
done
"$godot" --headless --no-header -s "$PWD/tests/engines/dds.gd" -- "$out"

# Godot gives BC4 and BC5 no other channels, and decoders round thirds and sevenths differently.
for format in bc4 bc5; do
    for file in $format.dds $format.dds.png; do
        "$surftool" convert --input.orm "$out/$file" --output.ao "$out/$file.red.png" -q
    done
    "$surftool" diff "$out/$format.dds.red.png" "$out/$format.dds.png.red.png" --tolerance 1
done
for format in bc1 bc3; do "$surftool" diff "$out/$format.dds" "$out/$format.dds.png" --tolerance 2; done
for format in bc7 rgba8; do "$surftool" diff "$out/$format.dds" "$out/$format.dds.png"; done
"$surftool" diff "$out/bc6h.dds" "$out/bc6h.dds.exr"
echo "Godot loads every format."
