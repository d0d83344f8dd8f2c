#!/usr/bin/env bash
# Builds the opening book from the best lines, and from the positions that people reach in WTHOR.
#
#   build-book.sh FOLDER-WITH-WTHOR BOOK
#
# Needs montano in the PATH. Run it again to resume. The embedded book is src/book/openings.bin.
set -euo pipefail
[ $# -eq 2 ] || { sed -n '2,6s/^# \?//p' "$0" >&2; exit 2; }

montano book "$2" --positions 20000 --depth 24 --toward "$1"
# Every sequence of 12 first moves that at least three games share.
montano convert "$1"/*.wtb --to moves | sed 's/^1\. //' | cut -c1-24 | sort | uniq -c |
    awk '$1 >= 3 && length($2) == 24 { print "1. " $2 }' |
    montano book "$2" --positions 24100 --depth 24 --toward -
