# A few more updates of the shipped model, for `python -m eval.serving`, which sets the model, the data and the folder.
model: HuggingFaceTB/SmolVLM-256M-Instruct
data: work/serving/data
out: work/serving/trained

image_side: 128
steps_per_pack: 2
negatives: 8
reflection_share: 0.1

supervised: {max_updates: 16, learning_rate: 3.0e-4, warmup_updates: 2, batch_size: 1}
rewards: null

cache_pictures: false
keep: last
validate_every: 1000
calibration_packs: 14
