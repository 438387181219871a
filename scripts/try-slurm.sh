#!/usr/bin/env bash
# Runs config/smoke.yaml through a real one-node SLURM, and compares its rows with a local run's.
# Needs root, `make install`, and Debian's slurm-wlm, munge and iproute2. The daemons live in
# namespaces of their own: they can reach only loopback, and all end with this script.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
if [[ ${1:-} != inside ]]; then
    exec unshare --net --pid --mount --uts --fork --kill-child --mount-proc "$0" inside
fi

ip link set lo up
ip address add 127.0.0.2/8 dev lo  # without a second address, SLURM's name look-ups fail
hostname localhost
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
mkdir "$work"/{state,spool,local,cluster}
export PATH="$root/.venv/bin:$PATH"

# The node is declared larger than this machine, and each job asks for more memory than there is here.
memory=$(free -m | awk '/Mem/ {print $2}')
limit=$((memory * 3 / 2))

# The plug-in drops SLURM_CONF inside jobs, so the file must be in its usual place.
mount -t tmpfs none /etc/slurm
cat > /etc/slurm/slurm.conf <<END
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$work/completed
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$((2 * $(nproc))) RealMemory=$((8 * memory))
PartitionName=main Nodes=localhost Default=YES State=UP
END
mungekey --create --keyfile "$work/munge.key"
munged --force --socket "$work/munge.socket" --key-file "$work/munge.key" \
    --pid-file "$work/munge.pid" --log-file "$work/munge.log" --seed-file "$work/munge.seed"
slurmctld
slurmd
for _ in $(seq 30); do
    [[ $(sinfo --noheader --format %t) == idle ]] && break
    sleep 1
done

smoke=(--snakefile "$root/Snakefile" --configfile "$root/config/smoke.yaml"
    --config "limits={memory: ${limit}MB}")
(cd "$work/local" && snakemake "${smoke[@]}" --cores 8)
(cd "$work/cluster" && snakemake "${smoke[@]}" --profile "$root/profiles/slurm" \
    --slurm-status-command squeue --slurm-no-account \
    --slurm-init-seconds-before-status-checks 3 --seconds-between-status-checks 3)

python - "$work" <<'END'
import sys

import pyarrow.parquet as pq

measured = ["cpu_seconds", "wall_seconds", "setup_seconds", "peak_memory_bytes"]
local, cluster = (
    pq.read_table(f"{sys.argv[1]}/{name}/results/smoke/runs.parquet").drop_columns(measured)
    for name in ("local", "cluster")
)
assert cluster.equals(local), "the rows differ"
assert pq.read_metadata(f"{sys.argv[1]}/cluster/results/smoke/timings.parquet").num_rows
print(f"All {len(local)} rows from SLURM equal the local run's, but for times and memory.")
END
grep -q "mem=$((limit + 500))M" "$work/completed" || { echo "No job got its whole memory limit."; exit 1; }
echo "SLURM ran $(grep -c '_job_complete: JobId=[0-9]* done' "$work/slurmctld.log") jobs."
