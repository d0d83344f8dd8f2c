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
        # Weak weights would take hours to calibrate at the usual depth.
        montano train calibrate "${data[-1]}" --weights "$weights.new" \
            --depth $((depth > 4 ? depth : 4)) --positions $((${PERCENT:-100} * 20))
        mv "$weights.new" "$weights"
    fi
    player=(--weights "$weights")
done

# From here on the games also hunt for the network's errors. Each step takes a seed, then the games,
# the depth, the exact empty squares, the share of hunting games, and any further options.
hunt() {
    montano train selfplay --weights "$weights" --out "$folder/games-$1.bin" --seed "$1" \
        --games $(($2 * ${PERCENT:-100} / 100)) --depth "$3" --solve "$4" --hunt "$5" "${@:6}" \
        "${starts[@]}"
}
# Takes a name for the labels of the first plies, the depth of their search, and further options.
label_first_plies() {
    montano train selfplay --weights "$weights" --out "$folder/first-$1.bin" --first-plies 7 \
        --depth "$2" "${@:3}"
}
# Takes a name for the result, the games to calibrate on, and what to fit, if anything.
refine() {
    local result=$folder/weights-$1.bin games=$folder/games-$2.bin
    shift 2
    if ! [ -e "$result" ]; then
        if [ $# -eq 0 ]; then
            cp "$weights" "$result.new"
        else
            montano train fit "$@" --weights "$weights" --out "$result.new"
        fi
        montano train calibrate "$games" --weights "$result.new" "${calibration[@]}"
        mv "$result.new" "$result"
    fi
    weights=$result
}
# A slow fit of the rows, not yet calibrated. Takes a name for the result, and what to fit.
polish() {
    local result=$folder/weights-$1-rows.bin
    [ -e "$result" ] || montano train fit "${@:2}" --weights "$weights" --polish --epochs 2 \
        --pace 12 --out "$result"
    weights=$result
}
# A close fit of the first plies. Takes a name for the labels and the result, and further options.
fit_first_plies() {
    local result=$folder/weights-$1-first.bin
    label_first_plies "$1" 18 "${@:2}"
    [ -e "$result" ] || montano train fit "$folder/first-$1.bin" --weights "$weights" \
        --heads-only --epochs 5 --pace 50 --out "$result"
    weights=$result
}

hunt 101 500000 4 12 20
calibration=(--positions $((${PERCENT:-100} * 10)) --depth 10)
refine 101 101 "$folder/games-101.bin" --epochs 3

label_first_plies 101 14
hunt 102 600000 4 13 12
calibration=(--positions $((${PERCENT:-100} * 20)))
refine 102 102 "$folder"/games-{101,102}.bin "$folder/first-101.bin" --epochs 6 --pace 60

hunt 103 374708 4 14 10
refine 103 103 "$folder"/games-{101..103}.bin "$folder/first-101.bin" --epochs 6 --pace 50

hunt 104 6000 4 14 10
refine 104 104
fit_first_plies 104

# By now deeper labels teach more than further shallow ones.
hunt 107 35000 7 16 10
hunt 108 400000 7 15 10
calibration=(--positions 400 --depth 10)
refine 108 107 "$folder"/games-{107,108}.bin --polish --epochs 2 --pace 40

label_first_plies 108 18
hunt 109 300000 7 15 10
calibration=(--positions $((${PERCENT:-100} * 30)))
refine 109 109 "$folder"/games-{107..109}.bin "$folder/first-108.bin" --polish --epochs 3 --pace 40
fit_first_plies 109

# By now a faster pace loses more to the labels' noise than new games teach.
hunt 110 400000 7 15 10
hunt 111 110000 9 16 10
label_first_plies 110 18
refine 111 111 "$folder"/games-{110,111}.bin "$folder/first-110.bin" --polish --epochs 2 --pace 12
fit_first_plies 111

hunt 112 151442 7 15 10
hunt 113 82905 9 16 10
hunt 114 60144 9 13 10 --selective 21
hunt 115 145696 9 13 10 --selective 21
hunt 116 83983 9 13 10 --selective 21
label_first_plies 112 18
polish 116 "$folder"/games-{112..116}.bin "$folder/first-112.bin"
# The heads then adapt to the rounded rows, on the labels that favour neither side.
refine 116 116 "$folder"/games-{114..116}.bin --heads-only --epochs 1 --pace 10
fit_first_plies 116

hunt 117 105151 9 13 10 --selective 21
hunt 118 105834 9 13 10 --selective 21
hunt 119 98499 9 13 10 --selective 21
hunt 120 98532 9 13 10 --selective 21
label_first_plies 117 18
polish 118 "$folder"/games-{117,118}.bin "$folder/first-117.bin"
refine 118 118 "$folder"/games-{117,118}.bin --heads-only --epochs 1 --pace 10
fit_first_plies 118

label_first_plies 119 18
polish 120 "$folder"/games-{119,120}.bin "$folder/first-119.bin"
refine 120 120 "$folder"/games-{119,120}.bin --heads-only --epochs 1 --pace 10
fit_first_plies 120
fit_first_plies 121 --handicaps

cp "$weights" "$folder/master.bin"
