#!/bin/sh
# Unpacks the arm64 builds of the libraries that the command line links into the folder $1. Apt runs
# with lists of its own, so this needs no root and adds no architecture to the system.
set -eu

mkdir -p "$1/lists/partial" "$1/debs"
root=$(cd "$1" && pwd)
apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root \
        -o Dir::State::Lists="$root/lists" -o Dir::State::status=/dev/null \
        -o Dir::Cache="$root/lists" -o Acquire::Languages=none -o Debug::NoLocking=1 "$@"
}

cd "$root/debs"
if ! apt update ||
    ! apt download libpng-dev zlib1g-dev libyaml-dev libdeflate-dev libxxhash-dev libjansson-dev \
        libjpeg62-turbo-dev libwebp-dev libopenexr-dev '?name(^libopenexr-[0-9])' zlib1g; then
    echo "Apt's sources must offer arm64 packages, as Debian's do. On Ubuntu, add its ports." >&2
    exit 1
fi
for package in ./*.deb; do dpkg-deb -x "$package" "$root"; done
# Links to libraries that were not fetched, or to this machine's own.
find "$root" -name '*.so' ! -name 'libOpenEXRCore*' -delete
rm -rf "$root/lists" "$root/debs"
