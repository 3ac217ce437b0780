# Round five of the plain model: all templates alike, at a lower rate, since favouring some makes the model forget others.
model: work/cpu-demo-4
data: work/virtual-5
out: work/cpu-demo-5
seed: 4

image_side: 128
picture_dropout: 0.4
steps_per_pack: 4
negatives: 16
easy_share: 0.2
reflection_share: 0.12

supervised: {epochs: 1, learning_rate: 2.0e-4, warmup_updates: 8, batch_size: 4}
rewards: null

keep: last
save_every: 20
validate_every: 1000
calibration_packs: 20
