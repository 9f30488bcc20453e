#!/bin/sh
# deb.sh WORK VERSION FOLDER: packs the installation in WORK/root as a .deb in FOLDER.
set -eu
umask 022
version=$2
architecture=$(dpkg --print-architecture)
package=$3/surftool_${version}_$architecture.deb

(
    cd "$1"
    strip --strip-unneeded root/usr/bin/surftool root/usr/lib/*/libsurftool.so."$version"
    gzip -9n root/usr/share/man/man*/*

    # dpkg-shlibdeps works only in what looks like a source package.
    mkdir -p debian root/DEBIAN
    printf 'Source: surftool\n\nPackage: surftool\nArchitecture: any\n' >debian/control
    depends=$(dpkg-shlibdeps -O root/usr/bin/surftool)

    echo "activate-noawait ldconfig" >root/DEBIAN/triggers
    echo "libsurftool ${version%%.*} surftool (>= $version)" >root/DEBIAN/shlibs
    cat >root/DEBIAN/control <<END
Package: surftool
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-surftool}
Installed-Size: $(du -sk root/usr | cut -f1)
Depends: ${depends#shlibs:Depends=}
Section: graphics
Priority: optional
Description: batch texture pipeline: wear, light, liquid and mesh bakes
 surftool wears textures, bakes light, runs liquids over surfaces, and draws and
 bakes meshes, from YAML recipes, with the same pixels on every machine.
 .
 This package holds the program, its manual, libsurftool with its header, and
 rules for Make, Ninja, CMake and Bazel.
END
)
dpkg-deb --root-owner-group -Zgzip --build "$1/root" "$package" >/dev/null
echo "$package"
