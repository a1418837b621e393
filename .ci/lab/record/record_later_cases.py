"""Proposes cases that Ray 2.54 cannot answer, or answers by chance: record_later_cases.py SEED FOLDER

Run under .ci/lab/sealed. The cases have no answers: .ci/new-release asks each release for them.
"""

import copy
import json
import random
import sys
from pathlib import Path

import record_autoscaler
import record_kuberay

TPUS = [("tpu7x", "2x2x1"), ("tpu7x", "2x2x4"), ("tpu-v5-lite-device", "2x2"), ("tpu-v5-lite-podslice", "2x4"),
        ("tpu-v6e-slice", "2x2"), ("tpu-v3-slice", "4x4")]


def priorities(rng):
    """Types that come in pairs of one shape, so that only a priority tells them apart."""
    while not (given := record_autoscaler.scenario(rng))["workloads"] or record_autoscaler.has_twins(given):
        pass
    types = given["cluster"]["node_types"]
    for name in [name for name in types if name != "head"]:
        twin = types[f"{name}-twin"] = copy.deepcopy(types[name]) | {"min_workers": 0}
        types[name]["priority"], twin["priority"] = rng.sample([-5, 0, 1, 10], 2)
    return given


def idle_nodes(rng):
    """More idle nodes than the type's minimum lets go."""
    idle = rng.sample(range(10, 900, 7), rng.randint(3, 6))
    workers = {"resources": {"CPU": 4}, "min_workers": rng.randint(1, 2), "max_workers": 8}
    nodes = [{"id": f"cpu-{number}", "type": "cpu", "idle_s": seconds} for number, seconds in enumerate(idle)]
    return {"version": 1, "workloads": [], "cluster": {
        "idle_timeout_s": 60, "node_types": {"head": {"resources": {"CPU": 0}}, "cpu": workers},
        "nodes": [{"id": "head", "type": "head", "head": True}, *nodes]}}


def manifest(rng, chip, topology):
    tpus = {"template": {"spec": {
        "containers": [{"name": "ray", "resources": {"limits": {"cpu": "24", "google.com/tpu": "4"}}}],
        "nodeSelector": {"cloud.google.com/gke-tpu-accelerator": chip, "cloud.google.com/gke-tpu-topology": topology}}}}
    workers = [{"groupName": f"g{number}", "maxReplicas": 4, "priority": rng.choice([-1, 0, 3, 100])} | group
               for number, group in enumerate([tpus, record_kuberay.group(rng)])]
    spec = {"headGroupSpec": record_kuberay.group(rng), "workerGroupSpecs": workers, "enableInTreeAutoscaling": True,
            "rayVersion": "2.56.0", "autoscalerOptions": {"version": "v2"}}
    return {"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "c"}, "spec": spec}


def main(seed, folder):
    rng = random.Random(seed)
    corpora = {
        "autoscale": {f"priority-{seed}-{number}": priorities(rng) for number in range(40)}
        | {f"idle-{seed}-{number}": idle_nodes(rng) for number in range(12)},
        "kuberay": {f"{seed}-{chip}-{topology}": manifest(rng, chip, topology) for chip, topology in TPUS},
    }
    folder.mkdir(parents=True, exist_ok=True)
    for corpus, cases in corpora.items():
        lines = [json.dumps({"id": f"{corpus}-{name}", "input": given}) + "\n" for name, given in cases.items()]
        (folder / f"{corpus}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
