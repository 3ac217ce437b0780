# A hosted OpenAI-compatible API, here OpenRouter. Screenshots and screen text leave your computer, and calls cost money.
# For another provider, change all three lines, so that this key is not sent there.
model:
  name: qwen/qwen3-vl-30b-a3b-instruct
  base_url: https://openrouter.ai/api/v1
  api_key_env: OPENROUTER_API_KEY
limits:
  model_calls: 300
