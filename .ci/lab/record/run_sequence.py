#!/usr/bin/env python3
"""Submits a scenario's workloads to real Ray with its real v2 autoscaler, as its `settings.arrival` says.

    .ci/lab/sealed python .ci/lab/record/run_sequence.py SCENARIO.json

Prints one JSON line: the hosts that were launched, and how many units of each workload run. The
scenario has node types and no nodes but the head. The autoscaler is stepped from here, so that
"settled" is known; its nodes are real raylets.
"""

import collections
import json
import logging
import os
import sys
import time

HEAD_ID = "f" * 51 + "00000"
os.environ.update(RAY_enable_autoscaler_v2="1", RAY_FAKE_CLUSTER="1", RAY_CLOUD_INSTANCE_ID=HEAD_ID,
                  RAY_OVERRIDE_NODE_ID_FOR_TESTING=HEAD_ID, RAY_NODE_TYPE_NAME="ray.head.default")

import ray
from ray._raylet import GcsClient
from ray.autoscaler.sdk import request_resources
from ray.autoscaler.v2.autoscaler import Autoscaler
from ray.autoscaler.v2.instance_manager.config import FileConfigReader
from ray.cluster_utils import Cluster
from ray.util import placement_group, placement_group_table

from record_core import QUICK  # importing it also replaces each raylet's two agents with idle processes

STORE, QUIET_S = 80_000_000, 2.0


def provider(*args):
    from ray.autoscaler._private.fake_multi_node.node_provider import FakeMultiNodeProvider

    class Provider(FakeMultiNodeProvider):
        def _create_node_with_resources_and_labels(self, config, tags, count, resources, labels):
            super()._create_node_with_resources_and_labels(config, tags, count, {**resources, "object_store_memory": STORE}, labels)
    return Provider(*args)


def start_autoscaler(cluster, head):
    types = {name: {"node_config": {}, "min_workers": 0, "labels": {}} | kind for name, kind in cluster["node_types"].items()}
    types["ray.head.default"] = {"node_config": {}, "resources": head["resources"], "max_workers": 0}
    path = os.environ["HOME"] + "/autoscaler.json"
    with open(path, "w") as file:
        json.dump(dict(cluster_name="lab", head_node_type="ray.head.default", available_node_types=types,
                       max_workers=cluster["max_workers"], idle_timeout_minutes=1000, upscaling_speed=1000, file_mounts={},
                       cluster_synced_files=[], setup_commands=[], head_setup_commands=[], worker_setup_commands=[],
                       provider=dict(type="external", module="__main__.provider", launch_multiple=True,
                                     disable_node_updaters=True, disable_launch_config_check=True)), file)
    return Autoscaler("lab", FileConfigReader(path, skip_content_hash=True), GcsClient("127.0.0.1:6379"))


@ray.remote
class Holder:
    def ready(self):
        return True


def submit(workload):
    """Submits it, and returns a function that counts its running units."""
    if workload["kind"] == "request_resources":
        request_resources(bundles=workload["bundles"], bundle_label_selectors=workload.get("bundle_label_selectors"))
        return None
    if workload["kind"] == "placement_group":
        group = placement_group(workload["bundles"], workload["strategy"], bundle_label_selector=workload.get("bundle_label_selector"))
        return lambda: len(workload["bundles"]) * (placement_group_table(group)["state"] == "CREATED")
    keys = ("num_cpus", "num_gpus", "label_selector", "fallback_strategy", "scheduling_strategy")
    actors = [Holder.options(**{key: workload[key] for key in keys if key in workload}).remote() for _ in range(workload["count"])]
    calls = [actor.ready.remote() for actor in actors]

    def count(keep=actors):
        done = ray.wait(calls, num_returns=len(calls), timeout=0)[0]
        ray.get(done)
        return len(done)
    return count


def cpus_of(workload, running):
    if workload["kind"] == "actor":
        return running * workload["num_cpus"]
    return sum(bundle.get("CPU", 0) for bundle in workload["bundles"]) if running else 0


def main():
    scenario = json.load(open(sys.argv[1]))
    head = scenario["cluster"]["nodes"][0]
    cluster = Cluster(shutdown_at_exit=False)
    cluster.add_node(num_cpus=head["resources"].get("CPU", 0), object_store_memory=STORE, gcs_server_port=6379, include_dashboard=False,
                     no_monitor=True, include_log_monitor=False, _system_config=QUICK | {"enable_autoscaler_v2": True})
    ray.init(address=cluster.address, log_to_driver=False, logging_level=logging.ERROR)
    logging.disable(logging.WARNING)
    autoscaler, counters = start_autoscaler(scenario["cluster"], head), {}

    def state():
        instances = autoscaler._instance_manager._instance_storage.get_instances()[0].values()
        hosts = collections.Counter(each.instance_type for each in instances if each.instance_type != "ray.head.default")
        running = {name: count() for name, count in counters.items()}
        held = sum(cpus_of(each, running.get(each["name"], 0)) for each in scenario["workloads"])
        # An actor whose process still starts holds CPUs that no running unit accounts for.
        used = ray.cluster_resources().get("CPU", 0) - ray.available_resources().get("CPU", 0)
        calm = sum(node["Alive"] for node in ray.nodes()) == 1 + hosts.total() and abs(used - held) < 1e-3
        return {"launch": dict(sorted(hosts.items())), "running": running}, calm

    def settle():
        last, since, rounds, deadline = None, 0.0, 0, time.monotonic() + 120
        while time.monotonic() < deadline:
            time.sleep(0.3)
            assert autoscaler.update_autoscaling_state() is not None, "the autoscaler failed"
            now, calm = state()
            rounds += 1
            if now != last or not calm:
                last, since, rounds = now, time.monotonic(), 0
            elif rounds >= 5 and time.monotonic() - since > QUIET_S:
                return now
        sys.exit(f"did not settle: {last}")

    result, in_turn = settle(), scenario.get("settings", {}).get("arrival", "in_turn") == "in_turn"
    for workload in scenario["workloads"]:
        if count := submit(workload):
            counters[workload["name"]] = count
        time.sleep(0.7)  # the whole workload is pending before the autoscaler's next round
        if in_turn:
            result = settle()
    print(json.dumps(result if in_turn else settle()), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
