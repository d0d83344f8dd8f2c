#!/usr/bin/env bash
# Rates the levels on one scale, and rewrites the table that `montano levels` embeds.
#
#   rate-levels.sh LOG [GAMES FOR EACH PAIRING]
#
# Needs montano in the PATH, jq, and Debian's grhino. Run it again to resume.
set -euo pipefail
[ $# -ge 1 ] || { sed -n '2,6s/^# \?//p' "$0" >&2; exit 2; }

# Roughly by strength, as only near neighbours play. Easy is first, and so is the zero.
players=(
    easy skill-{1..2} hard skill-{3..5} reve-instant skill-{6..7} human-10 skill-8 skill-9 human-30
    expert skill-10 human-50 human-70 skill-11 'gtp-rhino gtp:/usr/games/gtp-rhino -b 0 -l 3'
    human-90 skill-12 human-99 skill-13 'reve --game-time 1s --name reve' skill-{14..20}
    'master --game-time 1s --name master'
)
montano match "${players[@]}" --neighbours 2 --games "${2:-300}" --no-book --hash 16 \
    --concurrency "$(getconf _NPROCESSORS_ONLN)" --out "$1" --resume
montano match --report "$1" --json |
    jq -r '.players[] | "\(.name) \(.rating | round) \(.rating_error | round)"' \
        >"$(dirname "$0")/../src/cli/ratings.txt"
