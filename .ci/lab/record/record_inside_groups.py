#!/usr/bin/env python3
"""Records how many actors real Ray runs inside a placement group, on one node.

    .ci/lab/sealed python .ci/lab/record/record_inside_groups.py SEED OUT.jsonl CASES

Actors that fit no bundle at all are left out: Ray's API refuses them. An actor without an index takes any one bundle
that fits, differently from run to run, so a case is kept only if that choice cannot matter. Run it on a quiet machine:
an actor that starts slowly looks like one that waits, and such a case is reported and dropped.
"""

import json
import logging
import os
import random
import sys
import time

import ray
from ray.util import placement_group, remove_placement_group
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

NODE, QUIET_S = {"CPU": 16, "GPU": 4}, 4


@ray.remote
class Holder:
    def ready(self):
        return True


def workloads(rng):
    bundles = [{"CPU": rng.choice([1, 2, 3, 4])} | ({"GPU": 1} if rng.random() < 0.4 else {}) for _ in range(rng.choice([1, 2, 2, 3]))]
    found = [{"name": "group", "kind": "placement_group", "bundles": bundles}]
    for number in range(rng.choice([2, 3])):
        index = rng.randrange(len(bundles))
        wants = {"num_cpus": rng.randint(1, bundles[index]["CPU"])} | ({"num_gpus": rng.choice([0.5, 1])} if "GPU" in bundles[index] and rng.random() < 0.6 else {})
        strategy = {"placement_group": "group"} | ({"bundle_index": index} if rng.random() < 0.5 else {})
        found.append({"name": f"w{number}", "kind": "actor", "count": rng.choice([1, 1, 2]), **wants, "scheduling_strategy": strategy})
    return found


def outcomes(found):
    """The workloads' counts under every choice of bundle."""
    states = {(tuple((each["CPU"], each.get("GPU", 0)) for each in found[0]["bundles"]), ())}
    for each in found[1:]:
        cpus, gpus, index = each["num_cpus"], each.get("num_gpus", 0), each["scheduling_strategy"].get("bundle_index")
        for _ in range(each["count"]):
            states = {after for free, ran in states for after in
                      [(free[:n] + ((cpu - cpus, gpu - gpus),) + free[n + 1:], ran + (each["name"],))
                       for n, (cpu, gpu) in enumerate(free) if index in (None, n) and cpu >= cpus and gpu >= gpus] or [(free, ran)]}
    return {tuple(ran.count(each["name"]) for each in found[1:]) for _, ran in states}


def running(found):
    group, actors, calls = placement_group(found[0]["bundles"]), [], {}
    assert group.wait(30)
    for each in found[1:]:
        strategy = PlacementGroupSchedulingStrategy(group, each["scheduling_strategy"].get("bundle_index", -1))
        mine = [Holder.options(num_cpus=each["num_cpus"], num_gpus=each.get("num_gpus"), scheduling_strategy=strategy).remote() for _ in range(each["count"])]
        actors, calls[each["name"]] = actors + mine, [actor.ready.remote() for actor in mine]
        time.sleep(1.2)
    last, since = None, time.monotonic()
    while time.monotonic() - since < QUIET_S:
        done = {name: len(ray.get(ray.wait(refs, num_returns=len(refs), timeout=0.1)[0])) for name, refs in calls.items()}
        if done != last:
            last, since = done, time.monotonic()
    remove_placement_group(group)
    return {"group": len(found[0]["bundles"])} | last


def main():
    seed, out, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
    ray.init(num_cpus=NODE["CPU"], num_gpus=NODE["GPU"], include_dashboard=False, object_store_memory=80_000_000, log_to_driver=False,
             logging_level=logging.ERROR, _system_config={"enable_worker_prestart": False, "prestart_worker_first_driver": False})
    with open(out, "w") as file:
        for number in range(count):
            found = workloads(random.Random(f"{seed}-{number}"))
            case = {"version": 1, "cluster": {"autoscaler": "none", "nodes": [{"id": "a", "head": True, "resources": NODE}]}, "workloads": found}
            if len(outcomes(found)) == 1:
                counts = running(found)
                kept = tuple(counts.values())[1:] in outcomes(found)
                print(json.dumps({"id": f"inside-{seed}-{number}", "input": case, "expect": {"running": counts}}), file=file if kept else sys.stderr, flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
