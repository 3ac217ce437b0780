# A model behind Ollama:
#   ollama pull qwen3-vl:8b-instruct
#   OLLAMA_CONTEXT_LENGTH=16384 ollama serve
#   backtrack run "TASK" --config ollama --model qwen3-vl:8b-instruct
# With no --model it asks for GUI-Owl-1.5, imported under this name. Ollama has refused such GGUF files where the vision
# projector is a file of its own: use the llama-server preset for them.
model:
  name: gui-owl-1.5
  base_url: http://localhost:11434/v1
  api_key_env: OLLAMA_API_KEY  # Ollama needs none; this keeps OPENAI_API_KEY from being sent to it
