#!/usr/bin/env bash
# Run a study on a real one-node Slurm, and compare its tables with a local run's.
# Needs root, `clusterline` with the slurm extra on PATH, and Debian's slurmctld, slurmd, slurm-client,
# munge and iproute2. The daemons live in namespaces of their own, on loopback, and end with the script.
set -euo pipefail
if [ "${1:-}" != --inside ]; then
  exec unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" --inside "$@"
fi
root=$(cd "$(dirname "$0")/.." && pwd)
config=$(realpath "${2:-$root/studies/penguins.yaml}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
mkdir conf state spool munge

ip link set lo up
ip address add 127.0.0.2/8 dev lo  # Slurm resolves no address on a host that has only 127.0.0.1
cat > conf/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge/socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
MinJobAge=3600
MpiDefault=none
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
mount --bind conf /etc/slurm

mungekey --create --keyfile munge/key
munged --force --key-file "$work/munge/key" --socket "$work/munge/socket" --pid-file "$work/munge/pid" \
  --log-file "$work/munge/log" --seed-file "$work/munge/seed"
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &
for _ in $(seq 60); do
  [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ] && break
  sleep 1
done
sinfo || { cat slurmctld.log slurmd.log; exit 1; }

clusterline run "$config" --config output=local >/dev/null 2>&1
clusterline run "$config" --slurm --slurm-status-command squeue --slurm-no-account \
  --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2 --config output=cluster

jobs=$(squeue --noheader --states COMPLETED | wc -l)
diff <(cd local && find . -name '*.csv' | sort | xargs sha256sum) <(cd cluster && find . -name '*.csv' | sort | xargs sha256sum)
[ "$jobs" -gt 0 ]
echo "$jobs Slurm jobs gave the same $(find cluster -name '*.csv' | wc -l) tables as the local run."
