#!/usr/bin/env bash
# Searches each position of the embedded book anew, adds the named openings, and grows it to this
# many positions along the best lines. It then follows the very best line to the end of the game.
#
#   build-book.sh BOOK POSITIONS
#
# Needs montano in the PATH, and jq. Run it again to resume. Then copy BOOK to src/book/openings.bin.
set -euo pipefail
[ $# -eq 2 ] || { sed -n '2,7s/^# \?//p' "$0" >&2; exit 2; }

# By way of a shallow book, the named openings do not count as games.
montano explore --names --json | jq -r '(.moves | add) + " *"' |
    montano book "$1.names" --alone --depth 1 --add -
montano book "$1" --alone --depth 24 --add "$(dirname "$0")/../src/book/openings.bin" "$1.names"
rm "$1.names"
size=$(montano book "$1" --depth 24 --positions "$2" --json | jq .positions)
while line=$(montano book "$1" --show --json | jq -rs '.[0].line | add') &&
    [ "$(montano hint "$line" --depth 1 --json | jq .move)" != null ]; do
    size=$((size + 4))
    montano book "$1" --depth 24 --from "$line" --positions "$size"
done
