# Tuning on the goals of a mapped app: one adapter for all roles. See docs/tuning.md.
# To go on from the shipped adapter, which takes far fewer episodes, give its folder as --model.
model: HuggingFaceTB/SmolVLM-256M-Instruct
data: work/app-data-1
out: work/app-generator
prompt_version: 4
# A switch's candidate has to reach past `turn on "` to its name.
choice_tail: 3
image_side: 128

lora: {rank: 16, alpha: 32}
picture_dropout: 0.7
steps_per_pack: 5
reflection_share: 0.1

supervised: {epochs: 1, learning_rate: 4.0e-4, warmup_updates: 10, batch_size: 8}
rewards: null

packs_per_pass: 8
workers: 6
cache_pictures: false
keep: last
save_every: 100
validate_every: 1000
