#!/usr/bin/env bash
# Times `montano convert` on WTHOR's files, once and ten times over, and on a game that never ends.
# Needs GNU time. Usage: time-convert.sh WTHOR_FOLDER
set -euo pipefail
database=${1:?usage: time-convert.sh WTHOR_FOLDER}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

measure() {
    env time -q -f "$1: %U s user, %S s system, %M KB" montano convert "$2" 2>&1 >/dev/null | tail -n 1
}

cp "$database"/*.JOU "$database"/*.TRN "$scratch"
for copies in 1 10; do
    for _ in $(seq "$copies"); do cat "$database"/*.wtb; done >"$scratch/games.wtb"
    measure "$copies x WTHOR" "$scratch/games.wtb"
done
for lines in 20000 200000; do
    { echo '(;GM[Othello]CO['; printf 'a;)\n%.0s' $(seq "$lines"); } >"$scratch/unclosed.ggf"
    measure "an unclosed game of $lines lines" "$scratch/unclosed.ggf" || true
done
