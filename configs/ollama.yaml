# GUI-Owl-1.5 behind Ollama. Import a GGUF build with its vision projector under this name, or give --model:
#   ollama create gui-owl-1.5 -f Modelfile
#   OLLAMA_CONTEXT_LENGTH=16384 ollama serve
# Ollama's own library has a more general model: --model qwen3-vl:8b-instruct
model:
  name: gui-owl-1.5
  base_url: http://localhost:11434/v1
  api_key_env: OLLAMA_API_KEY  # Ollama needs none; this keeps OPENAI_API_KEY from being sent to it
