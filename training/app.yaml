# Tuning on the goals of a mapped app: one adapter for all roles. See docs/tuning.md.
# To go on from the shipped adapter, which takes far fewer episodes, give its folder as --model.
model: HuggingFaceTB/SmolVLM-256M-Instruct
data: work/app-data-1
out: work/app-generator
prompt_version: 4
# A switch's candidate has to reach past `turn on "` to its name.
choice_tail: 3
image_side: 128

lora: {rank: 16, alpha: 32, top_layers: 20}
picture_dropout: 0.85
steps_per_pack: 5
negatives: 12
# The critic learns these roles in earnest, from this generator's own mistakes.
judgment_share: 0.2
reflection_share: 0.04

supervised: {epochs: 1, learning_rate: 4.0e-4, warmup_updates: 8, batch_size: 2}
rewards: null

packs_per_pass: 2
workers: 2
cache_pictures: false
keep: last
save_every: 20
validate_every: 1000
calibration_packs: 10
