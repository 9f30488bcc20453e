#!/bin/sh
# windows_libraries.sh PREFIX: conda-forge's Windows builds of the libraries that the command line
# links, with their headers and licences.
set -eu

if ! command -v micromamba >/dev/null; then
    echo "The Windows libraries come from conda-forge; put micromamba on PATH." >&2
    exit 1
fi
rm -rf "$1"
mkdir -p "$1/dlls" "$1/runtime" "$1/licences"
CONDA_OVERRIDE_WIN=10 micromamba create -y -q --platform win-64 -p "$1/conda" -c conda-forge \
    libpng zlib yaml libdeflate libjpeg-turbo libwebp-base >/dev/null
bin=$1/conda/Library/bin
cp -R "$1/conda/Library/include" "$1"
for dll in libpng16 zlib yaml deflate jpeg8 libwebp libsharpyuv; do cp "$bin/$dll.dll" "$1/dlls"; done
cp "$bin/vcruntime140.dll" "$1/runtime"

for package in libpng libzlib yaml libdeflate libjpeg-turbo libwebp-base vc14_runtime; do
    unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$1/conda/conda-meta/$package"-[0-9]*.json)
    cp -R "$unpacked/info/licenses" "$1/licences/$package"
done

# xxHash is all in its header, and MinGW's start-up code is in every program.
cp /usr/include/xxhash.h "$1/include"
cp /usr/share/doc/libxxhash-dev/copyright "$1/licences/xxhash.txt"
cp /usr/share/doc/mingw-w64-common/copyright "$1/licences/mingw-w64.txt"
rm -rf "$1/conda"
