# Berth reads this program and never runs it.
# Change a number, and watch the result above each call.
import os

import ray

WORKERS = int(os.environ.get("WORKERS", "2"))
H100 = {"ray.io/accelerator-type": "H100"}


@ray.remote(num_gpus=1, label_selector=H100)
class Embedder:
    def embed(self, batch):
        return batch


@ray.remote(label_selector={"pool": "cpu"})
def load(shard):
    return shard


pool = [Embedder.remote() for _ in range(WORKERS)]
shards = [load.remote(shard) for shard in range(8)]
