#!/usr/bin/env bash
# Spreads a match over machines with GNU parallel, and reports on the merged logs.
#
#   spread-match.sh FOLDER SHARDS HOSTS PLAYER PLAYER... [MATCH OPTIONS]
#
# HOSTS is parallel's --sshlogin list, where ":" is this machine and "4/:" is four jobs on it.
# Each host needs montano in its PATH. Run it again to resume.
set -euo pipefail
[ $# -ge 5 ] || { sed -n '2,7s/^# \?//p' "$0" >&2; exit 2; }
folder=$1 shards=$2 hosts=$3
shift 3

mkdir -p "$folder"
logs=()
for shard in $(seq "$shards"); do
    logs+=("$folder/shard-$shard.ggf")
    touch "$folder/shard-$shard.ggf"
done
parallel --will-cite --quote --sshlogin "$hosts" --transferfile '{}' --return '{}' \
    montano match "$@" --shard "{#}/$shards" --out '{}' --resume ::: "${logs[@]}" >/dev/null
montano match --report "${logs[@]}"
