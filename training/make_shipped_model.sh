#!/usr/bin/env bash
# Makes a model like the shipped one in work/shipped. It needs a GPU; make_cpu_model.sh makes a simpler one without.
# WORKERS is the number of processes that build the data and run tasks. After an interruption, run it again to resume.
set -euo pipefail

: "${WORKERS:=$(getconf _NPROCESSORS_ONLN)}"

backtrack data build virtual --varied --out work/varied --workers "$WORKERS" --picture-side 128 \
    --episodes 12000 --held-out-episodes 160 --test-episodes 0 --detours 0.05 --premature-finishes 0.3 \
    --favor={toggle_setting.change,toggle_setting.met,toggle_two_settings.change}
backtrack train all --config shipped

# Calibrating changes the model's folder, after which its evaluation could not be resumed.
if [[ ! -e work/shipped.calibrated ]]; then
    torchrun --nproc-per-node "$WORKERS" --no-python \
        backtrack eval tasks --model work/shipped --split varied-validation --limit 410 --out work/shipped-validation
    backtrack calibrate work/shipped --results work/shipped-validation
    touch work/shipped.calibrated
fi
