#!/bin/sh
# seed.sh SURFTOOL FOLDER, from the project's folder: fills FOLDER/READER with valid files for each
# reader, made from the fixtures, the recipes and tests/fuzz/seeds.
set -eu

surftool=$1 out=$2
rm -rf "$out"
for reader in recipe plan fnv palette png picture gpu bsp wad textures texinfo pak obj gltf rewrite cache; do mkdir -p "$out/$reader"; done

# samples PATTERN [KIB]
samples() {
    find fixtures recipes tests/fuzz/seeds -name "$1" -size -"${2:-256}"k ! -path 'fixtures/golden/*.png'
}

# add READER FILE [SIDE FILE]: see tests/fuzz/readers.h.
add() {
    {
        cat "$2"
        if [ -e "${3:-}" ]; then printf '\n--side--\n' && cat "$3"; fi
    } >"$out/$1/$(echo "$2" | tr / -)"
}

u32() {
    for shift in 0 8 16 24; do printf '%b' "\\0$(printf %o $(($1 >> shift & 255)))"; done
}

# Variables and presets are filled in by planning, which the reader `plan` tries.
for file in $(samples '*.yaml'); do grep -q '[$]{\|preset' "$file" || add recipe "$file"; done
for file in $(samples '*.plan'); do add plan "$file"; done
for file in $(samples '*.png' 8); do add png "$file"; done
for file in $(samples '*.bsp'); do add bsp "$file" "${file%.*}.lit"; done
for file in $(samples '*.wad'); do add wad "$file"; done
for file in $(samples '*.texinfo.json'); do add texinfo "$file"; done
for file in $(samples '*.obj'); do add obj "$file" "${file%.*}.mtl"; done
for file in $(samples '*.gltf') $(samples '*.glb'); do add gltf "$file" "${file%.*}.bin"; done
for file in $(samples '*.gpl') $(samples '*.hex') $(samples '*palette*.lmp') $(samples '*palette*.png'); do
    printf %s "$file" >"$out/name"
    add palette "$file" "$out/name"
done

# The same model as a GLB, with its buffer in the binary chunk.
model=tests/fuzz/seeds/gltf/features.gltf
sed -n 's/.*base64,\([^"]*\)".*/\1/p' $model | base64 -d >"$out/bin"
sed 's/,"uri":"data:[^"]*"//' $model >"$out/json"
while [ $(($(wc -c <"$out/json") % 4)) != 0 ]; do echo >>"$out/json"; done
json=$(wc -c <"$out/json") bin=$(wc -c <"$out/bin")
{
    printf glTF && u32 2 && u32 $((28 + json + bin))
    u32 "$json" && printf JSON && cat "$out/json"
    u32 "$bin" && printf 'BIN\0' && cat "$out/bin"
} >"$out/gltf/features.glb"
cp "$out"/gltf/* "$out/rewrite/"

padded() {
    printf "%-$1s" "$2" | tr ' ' '\0'
}

{
    printf PACK && u32 20 && u32 128 && printf 'one,two.'
    padded 56 maps/a.bsp && u32 12 && u32 4
    padded 56 gfx/palette.lmp && u32 16 && u32 4
} >"$out/pak/two.pak"

# One texture of 16 x 16, with the palette that only WAD3 reads.
for kind in 2:68 3:67; do
    {
        printf "WAD%s" "${kind%:*}" && u32 1 && u32 1164
        padded 16 brick && for number in 16 16 40 296 360 376; do u32 $number; done
        padded 340 texels && printf '\0\1' && padded 770 colours
        u32 12 && u32 1152 && u32 1152 && u32 "${kind#*:}" && padded 16 brick
    } >"$out/wad/${kind%:*}.wad"
done
cp "$out"/wad/* recipes/starter/lightbake-inputs/room.bsp "$out/textures"

for ending in tga hdr exr; do
    "$surftool" convert fixtures/sprites.png --size '[9, 5]' -q -o "$out/picture/a.$ending" 2>/dev/null
done
"$surftool" convert fixtures/panel_palette.png -q -o "$out/picture/palette.tga"
cp fixtures/*.jpg fixtures/*.webp "$out/picture"
for file in bc1.ktx2 bc3.dds bc4.ktx2 bc5.dds bc6h.ktx2 bc7.dds rgba8.ktx2; do
    "$surftool" convert fixtures/blocks_albedo.png --size 8 --encode "${file%.*}" -q -o "$out/gpu/$file"
done

"$surftool" build recipes/build-systems -q -o "$out/baked" --cache "$out/baked/cache"
cp "$out"/baked/*.fnv "$out/fnv"
for entry in "$out"/baked/cache/*/*.entry; do
    tail -c +17 "$entry" | head -c -16 >"$out/cache/${entry##*/}"
done

rm -rf "$out/baked" "$out/name" "$out/bin" "$out/json"
