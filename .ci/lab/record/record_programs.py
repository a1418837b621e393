#!/usr/bin/env python3
"""Records what programs that use Data's selectors and elastic Train get from the lab's Ray, which must be 2.55 or later.

    .ci/lab/sealed python .ci/lab/record/record_programs.py OUT.jsonl [CASE...]

Each program runs on one node. Its answer is whether Ray has placed its pool's actor or its workers, or reports that it cannot.
"""

import logging
import os
import signal
import sys
import threading
import time
from pathlib import Path

os.environ.update(RAY_AUTH_MODE="disabled", RAY_TRAIN_V2_ENABLED="1", RAY_enable_worker_prestart="0", RAY_prestart_worker_first_driver="0",
                  RAY_worker_niceness="0", RAY_enable_autoscaler_v2="1")

import ray
import ray.data
import ray.train.v2.api.data_parallel_trainer  # imported once here, and not for each program
from ray._private import services, state as gcs_state
from ray.autoscaler.sdk import request_resources
from ray.autoscaler.v2.sdk import get_cluster_resource_state
from ray.cluster_utils import Cluster
from ray.core.generated.gcs_pb2 import ActorTableData
from ray.util import placement_group_table

from feature_answers import keep

START_PROCESS = services.start_ray_process
from stepped_cluster import WITHOUT_TOKEN


def with_runtime_env_agent(command, process_type, **options):
    """Train needs that agent. The other one, for metrics, stays an idle process."""
    if process_type == "raylet":
        command = [*command, "--dashboard_agent_command=sh -c 'exec sleep 86400'", "--metrics_agent_port=61001",
                   "--metrics_export_port=61002", "--dashboard_agent_listen_port=61003"]
    return START_PROCESS(command, process_type, **options)


services.start_ray_process = with_runtime_env_agent
NODE = {"id": "head", "head": True, "resources": {"CPU": 4, "GPU": 4}, "labels": {"zone": "a"}}
DATA = """import ray

class Step:
    def __call__(self, batch):
        return batch

{before}
data = ray.data.from_items([1])
{after}
data.map_batches(Step, concurrency=1{step}).materialize()
"""
NOWHERE = 'execution_options.label_selector = {"zone": "nowhere"}'
CONTEXT = "ray.data.DataContext.get_current()."
TRAIN = """import ray
from ray.train import ScalingConfig
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

@ray.remote(num_gpus={held})
class Other:
    def ready(self):
        return True

def loop():
    pass

other = Other.remote()
ray.get(other.ready.remote())
DataParallelTrainer(loop, scaling_config=ScalingConfig(num_workers={workers}, use_gpu=True)).fit()
"""
ASKS = "train-asks-the-autoscaler"
PROGRAMS = {
    "data-selector-of-the-context": DATA.format(before=CONTEXT + NOWHERE, after="", step=""),
    "data-selector-of-the-step-wins": DATA.format(before=CONTEXT + NOWHERE, after="", step=', label_selector={"zone": "a"}'),
    "data-selector-set-too-late": DATA.format(before="", after=CONTEXT + NOWHERE, step=""),
    "data-selector-of-the-dataset": DATA.format(before="", after="data.context." + NOWHERE, step=""),
    ASKS: TRAIN.format(held=2, workers=3),
    "elastic-takes-what-there-is": TRAIN.format(held=0, workers=(1, 8)),
    "elastic-beside-an-actor": TRAIN.format(held=2, workers=(1, 8)),
}


def actors():
    return map(ActorTableData.FromString, gcs_state.state._connect_and_get_accessor().get_actor_table(None, None))


def waiting():
    return get_cluster_resource_state(ray._private.worker.global_worker.gcs_client).pending_resource_requests


def requested():
    state = get_cluster_resource_state(ray._private.worker.global_worker.gcs_client)
    count = sum(each.count for floor in state.cluster_resource_constraints for each in floor.resource_requests)
    return {"requested": count} if count else None


def verdict():
    for row in placement_group_table().values():
        if row["state"] == "CREATED":
            return {"runs": True, "train_workers": len(row["bundles"])}
        if row["state"] == "PENDING" and row["stats"]["scheduling_attempt"] >= 4:
            return {"runs": False, "train_workers": 0}
    if any(actor.state == actor.ALIVE and "Step" in actor.class_name for actor in actors()):
        return {"runs": True}
    return {"runs": False} if "nowhere" in str(waiting()) else None


def record(name, out):
    ray.init(address="127.0.0.1:6379", log_to_driver=False, logging_level=logging.ERROR)
    logging.disable(logging.ERROR)
    while (ray.available_resources().get("GPU") != 4 or any(row["state"] != "REMOVED" for row in placement_group_table().values())
           or waiting() or any("Step" in actor.class_name and actor.state != actor.DEAD for actor in actors())):
        time.sleep(0.3)  # the program before this one is still ending
    for actor in ray.util.list_named_actors(all_namespaces=True):
        if "Coordinator" in actor["name"]:  # it would keep the earlier program's share for three minutes
            ray.kill(ray.get_actor(**actor))
    request_resources(bundles=[])
    while requested():
        time.sleep(0.3)
    program = threading.Thread(target=exec, args=(PROGRAMS[name], {"__name__": "__main__"}), daemon=True)
    program.start()
    while not (answer := requested() if name == ASKS else verdict()):
        if not program.is_alive():
            sys.exit(f"{name} ended before Ray decided")
        time.sleep(0.3)
    keep(out, {"id": name, "input": {"version": 1, "cluster": {"autoscaler": "none", "nodes": [NODE]}}, "program": PROGRAMS[name]}, answer)


def main():
    if len(sys.argv) < 2 or "BERTH_LAB" not in os.environ:
        sys.exit(__doc__)
    started, tell = os.pipe()
    if os.fork() == 0:  # the programs' processes are forked too, so this one must have no connection
        Cluster(shutdown_at_exit=False, **WITHOUT_TOKEN).add_node(
            num_cpus=4, num_gpus=4, labels=NODE["labels"], gcs_server_port=6379, include_dashboard=False, no_monitor=True,
            include_log_monitor=False, object_store_memory=200_000_000)
        os.write(tell, b".")
        signal.pause()
    os.close(tell)
    if not os.read(started, 1):
        sys.exit("Ray did not start")
    for name in sys.argv[2:] or PROGRAMS:
        if (child := os.fork()) == 0:
            try:
                signal.alarm(120)  # a program that Ray does not decide gives no answer
                record(name, Path(sys.argv[1]))
                ray.shutdown()
            except BaseException as failure:
                print(f"{name} gave no answer: {failure!r}", file=sys.stderr, flush=True)
            os._exit(0)
        os.waitpid(child, 0)


if __name__ == "__main__":
    main()
