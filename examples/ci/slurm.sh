#!/bin/sh
# Triage on a Slurm cluster: a job array of shards, and a job that merges them.
#
#   slurm.sh SHARDS FOLDER PATH... [OPTION...] [-- FLAG...]
#
# It waits, and exits as the merge does: 4 for a new failure under --known. The inputs, FOLDER and
# amdgpu-reduce must be at the same paths on every node. The jobs' logs go to FOLDER/logs.
# sbatch takes a site's options from the environment, as in SBATCH_PARTITION=short.
# CPUS is the number of CPUs for each job.
set -eu

# sbatch runs a copy of this script on the node.
case ${1-} in
--as-shard)
  shards=$2
  shift 2
  exec amdgpu-reduce triage --shard "$SLURM_ARRAY_TASK_ID/$shards" "$@"
  ;;
--as-merge)
  shift
  exec amdgpu-reduce triage "$@"
  ;;
esac

if [ $# -lt 3 ]; then
  echo "usage: $0 SHARDS FOLDER PATH... [OPTION...] [-- FLAG...]" >&2
  exit 2
fi
shards=$1 folder=$2
shift 2
mkdir -p "$folder/logs"

array=$(sbatch --parsable --job-name=triage-shard --array="1-$shards" \
  --cpus-per-task="${CPUS:-4}" --output="$folder/logs/shard-%A-%a.log" \
  "$0" --as-shard "$shards" -o "$folder" "$@")

# afterany, because the merge does whatever a shard that failed or ran out of time has left.
exec sbatch --wait --job-name=triage-merge --dependency="afterany:${array%%;*}" \
  --cpus-per-task="${CPUS:-4}" --output="$folder/logs/merge-%j.log" \
  "$0" --as-merge -o "$folder" "$@"
