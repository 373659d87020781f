#!/bin/sh
# Triage with GNU parallel: shards side by side, and then a run that merges them.
#
#   parallel.sh SHARDS FOLDER PATH... [OPTION...] [-- FLAG...]
#
# It exits as the merge does: 4 for a new failure under --known. One machine needs no shards; for
# several that share the current folder, name them in parallel's own variable:
#
#   PARALLEL='--sshlogin node1,node2 --workdir . --jobs 1' parallel.sh 2 triage crashes
set -eu

if [ $# -lt 3 ]; then
  echo "usage: $0 SHARDS FOLDER PATH... [OPTION...] [-- FLAG...]" >&2
  exit 2
fi
shards=$1 folder=$2
shift 2

# The shards' statuses do not matter: the merge does what they have left, or says why it cannot.
# The odd replacement string leaves a {} among the arguments alone.
seq "$shards" |
  parallel --quote -I '{shard}' amdgpu-reduce triage -q --shard "{shard}/$shards" -o "$folder" "$@" ||
  true

exec amdgpu-reduce triage -o "$folder" "$@"
