#!/usr/bin/env bash
# Usage: tune_on_mobilegym.sh URL [START]
# Tunes an agent on four of MobileGym's development apps and tests it there, under work/. START is the trained folder to
# go on from, by default the shipped one. Run it again to resume. docs/tuning.md has the stages and what each costs.
set -euo pipefail

device=mobilegym:${1:?Give the address at which MobileGym is served.}
start=${2:-$(python -c 'from backtrack_agent.models.local.files import SHIPPED; print(SHIPPED)')}
: "${EXPLORE_ACTIONS:=1000}" "${TEST_GOALS:=200}" "${ABLATION_GOALS:=$TEST_GOALS}" "${WORKERS:=1}"
mkdir -p work
# The model sees 128 pixels of a screenshot, so drawing the page finely would only cost time.
echo 'browser: {scale: 1}' >work/app-browser.yaml

if [[ ! -e work/app-goals.yaml ]]; then
    for app in settings wechat spotify tencent_meeting; do
        backtrack explore "$app" --device "$device" --out "work/maps/${app//_/}" --max-actions "$EXPLORE_ACTIONS" \
            --config work/app-browser.yaml
    done
    # The spare test goals stand in for those whose route turns out not to work.
    backtrack data goals work/maps --out work/app-goals.yaml --min-steps 3 \
        --test-targets $((TEST_GOALS * 6 / 5)) --validation-targets 40
fi

# build NAME OPTION...
build() {
    backtrack data build work/app-goals.yaml --out "work/$1" --workers "$WORKERS" --picture-side 128 \
        --held-out-episodes 10 --test-episodes 0 "${@:2}"
}

# evaluate SPLIT OPTION...
evaluate() {
    torchrun --nproc-per-node "$WORKERS" --no-python \
        backtrack eval tasks --goals work/app-goals.yaml --device "$device" --model work/app-agent --max-actions 20 \
        --config work/app-browser.yaml --blind-judger work/app-blind --split "$1" --out "work/app-$1" "${@:2}"
}

build app-data-1
backtrack train all --config app --model "$start"

build app-data-2 --model work/app-generator --seed 1 --episodes 200 --detours 0.05
backtrack train critic --config app-critic
backtrack train critic --config app-blind

# Calibrating changes a model's folder, after which an evaluation of it could not be resumed.
if [[ ! -e work/app-validation.done ]]; then
    evaluate validation
    touch work/app-validation.done
fi
if [[ ! -e work/app-calibration.done ]]; then
    # At the threshold of the best F1, half of the rejections were false alarms, and each bars a right action.
    backtrack calibrate work/app-agent --results work/app-validation --threshold 0.3
    backtrack calibrate work/app-blind --results work/app-validation --threshold 0.3
    touch work/app-calibration.done
fi

# A goal's arms share the model's answers if they run together.
if ((ABLATION_GOALS)); then
    evaluate test --limit "$ABLATION_GOALS" --ablation={generator,verifier,judger,reflector,full}
fi
evaluate test --limit "$TEST_GOALS" --ablation={generator,full}
