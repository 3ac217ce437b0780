#!/usr/bin/env bash
# Usage: train_varied.sh START ROUNDS
# Goes on from the trained folder START, on the virtual phone's varied tasks and with prompt version 4. Round N builds
# 260 new episodes and leaves its model in work/varied-N, in about 15 minutes of one CPU core. Run it again to resume,
# or with more ROUNDS to go on.
set -euo pipefail

model=${1:?Give the trained folder to start from.}
rounds=${2:?Give the number of rounds.}

# favored ROUND: the tasks that are drawn 8 times as often.
favored() {
    echo toggle_setting.change toggle_setting.met
}

for round in $(seq "$rounds"); do
    if [[ ! -e "work/varied-$round/run/shared.json" ]]; then
        # shellcheck disable=SC2046
        backtrack data build virtual --varied --out "work/varied-data-$round" --seed $((10 + round)) \
            --episodes 260 --held-out-episodes 8 --test-episodes 0 --picture-side 128 \
            --detours 0.02 --premature-finishes 0.25 $(printf -- '--favor=%s ' $(favored "$round"))
        backtrack train all --config varied --model "$model" --data "work/varied-data-$round" --out "work/varied-$round"
    fi
    model=work/varied-$round
done
