#!/usr/bin/env python3
"""Records what the lab's Ray does with slices, subslices, topologies and Serve's gangs.

    .ci/lab/sealed python .ci/lab/record/record_features.py OUT.jsonl [tpus] [racks]

Each case is one workload on an idle cluster. Its answer is that Ray refuses it, or how many of its units run and, where chance
has no part, on which nodes. OUT keeps each case's answer by release. `record_programs.py` adds those that need whole libraries.
"""

import json
import logging
import os
import sys
import time
from pathlib import Path
from unittest import mock

os.environ["RAY_AUTH_MODE"] = "disabled"

import forked_workers
import ray
import ray.serve._private.controller  # imported once here, and not by each worker
import ray.serve._private.replica
from ray._private import state as gcs_state
from ray._private.accelerators import tpu as tpu_rules
from ray.cluster_utils import Cluster
from ray.experimental.internal_kv import _internal_kv_put
from ray.util import placement_group, placement_group_table, remove_placement_group, tpu
from ray.util.placement_group import PlacementGroup

from feature_answers import keep
from record_core import until
from stepped_cluster import SETTINGS, STORE, WITHOUT_TOKEN, in_own_process_group

ACCELERATOR, DOMAIN, NODE = "ray.io/accelerator-type", "ray.io/gpu-domain", "ray.io/node-id"


def slice_hosts(name, version, topology, pod_type, hosts):
    return [{"id": f"{name}-{host}", "resources": {"CPU": 4, "TPU": 4} | ({} if host else {f"TPU-{pod_type}-head": 1}),
             "labels": {ACCELERATOR: f"TPU-{version.upper()}", "ray.io/tpu-slice-name": name, "ray.io/tpu-worker-id": str(host),
                        "ray.io/tpu-topology": topology, "ray.io/tpu-pod-type": pod_type}} for host in range(hosts)]


def rack_host(name, rack):
    return {"id": name, "resources": {"CPU": 2, "GPU": 2}, "labels": {ACCELERATOR: "GB200"} | ({DOMAIN: rack} if rack else {})}


HEAD = {"id": "head", "head": True, "resources": {"CPU": 0}, "labels": {}}
TPUS = [HEAD, *slice_hosts("big", "v6e", "4x4", "v6e-16", 4)]
RACKS = [HEAD, rack_host("a1", "a"), rack_host("b1", "b"), rack_host("b2", "b"), rack_host("loose", None)]
GB200 = {ACCELERATOR: "GB200"}


def gpus(count, selector=None, **options):
    return {"kind": "placement_group", "bundles": [{"GPU": 2}] * count} | (
        {"bundle_label_selector": [selector] * count} if selector else {}) | options


def whole(version, topology, **options):
    return {"kind": "tpu_slice", "accelerator_version": version, "topology": topology} | options


def part(topology, **options):
    return {"kind": "tpu_subslice", "accelerator_version": "v6e", "subslice_topology": topology} | options


def gang(replicas, size, **options):
    return {"kind": "serve_deployment", "num_replicas": replicas, "ray_actor_options": {"num_cpus": 1, "num_gpus": 2},
            "gang_scheduling_config": {"gang_size": size}} | options


