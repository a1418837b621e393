#!/usr/bin/env python3
"""Records how whole runs end on the lab's Ray: fractional GPUs, several groups, fallbacks, Serve, and nodes that end.

    .ci/lab/sealed python .ci/lab/record/record_runs.py SEED FOLDER CLUSTERS

A run is made once, so its answer is one of those that Ray can give: Berth has to agree, or say that it is not certain. Each
cluster gives up to three. The first starts from the head alone, and the others from a snapshot: work ends, and its nodes have been
idle for long when new work comes; then a node is lost. It appends to FOLDER/runs-RELEASE.jsonl and, for lost nodes,
FOLDER/losses-RELEASE.jsonl, and skips the clusters that are there. CLUSTERS is a count, or the ids of first runs, with commas.
"""

import collections
import gc
import json
import os
import random
import signal
import sys
from pathlib import Path

os.environ.update(RAY_enable_autoscaler_v2="1", RAY_AUTH_MODE="disabled", RAY_SERVE_CONTROL_LOOP_INTERVAL_S="0.2")

import forked_workers
import ray
import ray.serve._private.controller  # imported once here, and not by each worker
import ray.serve._private.replica

from record_sequences import need, node_types, selector
from stepped_cluster import GIVE_UP_S, HEAD, IDLE_TIMEOUT_S, SteppedCluster, in_own_process_group

RELEASE = tuple(map(int, ray.__version__.split(".")[:2]))
LOST = {"lost": "yes"}


def fractional_need(rng, kind):
    if "GPU" in kind["resources"] and rng.random() < 0.6:
        return {"CPU": rng.choice([1, 1, 2]), "GPU": rng.choice([0.25, 0.3, 0.5, 0.6, 0.75])}
    return need(rng, kind)


def actor_options(rng, types):
    near = rng.choice(types)
    wants = fractional_need(rng, near)
    options = {"num_cpus": wants["CPU"], "label_selector": selector(rng, near)} | ({"num_gpus": wants["GPU"]} if "GPU" in wants else {})
    if rng.random() < 0.35:
        options["fallback_strategy"] = [{"label_selector": selector(rng, rng.choice(types))} for _ in range(rng.choice([1, 1, 2]))]
    return options


def group(rng, types):
    count = rng.choice([2, 2, 3, 4])
    if rng.random() < 0.6:
        near = rng.choice(types)
        bundles, selectors = [fractional_need(rng, near)] * count, [selector(rng, near)] * count
    else:
        nears = rng.choices(types, k=count)
        bundles, selectors = [fractional_need(rng, each) for each in nears], [selector(rng, each) for each in nears]
    strategy = rng.choices(["PACK", "SPREAD", "STRICT_SPREAD", "STRICT_PACK"], [4, 2, 2, 1])[0]
    by_topology = RELEASE >= (2, 57) and rng.random() < 0.25
    return {"bundles": bundles, "bundle_label_selector": selectors} | (
        {"topology_strategy": {"ray.io/node-id": strategy, "zone": "STRICT_PACK"}} if by_topology else {"strategy": strategy})


def deployment(rng, types):
    options = {"num_replicas": rng.choice([1, 2, 3, 4]), "ray_actor_options": actor_options(rng, types)}
    if RELEASE >= (2, 55) and rng.random() < 0.35:
        # A gang's group does not inherit its actors' selector, and an actor that it strands never comes to rest.
        actor = options["ray_actor_options"]
        bundle, wanted = {"CPU": actor["num_cpus"]} | ({"GPU": actor["num_gpus"]} if "num_gpus" in actor else {}), actor.pop("label_selector")
        actor.pop("fallback_strategy", None)
        return options | {"num_replicas": rng.choice([2, 4]), "placement_group_bundles": [bundle], "placement_group_bundle_label_selector": [wanted],
                          "gang_scheduling_config": {"gang_size": 2, "gang_placement_strategy": rng.choice(["PACK", "SPREAD"])}}
    return options | ({"max_replicas_per_node": rng.choice([1, 2])} if rng.random() < 0.3 else {})


def workload(rng, name, types):
    kind = rng.choices(["actor", "placement_group", "serve_deployment"], [4, 5, 2])[0]
    if kind == "actor":
        return {"name": name, "kind": kind, "count": rng.choice([1, 2, 3, 4])} | actor_options(rng, types)
    return {"name": name, "kind": kind} | (group if kind == "placement_group" else deployment)(rng, types)


def scenario(rng):
    types = node_types(rng)
    most = sum(each["max_workers"] for each in types.values())
    return {"version": 1, "settings": {"arrival": rng.choice(["in_turn", "in_turn", "together"])},
            "cluster": {"ray_version": ray.__version__, "autoscaler": "v2", "max_workers": rng.choice([most, most, max(3, most - 2)]),
                        "node_types": types, "nodes": [{"id": HEAD, "head": True, "resources": {"CPU": rng.choice([0, 0, 2])}}]},
            "workloads": [workload(rng, f"w{n}", list(types.values())) for n in range(rng.choice([2, 3, 3, 4]))]}


