# A round on the virtual phone's varied tasks, with prompt version 4. train_varied.sh gives each round its
# --model, --data and --out.
model: work/cpu-demo-5
data: work/varied-data-1
out: work/varied-1
prompt_version: 4
# A switch's candidate has to reach past `turn on "` to its name.
choice_tail: 3

picture_dropout: 0.85
steps_per_pack: 5
negatives: 12
judgment_share: 0.2
reflection_share: 0.04

supervised: {epochs: 1, learning_rate: 5.0e-4, warmup_updates: 8, batch_size: 2}
rewards: null

cache_pictures: false
keep: last
save_every: 20
validate_every: 1000
calibration_packs: 10
