#!/usr/bin/env bash
# Times `montano solve` on one thread against a solver of yours, in alternating runs.
#
#   compare-solver.sh POSITIONS ROUNDS PEER-COMMAND...
#
# In the command, {obf} stands for the positions, and {boards} for a copy without their scores.
set -euo pipefail
[ $# -ge 3 ] || { sed -n '2,6s/^# \?//p' "$0" >&2; exit 2; }
positions=$1 rounds=$2
shift 2

boards=$(mktemp)
trap 'rm -f "$boards"' EXIT
cut -c1-66 "$positions" >"$boards"
peer=("${@//\{obf\}/$positions}")
peer=("${peer[@]//\{boards\}/$boards}")

# Prints the seconds that a command takes, start-up included.
seconds() {
    local TIMEFORMAT=%R
    { time "$@" >/dev/null 2>&3; } 3>&2 2>&1
}

for _ in $(seq "$rounds"); do
    own=$(seconds montano solve "$positions" --threads 1)
    other=$(seconds "${peer[@]}")
    echo "$own $other"
done | LC_ALL=C awk '
    { own += $1; peer += $2; printf "montano %.2f s, peer %.2f s, ratio %.2f\n", $1, $2, $2 / $1 }
    END { if (NR) printf "in all: %.2f times as fast as the peer\n", peer / own }'
