# The plain model's first round, trained further on recordings of real apps. The epoch is chosen on held-out apps.
# eval/real_apps.py runs it with its own splits.
#
#   backtrack data build RECORDINGS --out work/real-apps-data --split-by app --picture-side 256
#   backtrack train all --config real-apps
model: work/cpu-demo
data: work/real-apps-data
out: work/real-apps

image_side: 128
picture_dropout: 0.25
steps_per_pack: 3
negatives: 20
reflection_share: 0.1

supervised: {epochs: 2, learning_rate: 2.5e-4, warmup_updates: 5, batch_size: 1}
rewards: null

save_every: 50
