# The sixth round of the plain model: a critic, on the mistakes of the fifth round's generator, which stays as it is.
# Use `train critic`.
model: work/cpu-demo-5
data: work/virtual-6
out: work/cpu-demo-6
seed: 5
prompt_version: 3

lora: {rank: 8, alpha: 32, top_layers: 20}
picture_dropout: 0.4
steps_per_pack: 4
negatives: 16
easy_share: 0.15
reflection_share: 0.25

supervised: {epochs: 2, learning_rate: 3.0e-4, warmup_updates: 10, batch_size: 4}

keep: last
save_every: 20
validate_every: 1000
calibration_packs: 60
