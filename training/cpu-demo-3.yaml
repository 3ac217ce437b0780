# The third round of the plain model: the reward stage, on the second round's own mistakes.
model: work/cpu-demo-2
data: work/virtual-3
out: work/cpu-demo-3
seed: 2

image_side: 128
picture_dropout: 0.25
steps_per_pack: 4
negatives: 20
easy_share: 0.15
reflection_share: 0.08

rewards: {epochs: 2, learning_rate: 2.0e-4, warmup_updates: 10, batch_size: 2}

keep: last
save_every: 20
validate_every: 1000
calibration_packs: 40
