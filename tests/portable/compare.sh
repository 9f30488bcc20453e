#!/bin/sh
# compare.sh DIGESTS NAME 'KERNELS:THREADS...' COMMAND...
# Bakes every shipped recipe with COMMAND once for each run, and fails unless it prints DIGESTS.
set -eu

expected=$1 name=$2 runs=$3
shift 3
work=$(dirname "$expected")/baked-$name
unset SURFTOOL_CACHE
export TSAN_OPTIONS=halt_on_error=1

for run in $runs; do
    kernels=${run%:*} threads=${run#*:}
    unset SURFTOOL_SIMD
    [ "$kernels" = wide ] || export SURFTOOL_SIMD=off
    rm -rf "$work"
    "$@" build recipes -o "$work" -j "$threads" >"$work.fnv"
    if ! diff "$expected" "$work.fnv"; then
        echo "$name, $kernels kernels, $threads threads: the digests above differ; see $work" >&2
        exit 1
    fi
    echo "same: $name, $kernels kernels, $threads threads"
done

case $name in *tsan) ;; *) exit 0 ;; esac
# A cache that is being filled and read, and a check, share more between threads than a bake does.
rm -rf "$work.cache"
for pass in fill read; do
    "$@" build recipes/build-systems -q -o "$work/$pass" -j 4 --cache "$work.cache"
done
"$@" check recipes/build-systems -q -j 4 --golden "$work/golden" --update
"$@" check recipes/build-systems -q -j 4 --golden "$work/golden"
echo "no races: $name, cache and check"
