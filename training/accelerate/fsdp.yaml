# The language model sharded over the GPUs. NOT RUN ON GPUs.
#
#   accelerate launch --config_file training/accelerate/fsdp.yaml -m backtrack_agent train all --config RECIPE
compute_environment: LOCAL_MACHINE
distributed_type: FSDP
mixed_precision: bf16
num_machines: 1
num_processes: 8
fsdp_config:
  fsdp_version: 2
  fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP
  fsdp_reshard_after_forward: true
  # Every process reads the weights itself, since each keeps a whole vision tower.
  fsdp_cpu_ram_efficient_loading: false
