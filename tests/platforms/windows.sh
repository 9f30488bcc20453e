#!/bin/sh
# windows.sh ZIP DIGESTS WORK [COMMAND...], from the project's folder: the Windows program, under Wine, must give
# DIGESTS for the shipped recipes, and take paths as Windows writes them. COMMAND runs last, while
# Wine's server is still up.
set -eu

project=$PWD work=$3
expected=$(realpath "$2")
export WINEPREFIX="$work/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
unset SURFTOOL_CACHE
zip=$1
shift 3
rm -rf "$work/unpacked" "$work/scratch"
mkdir -p "$work/scratch"
unzip -q "$zip" -d "$work/unpacked"
home=$(echo "$work"/unpacked/*)
cat >"$work/surftool" <<END
#!/bin/sh
export WINEPREFIX='$WINEPREFIX' WINEDEBUG=-all LC_ALL=C.UTF-8
exec wine '$home/surftool.exe' "\$@"
END
chmod +x "$work/surftool"
PATH=$work:$PATH
# A server that stays makes each start quick.
mkdir -p "$WINEPREFIX"
wineserver -p || true
trap 'wineserver -k' EXIT
wine wineboot >/dev/null 2>&1

passed() {
    echo "windows: $1"
}

refused() {
    word=$1
    shift
    status=0
    "$@" 2>said || status=$?
    [ "$status" = 2 ] && grep -q "$word" said && return
    echo "expected status 2 and '$word', and got $status: $*" >&2
    cat said >&2
    exit 1
}

cd "$work/scratch"
grep -q 'href="surftool-wear.1.html"' "$home/manual/surftool.1.html"
test -n "$(find "$home/licences/libpng" -type f)"
(cd "$home" && surftool build recipes -o "Z:$work/scratch/baked" -j 3) >baked.fnv
cmp baked.fnv "$expected" || { diff "$expected" baked.fnv; exit 1; }
passed "the shipped recipes give Linux's digests, in the same bytes"

cp -R "$project/recipes/build-systems" crlf
cp -R "$project/fixtures/golden/build-systems" crlf/golden
sed -i 's/$/\r/' crlf/*.yaml crlf/golden/*.fnv
surftool check 'crlf\*.yaml' -q
passed "Linux's goldens pass with CRLF line ends, through a wildcard"

cp "$project/fixtures/panel.png" 'pänel 壁.png'
digest=$(surftool wear 'pänel 壁.png' | head -n 1 | cut -c1-16)
same() {
    [ "$(surftool digest "$1" | cut -c1-16)" = "$digest" ] || { echo "$1 differs" >&2; exit 1; }
}
test -f 'pänel 壁_worn.png'
[ "$(surftool digest '*.png' | wc -l)" = 2 ]
passed "names beyond the code page"

surftool wear "Z:$(printf %s "$PWD" | tr / '\\')\\pänel 壁.png" -q -o 'C:\surftool\a\..\b\x.png'
same "$WINEPREFIX/drive_c/surftool/b/x.png"
rm -r "$WINEPREFIX/drive_c/surftool"
part=folder_with_a_name_that_is_fifty_letters_in_length
long="$part\\$part\\$part\\$part\\$part\\$part\\x.png"
surftool wear 'pänel 壁.png' -q -o "$long"
same "$long"
passed "drives, backslashes and paths past 260 characters"

surftool wear 'pänel 壁.png' -q --seed 9 -o over.png
surftool wear 'pänel 壁.png' -q -o over.png
same over.png
refused input surftool wear over.png -o 'sub\..\OVER.PNG'
same over.png
test -z "$(find . -name '.surftool-*')"
passed "outputs are replaced whole, and never an input under another spelling"

surftool build crlf -q -o one --cache cache --cache-size 1 &
surftool build crlf -q -o two --cache cache --cache-size 1
wait $!
surftool build crlf -o three --cache cache --json | grep -q '"cached": true'
diff -r one three
passed "two programs share a cache"

cp 'pänel 壁.png' a.png
cp "$project/fixtures/crate.obj" .
cat >slow.yaml <<'END'
version: 1
together: true
jobs:
  - {name: first, wear: {input: a.png, output: made/first.png}}
  - {after: first, mesh: {model: crate.obj, size: 2048, samples: 8192, output: made/slow.png}}
END
# A shell without job control starts its background commands deaf to Ctrl-C.
env --default-signal=INT surftool build slow.yaml -q &
tries=0
until [ -n "$(find made -name '.surftool-*' 2>/dev/null)" ] || [ $((tries += 1)) -gt 300 ]; do sleep 0.1; done
kill -INT $!
if wait $! || [ "$tries" -gt 300 ] || [ -e made ]; then
    echo "an interrupt did not end the run and take away its staged files" >&2
    exit 1
fi
passed "Ctrl-C leaves nothing behind"

cd "$project"
"$@"
