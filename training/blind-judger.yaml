# The shipped judger's baseline: the second round's start and data, without the outcome page. Use `train judger`.
model: work/cpu-demo
data: work/virtual-2
out: work/blind-judger
seed: 1
outcome: blind

image_side: 128
picture_dropout: 0.25
steps_per_pack: 4
easy_share: 0.2

supervised: {epochs: 2, learning_rate: 4.0e-4, warmup_updates: 10, batch_size: 2}

keep: last
save_every: 20
validate_every: 1000
calibration_packs: 40
