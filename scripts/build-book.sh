#!/usr/bin/env bash
# Searches each position of the embedded book anew, adds the named openings, and grows it to this
# many positions along the best lines.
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
montano book "$1" --depth 24 --positions "$2"
