#!/bin/sh
# windows_zip.sh BUILD LIBRARIES FOLDER: gathers the Windows program, all that it needs, the
# libraries' licences, the manual as HTML and the examples in FOLDER, and packs that as FOLDER.zip.
set -eu

build=$1 libraries=$2 folder=$3
rm -rf "$folder" "$folder.zip"
mkdir -p "$folder/manual"
cp "$build/windows/surftool.exe" "$libraries"/dlls/*.dll "$libraries"/runtime/*.dll "$folder"
cp -R "$libraries/licences" recipes fixtures "$folder"
rm -r "$folder/fixtures/golden"
[ ! -d cli/share/engines ] || cp -R cli/share/engines "$folder"
"$build/surftool" schema >"$folder/recipe.schema.json"

for source in man/*.[0-9].in; do
    page=$(basename "$source" .in)
    # The pages name each other in bold, which becomes a link.
    mandoc -Thtml "$build/man/$page" |
        sed -E 's#<b>((lib)?surftool[-a-z]*)</b>\(([0-9])\)#<a href="\1.\3.html">&</a>#g' \
            >"$folder/manual/$page.html"
done

cd "$(dirname "$folder")"
find "${folder##*/}" -exec touch -t 200109090000 {} +
find "${folder##*/}" | LC_ALL=C sort | zip -q -X -@ "${folder##*/}.zip"
