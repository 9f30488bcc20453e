#!/bin/sh
# sources.sh FOLDER PACKAGE...: unpacks each Debian source package as FOLDER/PACKAGE. Apt runs with
# lists of its own, made from the system's, so this needs no root and no deb-src line.
set -eu

mkdir -p "$1/apt/partial"
root=$(cd "$1" && pwd)
shift
# shellcheck disable=SC2016 # apt fills these in
apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' | grep -E '/(debian|ubuntu)[^/ ]*/ ' | sort -u >"$root/sources.list"
apt() {
    apt-get -qq -o Dir::Etc::SourceList="$root/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$root/apt" -o Dir::Cache="$root/apt" -o APT::Sandbox::User=root \
        -o Acquire::Languages=none -o Debug::NoLocking=1 "$@"
}

apt update
for package in "$@"; do
    rm -rf "${root:?}/$package" "$root/download"
    mkdir "$root/download"
    (cd "$root/download" && apt source --download-only "$package" >/dev/null &&
        dpkg-source --no-check --extract ./*.dsc "../$package" >/dev/null)
done
rm -rf "$root/apt" "$root/sources.list" "$root/download"
