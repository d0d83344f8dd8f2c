#!/usr/bin/env bash
# Trains Master's weights from the rules alone, and leaves them in FOLDER/master.bin.
#
#   train-weights.sh FOLDER [GAME FILES THAT SEED THE STARTS...]
#
# Needs montano in the PATH. Run it again to resume. PERCENT=1 plays a hundredth of the games.
set -euo pipefail
[ $# -ge 1 ] || { sed -n '2,6s/^# \?//p' "$0" >&2; exit 2; }
folder=$1
shift
starts=()
[ $# -eq 0 ] || starts=(--starts "$@")
mkdir -p "$folder"

# Games, depth, exact empty squares, hindsight, epochs, and the first generation whose games are
# fitted. Up to depth 4 each fit starts from nothing; after that it refines the last weights.
generations=(
    '20000 1 8 100 4 1'
    '60000 2 10 90 4 2'
    '120000 3 12 85 4 3'
    '370000 4 12 70 6 4'
    '137000 8 14 70 2 5'
    '145000 8 14 70 3 5'
    '120000 8 14 70 6 5'
    '240000 8 14 70 6 5'
    '125000 8 14 70 13 5'
)

player=(--from-scratch)
for number in $(seq ${#generations[@]}); do
    read -r games depth solve hindsight epochs oldest <<<"${generations[number - 1]}"
    weights=$folder/weights-$number.bin
    if ! [ -e "$weights" ]; then
        echo "generation $number"
        montano train selfplay "${player[@]}" --out "$folder/games-$number.bin" --seed "$number" \
            --games $((games * ${PERCENT:-100} / 100)) --depth "$depth" --solve "$solve" \
            --hindsight "$hindsight" "${starts[@]}"
        data=()
        for fitted in $(seq "$oldest" "$number"); do data+=("$folder/games-$fitted.bin"); done
        refined=()
        [ "$depth" -le 4 ] || refined=("${player[@]}")
        montano train fit "${data[@]}" "${refined[@]}" --epochs "$epochs" --out "$weights.new"
        montano train calibrate "${data[-1]}" --weights "$weights.new" \
            --positions $((${PERCENT:-100} * 20))
        mv "$weights.new" "$weights"
    fi
    player=(--weights "$weights")
done
cp "$weights" "$folder/master.bin"
