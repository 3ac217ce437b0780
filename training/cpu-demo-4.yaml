# The fourth round of the plain model: prompt version 2, mostly on the hardest templates.
model: work/cpu-demo-3
data: work/virtual-4
out: work/cpu-demo-4
seed: 3
prompt_version: 2

image_side: 128
picture_dropout: 0.4
steps_per_pack: 4
negatives: 16
easy_share: 0.12
reflection_share: 0.12

supervised: {epochs: 2, learning_rate: 3.0e-4, warmup_updates: 10, batch_size: 4}
rewards: null

keep: last
save_every: 20
validate_every: 1000
calibration_packs: 40