def outcome(lab, reading, nodes_before):
    def by_type(instances):
        return dict(sorted(collections.Counter(lab.type_of[each] for each in instances).items()))
    return {"launch": by_type(lab.type_of.keys() - nodes_before), "ended": by_type((lab.type_of.keys() & lab.long_idle) - lab.raylets.keys()),
            "running": {each["name"]: sum(host is not None for host in reading.hosts_of(each)) for each in lab.workloads}}


def snapshot(lab, reading, start, lost=None):
    """The cluster as it is now, as a scenario."""
    names = {instance: HEAD if instance == HEAD else f"n{number}" for number, instance in enumerate(lab.raylets)}
    nodes = []
    for node in sorted(reading.nodes.values(), key=lambda each: list(names).index(each.instance_id)):
        instance = node.instance_id
        entry = start["cluster"]["nodes"][0] if instance == HEAD else {"id": names[instance], "type": lab.type_of[instance]}
        free = {name: round(node.available_resources.get(name, 0), 4) for name in ("CPU", "GPU")
                if node.available_resources.get(name, 0) < node.total_resources.get(name, 0)}
        nodes.append(entry | ({"available": free} if free else {})
                     | ({"idle_s": 2 * IDLE_TIMEOUT_S} if instance in lab.long_idle and not free else {})
                     | ({"labels": lab.types[lab.type_of[instance]]["labels"] | LOST} if instance == lost else {}))
    workloads = [each | {"running_on": [host and names[reading.nodes[host].instance_id] for host in reading.hosts_of(each)]}
                 for each in lab.workloads]
    return start | {"cluster": start["cluster"] | {"nodes": nodes, "idle_timeout_s": IDLE_TIMEOUT_S}, "workloads": workloads}


def run(name, folder):
    """Yields the corpus, the id, the scenario and the outcome of each part of a run."""
    rng = random.Random(name)
    start = scenario(rng)
    lab = SteppedCluster(start["cluster"], folder)
    lab.settle()
    for each in start["workloads"]:
        lab.submit(each)
        if start["settings"]["arrival"] == "in_turn":
            lab.settle()
        else:
            lab.rest()  # keeps the order of arrival
    reading = lab.settle()
    yield "runs", name, start, outcome(lab, reading, {HEAD})

    finishing = [each for each in lab.workloads if each["kind"] != "serve_deployment" and any(reading.hosts_of(each))]
    if finishing:
        lab.remove(rng.choice(finishing))
        reading = lab.rest()
        lab.long_idle = {node.instance_id for node in reading.nodes.values()
                         if node.available_resources.get("CPU") == node.total_resources.get("CPU")} - {HEAD}
    before, state, newcomer = set(lab.type_of), snapshot(lab, reading, start), workload(rng, "w9", list(lab.types.values()))
    lab.submit(newcomer)
    reading = lab.settle()
    yield ("runs", f"{name}-idle", state | {"settings": {"arrival": "together"}, "workloads": [*state["workloads"], newcomer]},
           outcome(lab, reading, before))

    if busy := {reading.nodes[host].instance_id for each in lab.workloads for host in reading.hosts_of(each) if host} - {HEAD}:
        lab.long_idle, lost = set(), rng.choice(sorted(busy, key=lab.type_of.get))
        before, state = set(lab.type_of), snapshot(lab, reading, start, lost)
        lab.lose(lost)
        yield "losses", f"{name}-loss", state, outcome(lab, lab.settle(), before)


def record(name, corpora):
    forked_workers.start(os.environ["RAY_TMPDIR"])
    signal.alarm(GIVE_UP_S + 10)  # for a call of Ray's that never returns
    for corpus, case, given, expect in run(name, os.environ["RAY_TMPDIR"]):
        with corpora[corpus].open("a") as file:
            print(json.dumps({"id": case, "input": given, "expect": expect}), file=file)


def main():
    if len(sys.argv) != 4 or "BERTH_LAB" not in os.environ:
        sys.exit(__doc__)
    seed, folder, runs = sys.argv[1:]
    corpora = {corpus: Path(folder, f"{corpus}-{RELEASE[0]}.{RELEASE[1]}.jsonl") for corpus in ("runs", "losses")}
    done = corpora["runs"].read_text() if corpora["runs"].exists() else ""
    gc.freeze()  # so that the forked processes share their memory
    for name in [f"run-{seed}-{number}" for number in range(int(runs))] if runs.isdigit() else runs.split(","):
        if not runs.isdigit() or f'"{name}"' not in done:
            in_own_process_group(name, lambda: record(name, corpora))


if __name__ == "__main__":
    main()
