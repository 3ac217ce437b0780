import os
import socket
import subprocess
import sys

import torch
import yaml

from backtrack_agent.train.stages import train_part
from tests.train.test_training import weights


def test_two_processes_reach_the_weights_of_one(recipe, tmp_path):
    options = {"updates": 2, "batch": 4, "calibration_packs": 3, "rewards": {"max_updates": 1, "batch_size": 2}}
    one, two = recipe(out="one", **options), recipe(out="two", **options)
    (tmp_path / "two.yaml").write_text(yaml.safe_dump(two.model_dump(mode="json")), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    # What `accelerate launch` and torchrun give each process.
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
    shared |= {"ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1"}
    command = [
        sys.executable,
        "-m",
        "backtrack_agent",
        "train",
        "all",
        "--config",
        str(tmp_path / "two.yaml"),
        "--json",
    ]
    processes = [
        subprocess.Popen(command, env=os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank}, stdout=subprocess.PIPE)
        for rank in "01"
    ]
    try:
        train_part("all", one)
        printed = [process.communicate(timeout=300)[0] for process in processes]
    finally:
        for process in processes:
            process.kill()
    assert [process.returncode for process in processes] == [0, 0]
    assert [b'"stages"' in output for output in printed] == [True, False]
    torch.testing.assert_close(weights(two, "judger"), weights(one, "judger"), rtol=0, atol=1e-3)
