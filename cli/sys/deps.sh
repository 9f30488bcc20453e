#!/bin/sh
# Installs those of the named Debian packages that are missing.
set -eu

if [ "$(uname)" = Darwin ]; then
    echo "On macOS the compiler comes from \`xcode-select --install\`, and the rest from Homebrew:" >&2
    echo "  brew install pkgconf libpng libyaml xxhash libdeflate jansson jpeg-turbo webp openexr" >&2
    exit 0
fi
if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's packages for:" >&2
    echo "  $*" >&2
    exit 0
fi

missing=
for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "There is no sudo here. As root, run: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi
echo "Installing$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=600 $missing
