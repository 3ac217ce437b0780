# GUI-Owl-1.5 behind vLLM:
#   vllm serve mPLUG/GUI-Owl-1.5-2B-Instruct --port 8000 --max-model-len 16384
model:
  name: mPLUG/GUI-Owl-1.5-2B-Instruct
  base_url: http://localhost:8000/v1
  api_key_env: VLLM_API_KEY  # only if the server was started with a key
