# The paper's form on Auto-UI, which has no page graph, so every outcome is the action drawn on the screenshot.
# NOT RUN AT FULL SIZE: only on tiny models of this architecture. The rates and sizes are our guesses.
# Auto-UI's .obj files hold no screenshots: give the same episodes as AITW TFRecords.
#
#   backtrack data build AITW --out work/auto-ui-gold
#   backtrack train generator --config paper-auto-ui --data work/auto-ui-gold --out work/auto-ui-first
#   backtrack data build AITW --out work/auto-ui --model work/auto-ui-first
#   backtrack train all --config paper-auto-ui
model: Qwen/Qwen2-VL-7B-Instruct
data: work/auto-ui
out: work/paper-auto-ui

ranks: false
dialect: native
shared_adapter: false
outcome: paired

lora: {rank: 64, alpha: 128}
supervised: {epochs: 2, learning_rate: 1.0e-4, warmup_updates: 100, batch_size: 32}
rewards: {epochs: 1, learning_rate: 2.0e-5, batch_size: 32, verifier_weight: 0.1, judger_weight: 0.1}

gradient_checkpointing: true
cache_pictures: false
validate_every: 500
validation_packs: 512
calibration_packs: 4096
