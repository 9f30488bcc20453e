#!/bin/sh
# packages.sh TARBALL, from the project's folder: the tarball, a .deb made from it, and a clone of
# the last commit must each install away from any source, and bake the same digests there.
set -eu

tarball=$1
project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset MAKEFLAGS MAKELEVEL BUILD SANITIZE SURFTOOL_CACHE

# Optimisation has no bearing on what is installed, and takes most of a build's time.
build() {
    make -s -j"$(nproc)" CFLAGS=-O0 KERNEL_CFLAGS= "$@" >/dev/null
}

mkdir unpacked
tar -xzf "$tarball" -C unpacked --strip-components=1
build -C unpacked install PREFIX="$work/tarball/usr"
build -C unpacked deb
mkdir -p deb/var/lib/dpkg
# The empty root holds none of the libraries that the package depends on; the host's serve.
PATH=$PATH:/usr/sbin:/sbin dpkg --root="$work/deb" --log=/dev/null --force-not-root \
    --force-depends --install unpacked/build/surftool_*.deb >dpkg.log 2>&1 || { cat dpkg.log; exit 1; }
dpkg-deb --field unpacked/build/surftool_*.deb Depends | grep -q libyaml
rm -rf unpacked
cmake -S deb/usr/share/surftool/recipes/build-systems -B cmake -DCMAKE_PREFIX_PATH="$work/deb/usr" >/dev/null
cmake --build cmake >/dev/null

git clone -q "file://$project" cloned
build -C cloned install DESTDIR="$work/clone" PREFIX=/usr
mv cloned elsewhere

for kind in tarball deb clone; do
    mkdir "$kind/bakes"
    (
        cd "$kind/bakes"
        for operation in wear lightbake wetsim mesh convert; do ../usr/bin/surftool init $operation; done
        ../usr/bin/surftool build . ../usr/share/surftool/recipes/build-systems -o out >../digests
    ) >/dev/null
    test -s "$kind/digests"
    diff tarball/digests "$kind/digests"
    echo "installs and bakes: $kind"
done

build -C elsewhere uninstall DESTDIR="$work/clone" PREFIX=/usr
if find clone/usr ! -type d | grep .; then
    echo "uninstall left the files above" >&2
    exit 1
fi
echo "uninstall leaves no file"
