"""Records what the dashboard of a busy cluster of two nodes answers to a snapshot's requests: record_dashboard.py OUT.json

Run under .ci/lab/sealed; .ci/new-release does. RecordedDashboardsTest knows the work that is started here.
"""

import inspect
import json
import logging
import os
import socket
import sys
import time
import urllib.parse
import urllib.request
from pathlib import Path

os.environ.update(RAY_enable_autoscaler_v2="1", RAY_AUTH_MODE="disabled", AUTOSCALER_UPDATE_INTERVAL_S="1",
                  RAY_raylet_start_wait_time_s="300", RAY_health_check_failure_threshold="60")

import ray
from ray import serve
from ray.autoscaler.sdk import request_resources
from ray.cluster_utils import Cluster
from ray.util import placement_group

DASHBOARD, STORE = "http://127.0.0.1:8265", 80_000_000
SUMMARY, STATUS = "/nodes?view=summary&nocache=1", "/api/cluster_status?format=1"
SERVE = "/api/serve/applications/"


def state_list(name, *filters):
    pairs = [pair for each in filters for pair in zip(("filter_keys", "filter_predicates", "filter_values"), each.split())]
    return f"/api/v0/{name}?" + urllib.parse.urlencode([("detail", 1), ("limit", 10000), *pairs])


TASKS = state_list("tasks", "type = NORMAL_TASK", "state != FINISHED", "state != FAILED")
ROUTES = ["/api/version", state_list("nodes"), SUMMARY, STATUS, "/api/cluster_status", state_list("placement_groups", "state != REMOVED"),
          *(state_list("actors", f"state = {state}") for state in ("PENDING_CREATION", "RESTARTING", "ALIVE")), TASKS, SERVE, "/api/jobs/"]


@ray.remote
class Holder:
    def ready(self):
        return True


@ray.remote
def queued():
    pass


@serve.deployment(ray_actor_options={"num_cpus": 0.5})
class Model:
    pass


def start_work():
    """Starts the work, and returns what must be held for it to last."""
    nowhere = {"label_selector": {"zone": "nowhere"}}
    fallbacks = {"fallback_strategy": [{"label_selector": {"zone": "in(x,y)", "tier": "!gold"}}, {"label_selector": {"zone": "z"}}]}
    try:
        Holder.options(**fallbacks)
    except ValueError:
        fallbacks = {}
    shard = placement_group([{"CPU": 1}] * 2, name="shard", bundle_label_selector=[{"zone": "a"}] * 2)
    half = Holder.options(name="half", num_cpus=1, num_gpus=0.5, label_selector={"cost_center": "ml_infra"}).remote()
    ray.get([shard.ready(), half.ready.remote()], timeout=300)
    held = [shard, half, Holder.options(name="stuck", num_cpus=1, **nowhere, **fallbacks).remote(),
            queued.options(num_cpus=2, **nowhere, **fallbacks).remote(),
            placement_group([{"CPU": 3}] * 3, "STRICT_SPREAD", name="waiting")]
    if "topology_strategy" in inspect.signature(placement_group).parameters:
        held.append(placement_group([{"CPU": 5}] * 2, name="racked", topology_strategy={"ray.io/node-id": "SPREAD", "rack": "STRICT_PACK"}))
    request_resources(bundles=[{"GPU": 1}] * 2)
    serve.start(proxy_location="Disabled")
    serve.run(Model.bind(), name="app", route_prefix=None)
    return held


def get(route):
    with urllib.request.urlopen(DASHBOARD + route, timeout=120) as response:
        return json.load(response)


def is_complete(responses):
    """Whether the parts that Ray reports with a delay have arrived."""
    nodes, status = responses[SUMMARY]["data"], responses[STATUS]["data"]["clusterStatus"]
    return (sum("hostname" in node for node in nodes["summary"]) == 2
            and any("3.5/8.0 CPU" in usage or "1.5/8.0 CPU" in usage for usage in nodes["nodeLogicalResources"].values())
            and "STRICT_SPREAD" in status and "'GPU': 1" in status
            and any(row["state"] == "PENDING_NODE_ASSIGNMENT" for row in responses[TASKS]["data"]["result"]["result"]))


def without_this_machine(responses):
    """The responses as text, less the machine's name, paths and load."""
    nodes = responses[SUMMARY]["data"]
    nodes["summary"] = [{"hostname": "lab", "raylet": {"nodeId": node["raylet"]["nodeId"]}} for node in nodes["summary"]]
    text = json.dumps(responses).replace(sys.argv[1], "out.json")
    for path in (os.environ["BERTH_LAB"], os.environ["HOME"], str(Path(__file__).resolve().parents[3])):
        text = text.replace(path, "/lab")
    return text.replace(f'"{socket.gethostname()}"', '"lab"')


def agent_ports(first):
    """Without given ports, a raylet waits only seconds for its agents to report theirs."""
    names = ["metrics_agent_port", "metrics_export_port", "dashboard_agent_listen_port", "runtime_env_agent_port"]
    return {name: first + number for number, name in enumerate(names)}


def main(out):
    if os.environ.get("RAY_USAGE_STATS_ENABLED") != "0":
        sys.exit("run this inside .ci/lab/sealed")
    without_token = {"enable_token_auth": False} if "enable_token_auth" in inspect.signature(Cluster).parameters else {}
    cluster = Cluster(shutdown_at_exit=False, **without_token)
    cluster.add_node(wait=False, num_cpus=0, object_store_memory=STORE, include_dashboard=True, dashboard_host="127.0.0.1", dashboard_port=8265,
                     _system_config={"worker_niceness": 0, "enable_worker_prestart": False, "prestart_worker_first_driver": False}, **agent_ports(61000))
    cluster.add_node(wait=False, num_cpus=8, num_gpus=1, object_store_memory=STORE, labels={"zone": "a", "cost_center": "ml_infra"}, **agent_ports(61010))
    cluster.wait_for_nodes(timeout=300)
    ray.init(address=cluster.address, log_to_driver=False, logging_level=logging.ERROR)
    held = start_work()  # noqa: F841
    deadline = time.monotonic() + 180
    while not is_complete(responses := {route: get(route) for route in ROUTES}):
        if time.monotonic() > deadline:
            sys.exit(f"the dashboard did not report all the work: {responses[STATUS]} {responses[SUMMARY]['data']['nodeLogicalResources']}")
        time.sleep(2)
    Path(out).write_text(without_this_machine(responses))
    os._exit(0)  # sealed ends what is left


if __name__ == "__main__":
    main(sys.argv[1])
