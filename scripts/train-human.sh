#!/usr/bin/env bash
# Trains the model of people on the WTHOR database, and measures it on 2022 and 2023.
#
#   train-human.sh FOLDER-WITH-WTHOR MODEL
#
# Needs montano in the PATH. The embedded model is src/human/people.bin.
set -euo pipefail
[ $# -eq 2 ] || { sed -n '2,6s/^# \?//p' "$0" >&2; exit 2; }

montano train human "$1"/WTH_{1977..2023}.wtb --first-year 2003 --last-year 2021 \
    --loss-games 200 --out "$2"
