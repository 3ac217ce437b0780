#!/usr/bin/env bash
# Usage: make_shipped_model.sh [START]
# Makes a model like the shipped one in work/shipped, in about two hours on two CPU cores. START is the trained folder to
# go on from. Without one, make_plain_model.sh runs first. After an interruption, run it again to resume.
set -euo pipefail

: "${WORKERS:=2}"
start=${1:-work/cpu-demo-6}
(($#)) || bash "$(dirname "$0")/make_plain_model.sh"

backtrack data build virtual --varied --out work/varied --workers "$WORKERS" --picture-side 128 \
    --episodes 1800 --held-out-episodes 30 --test-episodes 0 --detours 0.03 --premature-finishes 0.3 \
    --favor=toggle_setting.{change,met}
backtrack train all --config shipped --model "$start"
