# GUI-Owl-1.5-2B on your own episodes, in its own dialect, with one adapter for all roles.
# NOT RUN AT FULL SIZE: only on a tiny model of this architecture. The rates and sizes are our guesses.
#
#   backtrack data build EPISODES --out work/episodes --model mPLUG/GUI-Owl-1.5-2B-Instruct
#   backtrack train all --config gui-owl-2b
model: mPLUG/GUI-Owl-1.5-2B-Instruct
data: work/episodes
out: work/gui-owl-2b

ranks: false
dialect: gui-owl-1.5

lora: {rank: 16, alpha: 32}
supervised: {epochs: 3, learning_rate: 5.0e-5, batch_size: 16}
rewards: {epochs: 1, learning_rate: 1.0e-5, batch_size: 16}

gradient_checkpointing: true
validation_packs: 256
