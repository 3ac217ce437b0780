# The blind twin: app-critic.yaml without the outcome page, and with few reflections. Use `train critic`.
model: work/app-generator
data: work/app-data-2
out: work/app-blind
outcome: blind

lora: {rank: 8, alpha: 32, top_layers: 20}
picture_dropout: 0.85
steps_per_pack: 4
negatives: 12
easy_share: 0.4
reflection_share: 0.01

supervised: {epochs: 1, learning_rate: 4.0e-4, warmup_updates: 8, batch_size: 2}

packs_per_pass: 2
workers: 2
cache_pictures: false
keep: last
save_every: 20
validate_every: 1000
calibration_packs: 25
