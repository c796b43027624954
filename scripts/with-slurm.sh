#!/bin/bash
# Runs a command beside a single-node Slurm of its own. Both are in a new network namespace that has
# only loopback, so nothing outside can reach the daemons, and no port can be taken.
#
# usage: with-slurm.sh COMMAND...
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

if [[ ${1-} != --inside ]]; then
    as_root=()
    (($(id -u) == 0)) || as_root=(--map-root-user)
    exec unshare --net "${as_root[@]}" "$0" --inside "$@"
fi
shift

state=$(mktemp -d)
daemons=()
stop() {
    ((${#daemons[@]} == 0)) || kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$state"
}
trap stop EXIT

ip link set lo up
# With 127.0.0.1 alone, the resolver takes the machine to have no IPv4.
ip address add 127.0.0.2/8 dev lo
chmod 755 "$state"
mkdir "$state"/{controller,node}
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
host=$(hostname -s)
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MpiDefault=none
NodeName=$host NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=ALL Default=YES
END

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        if ((SECONDS > deadline)); then
            echo "with-slurm.sh: $1 did not start" >&2
            tail -n 10 "$state"/*.log >&2
            exit 1
        fi
        sleep 0.2
    done
}

is_idle() {
    [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]]
}

munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munged.pid" --seed-file "$state/munge.seed" >"$state/munged.log" 2>&1 &
daemons+=($!)
await munged test -S "$state/munge.socket"
for daemon in slurmctld slurmd; do
    "$daemon" -D >"$state/$daemon.log" 2>&1 &
    daemons+=($!)
done
await Slurm is_idle
"$@"
