# SmolVLM-256M on the virtual phone, sized for a CPU. One adapter serves all three roles.
# It is the first round of the shipped model, for which it was stopped after 320 updates. cpu-demo-2.yaml is the second.
#
#   backtrack data build virtual --out work/virtual --episodes 280 --picture-side 512
#   backtrack train all --config training/cpu-demo.yaml
model: HuggingFaceTB/SmolVLM-256M-Instruct
data: work/virtual
out: work/cpu-demo

# At 128 px the model sees a page's layout, not its words; those come from the view tree.
image_side: 128
picture_dropout: 0.6
choice_tail: 1
steps_per_pack: 3
negatives: 14
reflection_share: 0.15

lora: {rank: 16, alpha: 32, top_layers: 20}
supervised: {epochs: 1, max_minutes: 80, learning_rate: 5.0e-4, warmup_updates: 10, batch_size: 1}
rewards: null

precision: fp32
cache_pictures: false
keep: last
save_every: 20
validate_every: 120
validation_packs: 16
calibration_packs: 50
