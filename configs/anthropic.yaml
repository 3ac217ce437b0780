# Claude, through Anthropic's OpenAI-compatible API. Screenshots and screen text leave your computer, and calls cost money.
# It ignores log-probabilities, so each verdict is a bare yes or no.
model:
  name: claude-opus-4-6
  base_url: https://api.anthropic.com/v1
  api_key_env: ANTHROPIC_API_KEY
limits:
  model_calls: 300
