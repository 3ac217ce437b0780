# GUI-Owl-1.5 behind llama.cpp. Get a GGUF build and its vision projector, then:
#   llama-server -m MODEL.gguf --mmproj MMPROJ.gguf --alias gui-owl-1.5 --ctx-size 32768 --parallel 2
model:
  name: gui-owl-1.5
  base_url: http://localhost:8080/v1
  api_key_env: LLAMA_API_KEY  # only if the server was started with a key
