"""Records the node types that Ray's autoscaler derives from KubeRay manifests.

    record_kuberay.py samples DIR BASE OUT.jsonl    every manifest in DIR, named relative to BASE
    record_kuberay.py random SEED COUNT OUT.jsonl   generated groups that mix every source of a resource

Run under .ci/lab/sealed. The CRD's defaults are filled in first, as the API server would.
"""

import copy
import json
import logging
import random
import sys
from pathlib import Path

import yaml
from ray.autoscaler._private.kuberay.autoscaling_config import _generate_available_node_types_from_ray_cr_spec

logging.disable(logging.CRITICAL)
SPEC_KEY = {"RayService": "rayClusterConfig", "RayJob": "rayClusterSpec"}
GROUP_DEFAULTS = {"minReplicas": 0, "maxReplicas": 2147483647, "numOfHosts": 1}


def cluster_spec(document):
    kind = document.get("kind")
    return document["spec"] if kind == "RayCluster" else document["spec"].get(SPEC_KEY[kind]) if kind in SPEC_KEY else None


def node_types(spec):
    spec = copy.deepcopy(spec)
    spec["workerGroupSpecs"] = [GROUP_DEFAULTS | group for group in spec.get("workerGroupSpecs") or []]
    for group in [spec["headGroupSpec"], *spec["workerGroupSpecs"]]:
        group["rayStartParams"] = group.get("rayStartParams") or {}
    derived = _generate_available_node_types_from_ray_cr_spec(spec)
    return {name: {key: kind.get(key, {}) for key in ("resources", "labels", "min_workers", "max_workers")}
            | ({"priority": kind["priority"]} if kind.get("priority") else {}) for name, kind in derived.items()}


def samples(folder, base):
    for path in sorted(Path(folder).glob("*.yaml")):
        specs = [spec for document in yaml.safe_load_all(path.read_text()) if document and (spec := cluster_spec(document))]
        try:
            (spec,) = specs
            yield {"id": f"kuberay-{path.stem}", "file": str(path.relative_to(base)), "expect": {"node_types": node_types(spec)}}
        except Exception as error:
            print(f"left out {path.name}: {error!r:.120}", file=sys.stderr)


def group(rng):
    some = lambda chance, options: {key: rng.choice(values) for key, values in options.items() if rng.random() < chance}  # noqa: E731
    quantities = {"cpu": ["500m", "1", 2, "2500m", 3.5, "24"], "memory": ["512Mi", "4Gi", "40G", "1.5Gi", "2000M", "1e9"]}
    limits, requests = some(0.7, quantities), some(0.6, quantities) | {"cpu": rng.choice(quantities["cpu"])}
    pod = {"containers": [{"name": "ray", "resources": {"limits": limits, "requests": requests}},
                          {"name": "sidecar", "resources": {"limits": {"cpu": "7", "nvidia.com/gpu": 3}}}]}
    roll = rng.random()
    if roll < 0.3:
        rng.choice([limits, requests])[rng.choice(["nvidia.com/gpu", "amd.com/gpu"])] = rng.choice([0, 1, "2", 8])
    elif roll < 0.6:
        limits["google.com/tpu"] = rng.choice(["4", 4])
        chip, topology = rng.choice([("tpu-v4-podslice", "2x2x4"), ("tpu-v5p-slice", "4x4x4"), ("tpu-v5-lite-podslice", "4x4"), ("tpu-v6e-slice", "4x8")])
        pod["nodeSelector"] = some(0.9, {"cloud.google.com/gke-tpu-accelerator": [chip], "cloud.google.com/gke-tpu-topology": [topology]})
    out = {"template": {"spec": pod}, "rayStartParams": some(0.25, {
        "num-cpus": ["0", "6"], "num-gpus": ["0", "4"], "memory": ["3000000000"], "labels": ['"zone=a,team=ads"'],
        "resources": ['"{\\"licence\\": 2}"', '"{\\"TPU\\": 8, \\"ssd\\": 1}"']})}
    if rng.random() < 0.4:
        out["resources"] = some(0.5, {"CPU": ["0", "16", "1500m"], "GPU": ["1", "8"], "TPU": ["4"], "memory": ["10Gi"], "seats": ["5", "2500m"]})
    if rng.random() < 0.6:
        out["labels"] = some(0.6, {"ray.io/market-type": ["spot", "on-demand"], "ray.io/zone": ["us-west2-a"], "tier": ["1", "true"]})
    return out


def generated(seed, count):
    rng = random.Random(seed)
    for index in range(count):
        workers = [{"groupName": f"g{number}"} | group(rng)
                   | {key: value for key, value in {"minReplicas": rng.randint(0, 2), "numOfHosts": rng.choice([1, 2, 4])}.items() if rng.random() < 0.6}
                   | {"maxReplicas": rng.randint(2, 9)} for number in range(rng.randint(1, 3))]
        spec = {"headGroupSpec": group(rng), "workerGroupSpecs": workers}
        kind = rng.choice(["RayCluster", "RayCluster", *SPEC_KEY])
        manifest = {"apiVersion": "ray.io/v1", "kind": kind, "metadata": {"name": "c"}, "spec": {SPEC_KEY[kind]: spec} if kind in SPEC_KEY else spec}
        yield {"id": f"kuberay-{seed}-{index}", "input": manifest, "expect": {"node_types": node_types(spec)}}


if __name__ == "__main__":
    mode, first, second, path = sys.argv[1:]
    cases = samples(first, second) if mode == "samples" else generated(int(first), int(second))
    Path(path).write_text("".join(json.dumps(case) + "\n" for case in cases))
