# The shipped model: SmolVLM-256M on the virtual phone's varied tasks, with one adapter for all three roles.
# make_shipped_model.sh builds its data and calibrates it.
model: HuggingFaceTB/SmolVLM-256M-Instruct
data: work/varied
out: work/shipped
prompt_version: 4
# A switch's candidate has to reach past `turn on "` to its name.
choice_tail: 3

# At 128 px the model sees a page's layout, not its words; those come from the view tree.
image_side: 128
picture_dropout: 0.7
steps_per_pack: 5
reflection_share: 0.15

lora: {rank: 16, alpha: 32}
supervised: {epochs: 3, max_minutes: 6.5, learning_rate: 1.0e-3, warmup_updates: 50, batch_size: 24}
rewards: null

# One pass for a batch needs a large GPU. Fewer packs in a pass give the same weights.
packs_per_pass: 24
workers: 8
cache_pictures: false
keep: last
save_every: 200
validate_every: 400
