"""Puts work on the cluster at RAY_ADDRESS, prints Ray's own view of each node, and holds the work until its input ends."""

import json
import sys
import time

import ray
from ray._private.state import available_resources_per_node
from ray.util import placement_group
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

ray.init(namespace="load", log_to_driver=False)


@ray.remote
class Holder:
    def ready(self):
        return True


shard = placement_group(
    [{"CPU": 2, "TPU": 4}] * 2, name="shard", bundle_label_selector=[{"ray.io/tpu-slice-name": "tpu-group-0"}] * 2
)
running = [
    Holder.options(name="embed", num_cpus=1, label_selector={"cost_center": "ml_infra"}).remote(),
    Holder.options(name="half", num_cpus=1, num_gpus=0.5, memory=123456789, resources={"local_ssd": 0.25}).remote(),
    Holder.options(num_cpus=1, scheduling_strategy=PlacementGroupSchedulingStrategy(shard)).remote(),
]
stuck = Holder.options(name="stuck", num_cpus=1, label_selector={"zone": "nowhere"}).remote()
ray.get([each.ready.remote() for each in running])
time.sleep(2)
free = available_resources_per_node()
nodes = {node["NodeID"]: {"labels": node["Labels"], "free": free[node["NodeID"]]} for node in ray.nodes() if node["Alive"]}
print("NODES", json.dumps(nodes), flush=True)
sys.stdin.read()
