# The shipped judger's baseline: the shipped weights, trained once more on the last round's data without the outcome page.
# Use `train judger`.
model: work/cpu-demo-5
data: work/virtual-5
out: work/blind-judger
seed: 4
outcome: blind

image_side: 128
picture_dropout: 0.4
steps_per_pack: 4
easy_share: 0.2

supervised: {epochs: 1, learning_rate: 3.0e-4, warmup_updates: 8, batch_size: 4}

keep: last
save_every: 20
validate_every: 1000
calibration_packs: 20
