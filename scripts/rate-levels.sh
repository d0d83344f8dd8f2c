#!/usr/bin/env bash
# Rates the levels on one scale, and rewrites the table that Montano embeds.
#
#   rate-levels.sh FOLDER-FOR-LOGS [GAMES FOR EACH PAIRING]
#
# Needs montano in the PATH, and jq. Run it again to resume.
set -euo pipefail
[ $# -ge 1 ] || { sed -n '2,6s/^# \?//p' "$0" >&2; exit 2; }
logs=$1 games=${2:-200}
mkdir -p "$logs"

play() {
    montano match "${@:2}" --games "$games" --no-book --hash 4 --out "$logs/$1.ggf" --resume \
        --concurrency "$(getconf _NPROCESSORS_ONLN)" --json | tail -n 1
}

# A limit on nodes that no search reaches frees a skill level of its limit on time.
skills() {
    for number; do players+=("skill-$number --nodes 1000000000 --name skill-$number"); done
}

# Roughly by strength, as only near neighbours play. Easy is first, and so is the zero.
players=(easy) && skills 1 2
players+=(hard) && skills 3 4 5
players+=(reve-instant) && skills 6 7
players+=(human-10) && skills 8 9
players+=(expert human-30) && skills 10
players+=(human-50 human-70) && skills 11
players+=(human-90) && skills 12
players+=(human-99) && skills {13..20}
{
    play ladder "${players[@]}" --neighbours 4
    # These two are slow, so each meets one level near it.
    play reve "${players[-7]}" 'reve --nodes 100000 --name reve'
    play master "${players[-1]}" 'master --nodes 100000 --name master'
} | jq -rs '
    .[0].players as $ladder
    | $ladder[], (.[1:][].players as [$level, $own] | $ladder[] | select(.name == $level.name) | {
        name: $own.name,
        rating: (.rating + $own.rating),
        rating_error: hypot(.rating_error; $own.rating_error)
    })
    | "\(.name) \(.rating | round) \(.rating_error | round)"' >"$logs/ratings.txt"
cp "$logs/ratings.txt" "$(dirname "$0")/../src/arena/ratings.txt"
