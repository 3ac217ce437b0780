#!/usr/bin/env bash
# Makes the plain model, which 0.1.0 shipped, in work/cpu-demo-6. That takes about five hours on two CPU cores. Each
# round builds a data set from the mistakes of the model so far, and trains on it. Run it again to resume.
set -euo pipefail

# build NAME OPTION...
build() { backtrack data build virtual --out "work/$1" --picture-side 256 "${@:2}"; }

# calibrate MODEL SEED TASKS
calibrate() {
    # Calibrating changes the model's folder, after which its evaluation could not be resumed.
    [[ -e "work/$1.calibrated" ]] && return
    backtrack eval tasks --model "work/$1" --split validation --seed "$2" --limit "$3" --out "work/$1-validation"
    backtrack calibrate "work/$1" --results "work/$1-validation"
    touch "work/$1.calibrated"
}

build virtual --episodes 720 --detours 0.05 --premature-finishes 0.4
backtrack train all --config cpu-demo

build virtual-2 --model work/cpu-demo --seed 1 --episodes 440 --held-out-episodes 10 \
    --detours 0.03 --premature-finishes 0.3
backtrack train all --config cpu-demo-2

build virtual-3 --model work/cpu-demo-2 --seed 2 --episodes 280 --held-out-episodes 20 --test-episodes 0 \
    --detours 0.03 --premature-finishes 0.3
backtrack train rewards --config cpu-demo-3

build virtual-4 --model work/cpu-demo-3 --seed 3 --episodes 420 --held-out-episodes 30 --test-episodes 0 \
    --detours 0.03 --premature-finishes 0.3 \
    --favor={add_alarm,card_limit,focus_time,share_email,share_price,toggle_two_settings,volume}
backtrack train all --config cpu-demo-4

build virtual-5 --model work/cpu-demo-4 --seed 4 --episodes 400 --held-out-episodes 10 --test-episodes 0 \
    --detours 0.02 --premature-finishes 0.3
backtrack train all --config cpu-demo-5
calibrate cpu-demo-5 8 240

build virtual-6 --model work/cpu-demo-5 --seed 5 --episodes 1000 --held-out-episodes 80 --test-episodes 0 \
    --detours 0.05 --premature-finishes 0.3 \
    --favor={add_city,add_contact,favorite_contact,new_message,share_email,toggle_two_settings}
backtrack train critic --config cpu-demo-6
calibrate cpu-demo-6 10 410
