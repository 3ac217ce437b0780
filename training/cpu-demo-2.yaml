# The second round of the plain model, on a data set that holds the first round's own mistakes.
model: work/cpu-demo
data: work/virtual-2
out: work/cpu-demo-2
seed: 1

image_side: 128
picture_dropout: 0.25
steps_per_pack: 4
negatives: 20
easy_share: 0.2
reflection_share: 0.08

supervised: {epochs: 2, learning_rate: 4.0e-4, warmup_updates: 10, batch_size: 2}
rewards: null

keep: last
save_every: 20
validate_every: 1000
calibration_packs: 40
