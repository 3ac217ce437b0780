# The shipped judger's baseline: the fourth round's start, data and schedule, without the outcome page.
# Use `train judger`.
model: work/cpu-demo-3
data: work/virtual-4
out: work/blind-judger
seed: 3
prompt_version: 2
outcome: blind

image_side: 128
picture_dropout: 0.4
steps_per_pack: 4
easy_share: 0.12

supervised: {epochs: 2, learning_rate: 3.0e-4, warmup_updates: 10, batch_size: 4}

keep: last
save_every: 20
validate_every: 1000
calibration_packs: 40
