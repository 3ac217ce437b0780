# The hardware tests on real emulators. This file passes actionlint, but it has never been run.
name: Emulators

on:
  workflow_dispatch:
  pull_request:
    paths:
      - .github/**
      - backtrack_agent/devices/**
      - backtrack_agent/recovery/**
      - backtrack_agent/screen/**
      - backtrack_agent/session/**
      - tests/devices/android/**

permissions:
  contents: read

jobs:
  hardware:
    name: API ${{ matrix.api }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        api: [30, 34, 36]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install
        run: pip install --constraint constraints.txt --editable . pytest hypothesis

      - name: Make room for the system image and a snapshot
        run: sudo rm -rf /usr/share/dotnet /usr/local/.ghcup /usr/local/lib/android/sdk/ndk

      - name: Let the emulator use KVM
        run: sudo chmod 666 /dev/kvm

      - name: Test
        uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api }}
          target: google_apis
          arch: x86_64
          profile: pixel_6
          ram-size: 4096M
          disable-animations: false
          enable-hw-keyboard: false
          # The action's own options include -no-snapshot, and one test saves and loads a snapshot.
          emulator-options: -no-window -gpu swiftshader_indirect -noaudio -no-boot-anim -no-snapshot-load
          # The action runs each line of a script in a shell of its own.
          script: bash .github/emulator.sh emulator-5554 hardware-logs

      - name: Upload the dumps, screenshots and logs
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: api-${{ matrix.api }}
          path: hardware-logs
