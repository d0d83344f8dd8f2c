#!/usr/bin/env bash
# Prints the mean discs lost per move in a file of games, by phase: moves 9-20, 21-30 ... 51-60.
#
#   disc-loss.sh GAMES [HOW MANY]
#
# Needs montano in the PATH, and jq.
set -euo pipefail
[ $# -ge 1 ] || { sed -n '2,6s/^# \?//p' "$0" >&2; exit 2; }

montano analyze "$1" --depth 10 --threads 1 --json |
    jq -nr --argjson games "${2:-100}" '
        [label $enough | inputs | if .game > $games then break $enough else . end]
        | map(select(.number > 8))
        | group_by([(.number - 1) / 10 | floor, 1] | max)
        | map(map(.loss) | add / length * 100 | round / 100)
        | @tsv'
