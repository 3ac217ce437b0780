# The paper's form on Mobile3M: Qwen2-VL-7B writes actions, each role has its own adapter, and the judger sees both
# pages. NOT RUN AT FULL SIZE: only on tiny models of this architecture. The rates and sizes are our guesses.
#
#   backtrack data build MOBILE3M --out work/mobile3m-gold
#   backtrack train generator --config paper-mobile3m --data work/mobile3m-gold --out work/mobile3m-first
#   backtrack data build MOBILE3M --out work/mobile3m --model work/mobile3m-first
#   backtrack train all --config paper-mobile3m
model: Qwen/Qwen2-VL-7B-Instruct
data: work/mobile3m
out: work/paper-mobile3m

ranks: false
dialect: native
shared_adapter: false
outcome: paired

lora: {rank: 64, alpha: 128}
supervised: {epochs: 2, learning_rate: 1.0e-4, warmup_updates: 100, batch_size: 32}
rewards: {epochs: 1, learning_rate: 2.0e-5, batch_size: 32, verifier_weight: 0.1, judger_weight: 0.1}

gradient_checkpointing: true
# A screenshot's features take about 9 MB here, which is too much to keep for a data set of this size.
cache_pictures: false
validate_every: 500
validation_packs: 512
calibration_packs: 4096
