# What `backtrack demo` runs: the default small model, with limits that end a run in about three minutes on a CPU.
recovery:
  max_actions: 20
  repair_actions: 3
limits:
  steps: 16
  seconds: 140
