#!/bin/sh
# slurm.sh SURFTOOL, from the project's folder: a farm's digests must equal one machine's, after a
# part has been killed and run again. Slurm runs as this user, on the loopback address only.
set -eu

project=$PWD
work=$(mktemp -d)
daemons=
stop() {
    scancel --quiet --name surftool 2>/dev/null || true
    for _ in $(seq 50); do
        [ -n "$(squeue --noheader 2>/dev/null)" ] || break
        sleep 0.2
    done
    # shellcheck disable=SC2086 # one word for each
    [ -z "$daemons" ] || kill $daemons 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap stop EXIT
trap 'exit 1' INT TERM
fail() {
    echo "test-farm: $*" >&2
    tail -n 20 "$work"/*.log "$work"/farm*/.surftool/farm/*.log >&2 || true
    exit 1
}
await() {
    for _ in $(seq 300); do
        if eval "$1" >/dev/null 2>&1; then return; fi
        sleep 0.2
    done
    fail "gave up waiting for: $1"
}

cd "$work"
chmod 755 .
PATH=$PATH:/usr/sbin:/sbin
unset SURFTOOL_CACHE
export SLURM_CONF="$work/slurm.conf"

# Slurm listens on the address of the machine's name, or else on all. Where that is no loopback
# address, the daemons get a name of their own.
host=$(uname -n) apart=
if getent ahostsv4 "$host" | grep -qv '^127\.' || ! getent ahostsv4 "$host" >/dev/null; then
    host=localhost apart='unshare --uts sh named.sh'
    echo 'hostname localhost && exec "$@"' >named.sh
    $apart true || fail "$(uname -n) is no loopback address, and only root can give Slurm another name"
fi
port=$((20000 + $$ % 5000 * 2))
while ss -Hltn | grep -qE ":($port|$((port + 1))) "; do port=$((port + 2)); done
cat >slurm.conf <<END
ClusterName=surftool
SlurmctldHost=${host%%.*}(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
NodeName=node NodeHostname=${host%%.*} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
END
mkdir state spool
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >munged.log 2>&1 &
daemons=$!
await 'test -S munge.socket'
$apart slurmctld -D >slurmctld.log 2>&1 &
daemons="$! $daemons"
$apart slurmd -D -N node >slurmd.log 2>&1 &
daemons="$! $daemons"
await 'sinfo --noheader --states idle | grep -q node'
listening=$(ss -Hltn | grep -E ":($port|$((port + 1))) ")
[ "$(echo "$listening" | grep -c ' 127\.[0-9.]*:[0-9]')" = 2 ] && [ "$(echo "$listening" | wc -l)" = 2 ] ||
    fail "Slurm is not on the loopback address alone: $listening"

# Twelve textures in nested folders with repeated names, a job that needs one of them, and a recipe
# so small that most of its parts are empty.
for folder in a b/c d; do
    mkdir -p "art/tree/$folder"
    cp "$project"/fixtures/panel.png "$project"/fixtures/levels_*.png "art/tree/$folder"
done
cat >art/tree.yaml <<'END'
version: 1
jobs:
  - wear: {input: "tree/**/*.png", variants: 2, output: "<dir>/<stem>_<variant>.png"}
    overrides: {tree/b: {seed: 2}, tree/d: {seed: 3}}
  - wear: {input: a/panel_1.png, seed: 9, output: twice.png}
END
cp "$project"/recipes/mesh-shapes.yaml art
"$1" build art -o one >one.lines

# The first time, part 2 is held where it is about to write a .fnv file, which is a pipe that nobody
# reads. It is killed there, with its pictures made and its digests not.
cat >surftool <<END
#!/bin/sh
if [ "\${SLURM_ARRAY_TASK_ID:-}" = 2 ] && mkdir held 2>/dev/null; then mkfifo farm/tree.2-of-3.fnv; fi
exec "$1" "\$@"
END
chmod +x surftool
farm() {
    SURFTOOL=$work/surftool SURFTOOL_CACHE=$work/cache "$project/cli/share/slurm/surftool-farm" "$@"
}
farm 3 farm art >first.lines 2>first.log &
first=$!
await 'test -f farm/mesh-shapes.2-of-3.fnv'
scancel --signal KILL --full "$(squeue --noheader --array --format %i | grep '_2$')"
if wait $first; then fail "the join passed without part 2"; fi
grep -q 'run these again: 2$' first.log || fail "the missing part is not named"
[ ! -e farm/tree.fnv ] || fail "digests were joined without part 2"
echo "a killed part fails the join"

rm farm/tree.2-of-3.fnv
farm --again 2 3 farm art >farm.lines 2>again.log || fail "the part failed again"
diff one.lines farm.lines
diff -r --exclude .surftool one farm
"$1" digest --check farm/*.fnv
echo "run again, the farm's $(wc -l <farm.lines) digests and its files are one machine's"

"$1" build art -o cached --cache cache --json >cached.json
grep -q '"cached": true' cached.json && ! grep -q '"cached": false' cached.json ||
    fail "the parts did not fill one cache"
echo "the parts shared their cache"
