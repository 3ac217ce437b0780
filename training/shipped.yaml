# The shipped model: the plain model's adapter, trained on the varied tasks with prompt version 4.
# make_shipped_model.sh builds its data.
model: work/cpu-demo-6
data: work/varied
out: work/shipped
prompt_version: 4
# A switch's candidate has to reach past `turn on "` to its name.
choice_tail: 3

picture_dropout: 0.9
steps_per_pack: 5
negatives: 12
judgment_share: 0.2
reflection_share: 0.04

supervised: {epochs: 1, learning_rate: 5.0e-4, warmup_updates: 8, batch_size: 4}
rewards: null

packs_per_pass: 4
workers: 4
cache_pictures: false
keep: last
save_every: 20
validate_every: 2000
calibration_packs: 20
