# Every setting at its default: copy this file and keep the lines that you change. See docs/configuration.md.
version: 1
instructions: ""
log_prompts: false

model:
  name: null  # SmolVLM-256M; GUI-Owl-1.5-2B on a real device; a server's only model
  base_url: null
  api_key_env: OPENAI_API_KEY
  dialect: null
  adapter: null
  device: null
  ranks: null
  timeout: 120
  retries: 3
  temperature: 0
  max_tokens: null
  extra_body: {}
  prompt: null
  prompt_version: null

generator:
  model: null
  overlap: null  # on for a served model
verifier:
  enabled: true
judger:
  enabled: true
  model: null
  threshold: null
  outcome: null  # what the model was trained on, or diff
  always_asks_risk: false
reflector:
  enabled: true
  model: null
  max_reflections: 3
execution: actual

recovery:
  strategies: [inverse, back, replay, snapshot, repair]
  snapshots: false
  max_actions: 60
  repair_actions: 6
  on_divergence: continue
rewind:
  enabled: true
  max_rewinds: 3
  plausible_score: 0.15
  device: true
  context: true
  lessons: true
guard:
  irreversible: null  # ask on a real device, allow elsewhere
  words: []
map:
  path: null  # what explore wrote, a recorded app, or a folder of those
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

limits:
  steps: 30
  actions: 200
  model_calls: 1000
  seconds: 3600
apps: []
read_only: false
screenshots: true

browser:  # for web: and mobilegym: devices
  tree: true
  origins: []
  language: en
  width: 360
  height: 800
  scale: 2
  headless: true
  sandbox: true
