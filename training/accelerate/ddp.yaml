# A whole copy of the model on each GPU. NOT RUN ON GPUs: DDP is tested with two processes on a CPU.
#
#   accelerate launch --config_file training/accelerate/ddp.yaml -m backtrack_agent train all --config RECIPE
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16
num_machines: 1
num_processes: 8
