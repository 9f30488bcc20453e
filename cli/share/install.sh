#!/bin/sh
# install.sh install|uninstall, with the folders in the environment (see install.mk).
# Both walk the one list at the end, so nothing can be installed and then left behind.
set -eu
umask 022
action=$1
share=$DATADIR/surftool

# place MODE PATH COMMAND...: PATH holds what COMMAND prints.
place() {
    mode=$1 path=$DESTDIR$2
    shift 2
    # Writing over a program or library in place would break a process that is using it.
    rm -f "$path"
    [ "$action" = install ] || return 0
    mkdir -p "${path%/*}"
    "$@" >"$path"
    chmod "$mode" "$path"
}

link() {
    rm -f "$DESTDIR$1"
    [ "$action" = uninstall ] || ln -s "$2" "$DESTDIR$1"
}

# relative FOLDER PATH: the way from one to the other, which BSD's realpath cannot give.
relative() {
    from=$(printf '%s/' "$1" | tr -s /) to=$(printf '%s' "$2" | tr -s /) up=
    while [ "${to#"$from"}" = "$to" ] && [ "${from%/*/}" != "$from" ]; do
        from=${from%/*/}/ up=../$up
    done
    printf '%s\n' "$up${to#"$from"}"
}

filled_in() {
    sed -e "s|@VERSION@|$VERSION|g; s|@SONAME@|$SONAME|g; s|@SHARED@|$SHARED|g; s|@PREFIX@|$PREFIX|g" \
        -e "s|@BINDIR@|$BINDIR|g; s|@LIBDIR@|$LIBDIR|g; s|@INCLUDEDIR@|$INCLUDEDIR|g" \
        -e "s|@DATADIR@|$DATADIR|g; s|@CMAKEDIR@|$CMAKEDIR|g" "$1"
}

place 755 "$BINDIR/surftool" cat "$BUILD/surftool"
place 644 "$LIBDIR/libsurftool.a" cat "$BUILD/public/libsurftool.a"
place 644 "$LIBDIR/$SHARED" cat "$BUILD/$SHARED"
link "$LIBDIR/$SONAME" "$SHARED"
link "$LIBDIR/$LINK_NAME" "$SONAME"
for header in lib/include/*.h lib/include/surftool/*.h; do
    place 644 "$INCLUDEDIR/${header#lib/include/}" cat "$header"
done

place 644 "$LIBDIR/pkgconfig/surftool.pc" filled_in cli/share/surftool.pc.in
for file in cli/share/cmake/*; do
    place 644 "$CMAKEDIR/$(basename "$file" .in)" filled_in "$file"
done
for file in cli/share/make/* cli/share/ninja/* cli/share/bazel/*; do
    place 644 "$share/${file#cli/share/}" cat "$file"
done
find cli/share/engines -type f ! -name '*.pyc' | while IFS= read -r file; do
    place 644 "$share/${file#cli/share/}" cat "$file"
done
place 755 "$BINDIR/surftool-farm" cat cli/share/slurm/surftool-farm
link "$share/bazel/surftool" "$(relative "$share/bazel" "$BINDIR/surftool")"

for source in man/*.[0-9].in; do
    page=$(basename "$source" .in)
    place 644 "$MANDIR/man${page##*.}/$page" cat "$BUILD/man/$page"
done

# Debian's zsh looks only in vendor-completions under /usr.
zsh=site-functions
[ "$PREFIX" != /usr ] || [ ! -f /etc/debian_version ] || zsh=vendor-completions
place 644 "$DATADIR/bash-completion/completions/surftool" "$BUILD/surftool" completions bash
place 644 "$DATADIR/zsh/$zsh/_surftool" "$BUILD/surftool" completions zsh
place 644 "$DATADIR/fish/vendor_completions.d/surftool.fish" "$BUILD/surftool" completions fish
place 644 "$share/recipe.schema.json" "$BUILD/surftool" schema

find recipes fixtures -type f ! -path 'fixtures/golden/*' | while IFS= read -r file; do
    place 644 "$share/$file" cat "$file"
done

if [ "$action" = uninstall ]; then
    for folder in "$DESTDIR$share" "$DESTDIR$CMAKEDIR" "$DESTDIR$INCLUDEDIR/surftool"; do
        [ ! -d "$folder" ] || find "$folder" -depth -type d -empty -delete
    done
fi
if [ -z "$DESTDIR" ] && [ "$(id -u)" = 0 ] && [ "$PREFIX" = /usr/local ] && [ "$(uname)" = Linux ]; then
    ldconfig || true
fi
