# The second round of the shipped model. It goes on from cpu-demo.yaml's weights and spends more on the generator.
#
#   backtrack train all --config training/cpu-demo-2.yaml
model: work/cpu-demo
data: work/virtual
out: work/cpu-demo-2
seed: 1

image_side: 128
picture_dropout: 0.75
choice_tail: 1
steps_per_pack: 3
negatives: 20
after_mistake_share: 0.15
judgment_share: 0.4
reflection_share: 0.15

supervised: {epochs: 4, max_minutes: 36, learning_rate: 5.0e-4, warmup_updates: 10, batch_size: 1}
rewards: null

precision: fp32
cache_pictures: true
keep: last
save_every: 20
validate_every: 2000
calibration_packs: 50