# A name that ends with "-on" also keeps the nodes.
CASES = {
    "tpus": (TPUS, {
        "slice-on": whole("v6e", "4x4"),
        "slice-by-accelerator-type": whole("TPU-V6E", "4x4", resources_per_bundle={"TPU": 4}),
        "slice-of-single-chips": whole("v6e", "4x4", resources_per_bundle={"TPU": 1}),
        "slice-in-bundles-of-two-hosts": whole("v6e", "4x4", resources_per_bundle={"TPU": 8}),
        "slice-with-chips-per-vm": whole("v6e", "4x4", chips_per_vm=4),
        "slice-with-too-few-chips-per-vm": whole("v6e", "4x4", chips_per_vm=2),
        "slice-with-a-group-each": whole("v6e", "4x4", pg_per_slice=True),
        "slice-with-two-devices-a-chip": whole("v6e", "4x4", tpu_resource_per_chip=2),
        "single-host-of-another-generation": whole("v4", "2x2x1"),
        "single-hosts-on": whole("v6e", "2x2", num_slices=4),
        "single-host-too-large": whole("v6e", "2x4"),
        "v6e-2x8": whole("v6e", "2x8", resources_per_bundle={"TPU": 4}),
        "v3-2x2": whole("v3", "2x2"),
        "v7x-4x4x12": whole("v7x", "4x4x12"),
        "subslice": part("2x4"),
        "subslice-of-one-host": part("2x2"),
        "subslice-by-index": part("2x4", subslice_index=1),
        "subslice-past-the-last-index": part("2x4", subslice_index=2),
        "subslice-of-single-chips": part("2x4", resources_per_bundle={"TPU": 1}),
        "subslice-of-single-chips-spread-strictly": part("2x4", resources_per_bundle={"TPU": 1}, strategy="STRICT_SPREAD"),
        "subslice-of-three-chips": part("2x4", resources_per_bundle={"TPU": 3}),
        "subslice-as-large-as-the-slice": part("4x4"),
    }),
    "racks": (RACKS, {
        "gb200-across-racks": gpus(3, GB200),
        "gb200-among-others-across-racks": gpus(3, {ACCELERATOR: "in(GB200,H100)"}),
        "gb200-without-a-rack": gpus(1, GB200 | {DOMAIN: "!in(a,b)"}),
        "gb200-on-some-bundles": gpus(2, bundle_label_selector=[GB200, {}]),
        "one-rack-on": gpus(2, topology_strategy={DOMAIN: "STRICT_PACK"}),
        "one-rack-too-small": gpus(3, topology_strategy={DOMAIN: "STRICT_PACK"}),
        "one-rack-spread-on": gpus(2, bundles=[{"GPU": 1}] * 2, topology_strategy={DOMAIN: "STRICT_PACK", NODE: "STRICT_SPREAD"}),
        "one-rack-one-node": gpus(2, topology_strategy={DOMAIN: "STRICT_PACK", NODE: "STRICT_PACK"}),
        "one-rack-but-no-label": gpus(1, {DOMAIN: "!in(a,b)"}, topology_strategy={DOMAIN: "STRICT_PACK"}),
        "empty-topology": gpus(4, topology_strategy={}),
        "racks-spread": gpus(2, topology_strategy={DOMAIN: "SPREAD"}),
        "two-labels": gpus(2, topology_strategy={DOMAIN: "STRICT_PACK", "zone": "STRICT_PACK"}),
        "topology-beside-strategy": gpus(2, strategy="PACK", topology_strategy={DOMAIN: "STRICT_PACK"}),
        "group-with-a-fallback": gpus(1, {DOMAIN: "c"}, fallback_strategy=[{"bundles": [{"GPU": 2}], "bundle_label_selector": [{}]}]),
        "one-gang-of-two-fits": gang(6, 3),
        "gang-too-large": gang(5, 5),
        "gangs-do-not-divide": gang(3, 2),
        "gang-with-bundles-on": gang(2, 2, placement_group_bundles=[{"CPU": 1, "GPU": 2}], placement_group_bundle_label_selector=[{DOMAIN: "b"}]),
        "gang-with-one-selector-for-two-bundles": gang(
            2, 2, ray_actor_options={"num_cpus": 1}, placement_group_bundles=[{"CPU": 1}, {"GPU": 2}],
            placement_group_bundle_label_selector=[{DOMAIN: "b"}]),
        "gang-from-zero": {key: value for key, value in gang(0, 2, autoscaling_config={
            "min_replicas": 0, "initial_replicas": 2, "max_replicas": 2}).items() if key != "num_replicas"},
    }),
}


def start(nodes):
    cluster, names = Cluster(shutdown_at_exit=False, **WITHOUT_TOKEN), {}
    for node in nodes:
        labels, resources = node["labels"], dict(node["resources"])
        if "TPU" in resources:
            os.environ.update(TPU_NAME=labels["ray.io/tpu-slice-name"], TPU_WORKER_ID=labels["ray.io/tpu-worker-id"],
                              TPU_ACCELERATOR_TYPE=labels["ray.io/tpu-pod-type"], TPU_TOPOLOGY=labels["ray.io/tpu-topology"])
        head = {"include_dashboard": False, "no_monitor": True, "include_log_monitor": False, "_system_config": SETTINGS}
        started = cluster.add_node(wait=False, num_cpus=resources.pop("CPU"), num_gpus=resources.pop("GPU", 0), resources=resources,
                                   labels=labels, object_store_memory=STORE, **(head if node.get("head") else {}))
        names[started.node_id] = node["id"]
    ray.init(address=cluster.address, log_to_driver=False, logging_level=logging.ERROR)
    logging.disable(logging.ERROR)
    until("the nodes", lambda: len(gcs_state.available_resources_per_node()) == len(nodes))
    return names


