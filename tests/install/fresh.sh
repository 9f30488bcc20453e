#!/bin/sh
# fresh.sh SUITE WORK TARBALL STATIC [DEB], as root: in a new minimal Debian, the static program must
# run before any library is there, the package must install, and the README's two commands must work.
set -eu

suite=$1 root=$2/$1
[ "$(id -u)" = 0 ] || { echo "debootstrap and chroot need root." >&2; exit 1; }
rm -rf "$root"
mkdir -p "$root/work/source"
debootstrap --variant=minbase --include=make "$suite" "$root" >"$root.log"
tar -xzf "$3" -C "$root/work/source" --strip-components=1
cp "$4" "$root/work/static"
[ -z "${5-}" ] || cp "$5" "$root/work/surftool.deb"

# The mounts are in a namespace of their own, and so go when the command ends.
inside() {
    # shellcheck disable=SC2016 # the inner shell fills these in
    unshare --mount sh -c 'mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" &&
        exec chroot "$1" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root MAKEFLAGS="-j$(nproc)" \
            DEBIAN_FRONTEND=noninteractive sh -ec "cd /work/source; $2"' sh "$root" "$1" \
        >>"$root.log" 2>&1 || { tail -n 40 "$root.log"; exit 1; }
    echo "$suite: $1"
}

inside '../static check recipes --golden fixtures/golden'
if [ -n "${5-}" ]; then
    inside 'apt-get update; apt-get install -y --no-install-recommends ../surftool.deb'
    inside 'surftool check recipes --golden fixtures/golden; apt-get purge -y --autoremove surftool'
fi
inside 'make deps demo'
inside 'make deps test'
rm -rf "$root"
