#!/bin/sh
# report.sh SURFTOOL CHROMIUM, from the project's folder: opens a report of `diff` in headless
# Chromium, with visit.js added to it, and then runs a command that the page showed.
set -eu

project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir bin old new
ln -s "$1" bin/surftool
PATH=$work/bin:$PATH

# shot PATH SIDE: grey, with a white square of this side at (8, 8).
shot() {
    far=$((8 + $2))
    surftool mesh -q --size '[96, 64]' --background '#404040' -o "$1" \
        --draws "[{mode: fan, positions: [[8, 8], [$far, 8], [$far, $far], [8, $far]]}]"
}
odd="<img src=x onerror=alert(1)> it's.png"
for name in a_little.png b_much.png "$odd" same.png; do shot "old/$name" 0; done
shot new/a_little.png 1
shot new/b_much.png 40
shot "new/$odd" 10
shot new/same.png 0
shot new/z_added.png 5
if surftool diff old new --report report -q; then exit 1; fi
{ cat report/index.html && echo '<script>' && cat "$project/tests/browser/visit.js" && echo '</script>'; } >visit.html

sandbox=
[ "$(id -u)" != 0 ] || sandbox=--no-sandbox
timeout 120 "$2" --headless --disable-gpu --disable-quic --no-first-run $sandbox \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir="$work/profile" --window-size=1280,800 --virtual-time-budget=60000 \
    --run-all-compositor-stages-before-draw --dump-dom "file://$work/visit.html" >page 2>browser.log ||
    { cat browser.log; exit 1; }
sed -n '/^BEGIN$/,/^END$/p' page | sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' >seen
cat >expected <<TEXT
BEGIN
cards: z_added.png | b_much.png | $odd | a_little.png
thumbnails in the first screen: 4
marks round the one changed texel: 8
a card leads to: b_much.png
largest difference at 16×: golden 64, actual 255
under the pointer: (8, 8) golden #404040ff actual #ffffffff
side by side: 3 panes
copied: surftool diff old new --update --only '<img src=x onerror=alert(1)> it'\\''s.png'
END
TEXT
diff expected seen
sed -n 's/^copied: //p' seen | sh >/dev/null
surftool diff old new --only "$odd" -q
if surftool diff old new --only b_much.png -q; then exit 1; fi
echo "the report works in $("$2" --version 2>/dev/null)"