def tell_layout():
    """Ray learns a slice's layout from its chips, and these hosts have none. So it is told that the hosts lie in their order."""
    if hasattr(tpu, "_get_subslice_kv_key"):
        describe = getattr(tpu_rules, "_build_subslice_labels", lambda host, topology: host)
        layout = {str(host): describe(host, "4x4") for host in range(4)}
        _internal_kv_put(tpu._get_subslice_kv_key("big"), json.dumps(layout).encode(), namespace=tpu._TPU_SUBSLICE_KV_NAMESPACE)


class NoSuchSlice(Exception):
    pass


def reserve_if_present(topology, accelerator_type, *arguments, reserve=tpu.reserve_tpu_slice, **options):
    """Ray's own function, but without its wait of 100 s for a slice that the cluster lacks."""
    if f"TPU-{tpu_rules.infer_tpu_pod_type_from_topology(topology, accelerator_type)}-head" not in ray.cluster_resources():
        raise NoSuchSlice
    return reserve(topology, accelerator_type, *arguments, **options)


def submit(workload):
    """Returns how many groups hold the workload's units, and what keeps them alive."""
    options = {key: value for key, value in workload.items() if key != "kind"}
    if workload["kind"] == "placement_group":
        return 1, placement_group(**options)
    if workload["kind"] == "tpu_slice":
        with mock.patch.object(tpu, "reserve_tpu_slice", reserve_if_present):
            return 1, tpu.slice_placement_group(**options)
    if workload["kind"] == "tpu_subslice":
        return 1, tpu.subslice_placement_group(**options)
    from ray import serve
    options["gang_scheduling_config"] = config = serve.config.GangSchedulingConfig(**options["gang_scheduling_config"])
    deployment = serve.deployment(graceful_shutdown_wait_loop_s=0, **options)(type("Replica", (), {}))
    serve.start(proxy_location="Disabled")
    serve.run_many([serve.RunTarget(deployment.bind(), name="app", route_prefix=None)],
                   wait_for_ingress_deployment_creation=False, wait_for_applications_running=False)
    return options.get("num_replicas", 2) // config.gang_size, None


def groups():
    return [row for row in placement_group_table().values() if row["state"] != "REMOVED"]


def decided(count):
    """The groups of the workload's units, once each is created, ruled out, or has failed several tries."""
    from ray import serve
    rows = [row for row in groups() if not any(name.endswith("-head") for name in row["bundles"][0])]
    if len(rows) < count and serve.status().applications["app"].status == "DEPLOY_FAILED":
        return [[]]
    done = all(row["state"] == "CREATED" or row["stats"]["scheduling_state"] == "INFEASIBLE" or row["stats"]["scheduling_attempt"] >= 6
               for row in rows)
    return [rows] if len(rows) == count and done else None


def ask(name, workload, names):
    try:
        count, handle = submit(workload)
    except (ValueError, TypeError, AttributeError):
        return {"refused": True}
    except (NoSuchSlice, RuntimeError):  # the second is how Ray says that no subslice is free
        return {"running": {"w": 0}}
    (rows,) = until("the groups", lambda: decided(count) or time.sleep(0.1))
    hosts = sorted(names[node] for row in rows if row["state"] == "CREATED" for node in row["bundles_to_node_id"].values())
    return {"running": {"w": len(hosts)}} | ({"on": {"w": hosts}} if name.endswith("-on") else {})


def clear(workload, nodes):
    if workload["kind"] == "serve_deployment" and ray.util.list_named_actors(all_namespaces=True):
        ray.serve.delete("app")
    for row in groups():
        remove_placement_group(PlacementGroup(ray.PlacementGroupID.from_hex(row["placement_group_id"])))
    totals = {name: sum(node["resources"].get(name, 0) for node in nodes) for name in ("CPU", "GPU", "TPU", "TPU-v6e-16-head")}
    until("an idle cluster", lambda: all(ray.available_resources().get(name, 0) == total for name, total in totals.items()))


def record(nodes, cases, out):
    forked_workers.start(os.environ["RAY_TMPDIR"])
    names = start(nodes)
    tell_layout()
    for name, workload in cases.items():
        given = {"version": 1, "cluster": {"autoscaler": "none", "nodes": nodes}, "workloads": [{"name": "w"} | workload]}
        keep(out, {"id": name, "input": given}, ask(name, workload, names))
        clear(workload, nodes)


def main():
    if len(sys.argv) < 2 or "BERTH_LAB" not in os.environ:
        sys.exit(__doc__)
    for name in sys.argv[2:] or CASES:
        in_own_process_group(name, lambda: record(*CASES[name], Path(sys.argv[1])))


if __name__ == "__main__":
    main()
