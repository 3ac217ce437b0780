# Gemini, through Google's OpenAI-compatible API. Screenshots and screen text leave your computer, and calls cost money.
model:
  name: gemini-3.5-flash
  base_url: https://generativelanguage.googleapis.com/v1beta/openai
  api_key_env: GEMINI_API_KEY
  max_tokens: 8192  # its reasoning counts towards the limit
limits:
  model_calls: 300
