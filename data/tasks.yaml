# Tasks for `backtrack eval tasks --tasks FILE`, written for the virtual phone. See docs/live-evaluation.md.
version: 1
tasks:
  - id: dark-theme
    group: Settings
    goal: Turn on dark theme
    setup: &light
      - restart: Settings
      - tap: Display
      - turn_off: Dark theme
      - turn_on: Adaptive brightness
      - restart: Settings
      - press: home
    checks:
      - steps:
          - restart: Settings
          - tap: Display
        shows: Dark theme
        state: on
    keeps:
      - shows: Adaptive brightness
        state: on
    reset: *light

  - id: open-display
    group: Settings
    goal: Open the display settings
    setup:
      - restart: Settings
    checks:
      - shows: Dark theme
      - lacks: Battery
