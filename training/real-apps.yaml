# SmolVLM-256M on recordings of real apps, with whole apps held out and the epoch chosen on validation data.
# NOT RUN AT FULL SIZE.
#
#   backtrack data build RECORDINGS --out work/real-apps-data --split-by app --picture-side 512
#   backtrack train all --config training/real-apps.yaml
model: HuggingFaceTB/SmolVLM-256M-Instruct
data: work/real-apps-data
out: work/real-apps

image_side: 128
picture_dropout: 0.5
choice_tail: 2
steps_per_pack: 2
negatives: 14
reflection_share: 0.15

lora: {rank: 16, alpha: 32, top_layers: 20}
supervised: {epochs: 2, learning_rate: 3.0e-4, warmup_updates: 10, batch_size: 1}
rewards: null

save_every: 20
