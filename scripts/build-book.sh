#!/usr/bin/env bash
# Searches each position of the embedded book anew, and grows it to this many positions, along the
# best lines and toward those that people reach in WTHOR.
#
#   build-book.sh FOLDER-WITH-WTHOR BOOK POSITIONS
#
# Needs montano in the PATH. Run it again to resume, and then copy BOOK to src/book/openings.bin.
set -euo pipefail
[ $# -eq 3 ] || { sed -n '2,7s/^# \?//p' "$0" >&2; exit 2; }

montano book "$2" --alone --depth 24 --add "$(dirname "$0")/../src/book/openings.bin"
montano book "$2" --positions "$3" --depth 24 --toward "$1"
