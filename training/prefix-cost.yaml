# What the shared prefix costs a judger: run `train critic`, and `train judger` into another --out. The second adapts
# every token, so it shares nothing with the generator.
model: work/cpu-demo-5
data: work/virtual-6
out: work/prefix-cost
seed: 5
prompt_version: 3

lora: {rank: 8, alpha: 32, top_layers: 20}
picture_dropout: 0.4
steps_per_pack: 4
negatives: 16
easy_share: 0.15
reflection_share: 0.01

supervised: {max_updates: 50, learning_rate: 2.0e-4, warmup_updates: 5, batch_size: 4}

keep: last
calibration_packs: 60
