# The first round of the plain model: SmolVLM-256M on the virtual phone, with one adapter for all three roles.
# make_plain_model.sh runs all the rounds.
model: HuggingFaceTB/SmolVLM-256M-Instruct
data: work/virtual
out: work/cpu-demo
prompt_version: 1

# At 128 px the model sees a page's layout, not its words; those come from the view tree.
image_side: 128
picture_dropout: 0.25
steps_per_pack: 4
negatives: 20
judgment_share: 0.7
reflection_share: 0.12

lora: {rank: 16, alpha: 32, top_layers: 20}
supervised: {epochs: 1, learning_rate: 6.0e-4, warmup_updates: 15, batch_size: 2}
rewards: null

cache_pictures: false
keep: last
save_every: 50
validate_every: 1000
calibration_packs: 60
