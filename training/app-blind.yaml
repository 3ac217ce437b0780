# The blind twin: app-critic.yaml without the outcome page. Use `train critic`.
model: work/app-generator
data: work/app-data-2
out: work/app-blind
outcome: blind

lora: {rank: 8, alpha: 32, top_layers: 20}
picture_dropout: 0.7
steps_per_pack: 5
reflection_share: 0.25

supervised: {epochs: 1, learning_rate: 3.0e-4, warmup_updates: 10, batch_size: 8}

packs_per_pass: 8
workers: 6
cache_pictures: false
keep: last
save_every: 100
validate_every: 1000
