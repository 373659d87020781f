#!/bin/bash
# Runs examples/ci/slurm.sh on a Slurm of one node that it starts and stops itself. The daemons
# listen on loopback only, and share no file with any Slurm or munge that the machine has.
# It needs Debian's slurm-wlm and munge, and exits 77 where it cannot run.
set -euo pipefail

source_dir=$(realpath "$(dirname "$0")/../..")
PATH=${BUILD_DIR:-$source_dir}:$PATH:/usr/sbin

skip() {
  echo "skipped: $*"
  exit 77
}

for tool in munged mungekey slurmctld slurmd sbatch jq ss; do
  command -v "$tool" >/dev/null || skip "needs $tool"
done
# Slurm binds to the address of the host's name, and cannot be told another.
host=$(hostname -s)
[[ $(getent ahostsv4 "$(hostname)") == 127.* ]] || skip "$(hostname) is not a loopback address"

work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
daemons=()

finish() {
  local status=$? index
  ((status == 0)) || tail -n 20 ./*.log triage/logs/* || true
  ((${#daemons[@]} < 3)) || timeout 10 scancel --me || true
  for ((index = ${#daemons[@]} - 1; index >= 0; index--)); do
    kill "${daemons[index]}" && wait "${daemons[index]}"
  done 2>/dev/null || true
  rm -rf "$work"
}
trap finish EXIT

start() {
  "$@" >"$1.log" 2>&1 &
  daemons+=($!)
}

# shellcheck source=tests/retry.bash
source "$source_dir/tests/retry.bash"

node_is_idle() {
  [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]
}

port=$((20000 + RANDOM % 10000))
while [[ $(ss -Hltn "sport = $port or sport = $((port + 1))") ]]; do
  port=$((port + 2))
done

# Nothing of a Slurm that this may be running in.
unset "${!SLURM_@}" "${!SBATCH_@}"
export SLURM_CONF=$work/slurm.conf
mkdir state spool
cat >slurm.conf <<END
ClusterName=triage
SlurmctldHost=$host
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
PlugStackConfig=$work/plugstack.conf
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$host CPUs=2
PartitionName=test Nodes=ALL Default=YES
END

mungekey --create --keyfile=munge.key
start munged --foreground --socket="$work/munge.socket" --key-file="$work/munge.key" \
  --pid-file="$work/munged.pid" --seed-file="$work/munge.seed"
retry 150 0.2 test -S munge.socket
start slurmctld -D
start slurmd -D
retry 150 0.2 node_is_idle
if ss -Hltn "sport = $port or sport = $((port + 1))" | awk '{ print $4 }' | grep -v '^127\.'; then
  echo "Slurm listens beyond loopback"
  exit 1
fi

mkdir "the crashes"
cp "$source_dir"/examples/crash.ll "$source_dir"/tests/cases/select-*.ll "the crashes"
echo '{"failures": []}' >known.json
status=0
CPUS=1 timeout 300 "$source_dir/examples/ci/slurm.sh" 3 triage "the crashes" --known known.json ||
  status=$?
amdgpu-reduce triage -q "the crashes" -o alone --known known.json || true

set -x
test "$status" = 4
jq -e '.complete and (.inputs | length) == 5' triage/summary.json
test "$(grep -l 'This run examined [12] ' triage/logs/shard-* | wc -l)" = 3
grep 'This run examined 0 ' triage/logs/merge-*
for file in summary.json summary.md junit.xml; do
  cmp "alone/$file" "triage/$file"
done
set +x
echo "the Slurm recipe works on $(sinfo --version)"
