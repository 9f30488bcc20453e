#!/bin/sh
# bazel.sh PREFIX BAZEL: builds the Bazel example in two checkouts that share a remote cache, which
# is nginx on loopback. The second must get every bake from it.
set -eu

prefix=$1
bazel=$(command -v "$2") || { echo "Bazel 7 is needed: make test-bazel BAZEL=path" >&2; exit 1; }
port=${CACHE_PORT:-18734}
work=$(mktemp -d)
trap '[ ! -f "$work/nginx.pid" ] || kill "$(cat "$work/nginx.pid")"; chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"

# conda-forge's Bazel has its Java beside it.
java=${bazel%/bin/*}/lib/jvm
[ ! -d "$java" ] || export JAVA_HOME="$java"

cat >nginx.conf <<END
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server {
        listen 127.0.0.1:$port;
        root cache;
        dav_methods PUT;
        create_full_put_path on;
        client_max_body_size 0;
    }
}
END
PATH=$PATH:/usr/sbin nginx -p "$work" -c nginx.conf -e nginx.log

# With an empty platform of its own the example needs nothing from the network.
for checkout in first second; do
    cp -R "$prefix/share/surftool/recipes/build-systems" $checkout
    "$prefix/bin/surftool" check $checkout/props.yaml --update -q
    echo 'platform(name = "here")' >>$checkout/BUILD.bazel
done

# run CHECKOUT VERB TARGET...
run() {
    checkout=$1 verb=$2
    shift 2
    (cd "$checkout" && "$bazel" --batch --ignore_all_rc_files --output_base="$work/base-$checkout" \
        "$verb" --noenable_bzlmod --repository_disable_download --platforms=//:here \
        --host_platform=//:here --override_repository=surftool="$prefix/share/surftool/bazel" \
        --remote_cache="http://127.0.0.1:$port" "$@") >log 2>&1
}

# expect DESCRIPTION PATTERN
expect() {
    grep -Eq "$2" log || { cat log; echo "failed: $1" >&2; exit 1; }
    echo "$1: $(grep -E "$2" log | head -1)"
}

run first build //:props //:puddle || true
expect "the first checkout bakes" 'processes: .*2 [a-z]+-sandbox\.'
run second build //:props //:puddle || true
expect "the second bakes nothing" 'processes: 2 remote cache hit, [0-9]+ internal\.'
"$prefix/bin/surftool" digest --check second/bazel-bin/props/props.fnv
"$prefix/bin/surftool" digest --check second/bazel-bin/puddle/puddle.fnv

run second test //:props_test || true
expect "the check passes" 'props_test.*PASSED'
cp second/art/tiles.png second/art/panel.png
run second test --test_output=errors //:props_test || true
expect "and fails after a change" 'props_panel\.png: .*differ'
