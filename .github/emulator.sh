#!/usr/bin/env bash
# Prepare a throwaway emulator and run the hardware tests on it: emulator.sh SERIAL LOG_FOLDER
set -euo pipefail
serial=${1:?Give the serial of an emulator.} logs=${2:?Give a folder for the logs.}
cd "$(dirname "$0")/.."
mkdir -p "$logs"
trap 'timeout 60 adb -s "$serial" logcat -d > "$logs/logcat.txt" || true' EXIT

adb -s "$serial" shell settings put secure show_ime_with_hard_keyboard 1
adb -s "$serial" shell input keyevent KEYCODE_WAKEUP
adb -s "$serial" shell wm dismiss-keyguard
adb -s "$serial" shell getprop > "$logs/properties.txt"
ANDROID_SERIAL=$serial backtrack doctor --json > "$logs/doctor.json" || true
BACKTRACK_TEST_SERIAL=$serial pytest -m hardware tests/devices/android/test_hardware.py -ra \
    --basetemp="$logs/runs" --junitxml="$logs/junit.xml"
