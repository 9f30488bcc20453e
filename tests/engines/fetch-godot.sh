#!/bin/sh
# fetch-godot.sh FOLDER: makes FOLDER/godot from Debian unstable, since stable has only Godot 3.
# The packages are unpacked there with all that they need, libc too. None is installed.
set -eu
mkdir -p "$1"
cd "$1"
here=$PWD
archive=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed 1q)
if [ -z "$archive" ]; then
    echo "apt has no Debian archive to fetch Godot from; run apt-get update, or give GODOT=path" >&2
    exit 1
fi

# With an empty record of what is installed, apt fetches the whole closure.
trap 'rm -rf "$here/apt"' EXIT
mkdir -p apt/lists/partial apt/archives/partial apt/parts
touch apt/status
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive unstable main" >apt/sources
cat >apt/conf <<END
Dir::Etc { SourceList "$here/apt/sources"; SourceParts "$here/apt/parts"; };
Dir::State "$here/apt" { Lists "$here/apt/lists"; Status "$here/apt/status"; };
Dir::Cache "$here/apt";
Acquire::Languages "none";
APT::Sandbox::User "$(id -un)";
END
apt-get -qq -c apt/conf update
apt-get -qq -c apt/conf --download-only --no-install-recommends install godot
find apt/archives -name '*.deb' -exec dpkg-deb -x {} files \;

# The editor runs its own file again, so that file must name unstable's loader and libraries. The
# libraries inherit its search path only if they have none of their own.
loader=$(find "$here/files/usr/lib" -maxdepth 2 -type f -name 'ld-linux*' | sed 1q)
folders="${loader%/*}:${loader%/*}/pulseaudio"
find "${loader%/*}" "${loader%/*}/pulseaudio" -maxdepth 1 -type f -name '*.so*' | while read -r file; do
    if [ -n "$(patchelf --print-rpath "$file" 2>/dev/null)" ]; then patchelf --remove-rpath "$file"; fi
done
patchelf --set-interpreter "$loader" --force-rpath --set-rpath "$folders" --output godot.new files/usr/bin/godot
chmod +x godot.new
./godot.new --headless --version
mv godot.new godot
