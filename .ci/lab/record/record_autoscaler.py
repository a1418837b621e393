"""Records Ray's v2 autoscaler on random scenarios: record_autoscaler.py SEED COUNT OUT.jsonl

Run under .ci/lab/sealed. A case is kept only if Ray answers the same in every shuffled order.
"""

import copy
import json
import math
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from ray_autoscale import autoscale  # noqa: E402

GIB = 2**30
SHUFFLES = 14
ACCELERATOR = "ray.io/accelerator-type"
VALUES = {
    "ray.io/market-type": ["spot", "on-demand"],
    "ray.io/availability-zone": ["us-a", "us-b", "eu-a"],
    "team": ["search", "ads"],
}


def node_type(rng):
    resources = {"CPU": rng.choice([2, 4, 8, 12, 16, 32, 48])}
    labels = {key: rng.choice(values) for key, values in VALUES.items() if rng.random() < 0.7}
    family = rng.choice(["cpu", "cpu", "gpu", "gpu", "tpu"])
    if family == "gpu":
        resources["GPU"] = rng.choice([1, 2, 4, 8])
        labels[ACCELERATOR] = rng.choice(["A100", "H100", "L4"])
    if family == "tpu":
        resources["TPU"] = 4
        labels |= {ACCELERATOR: rng.choice(["TPU-V4", "TPU-V6E"]), "ray.io/tpu-topology": rng.choice(["4x4", "2x2x2"])}
    if rng.random() < 0.5:
        resources["memory"] = rng.choice([8, 16, 64, 96]) * GIB
    if rng.random() < 0.15:
        resources["licence"] = rng.choice([1, 3])
    kind = {"resources": resources, "labels": labels, "max_workers": rng.choice([1, 2, 3, 5, 10, 20])}
    if rng.random() < 0.25:
        kind["min_workers"] = rng.randint(1, min(3, kind["max_workers"]))
    if rng.random() < 0.15:
        kind["idle_timeout_s"] = rng.choice([10, 600])
    return family, kind


def selector(rng, like):
    out = {}
    for key in rng.sample(sorted({*VALUES, *like["labels"]}), rng.choice([0, 1, 1, 1, 2])):
        others = VALUES.get(key, ["A100", "H100", "TPU-V6E", "4x4"])
        own = like["labels"].get(key) if rng.random() < 0.9 else None
        other = rng.choice([value for value in others if value != own])
        forms = [own, own, f"in({own},{other})", f"!{other}"] if own else [other, f"!{other}", f"!in({other},x)"]
        out[key] = rng.choice(forms)
    return out


def shape(rng, like):
    have = like["resources"]
    out = {"CPU": rng.choice([0.5, 1, 1, 2, 3, 4, 8])}
    for name, sizes in {"GPU": [0.25, 0.5, 1, 1, 2], "TPU": [4, 4, 1], "licence": [1], "memory": [2 * GIB, 6 * GIB]}.items():
        if name in have and rng.random() < (0.3 if name == "memory" else 0.8):
            out[name] = rng.choice(sizes)
    if len(out) > 1 and rng.random() < 0.3:
        del out["CPU"]
    return out


def workload(rng, name, kinds, floor_allowed):
    like, roll = rng.choice(kinds), rng.random()
    if roll < 0.45:
        out = {"kind": rng.choice(["task", "actor"]), "count": rng.choice([1, 2, 3, 5, 9, 17]), "resources": shape(rng, like)}
        if primary := selector(rng, like):
            out["label_selector"] = primary
            if rng.random() < 0.45:
                out["fallback_strategy"] = [{"label_selector": selector(rng, rng.choice(kinds))} for _ in range(rng.randint(1, 2))]
        return {"name": name} | out
    parts = [rng.choice(kinds) for _ in range(rng.choice([1, 1, 2]))]
    pairs = [pair for part in parts for pair in [(shape(rng, part), selector(rng, part))] * rng.randint(1, 4)]
    bundles, selectors = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if roll < 0.65 and floor_allowed:
        whole = [{key: math.ceil(size) for key, size in bundle.items()} for bundle in bundles]
        out = {"kind": "request_resources", "bundles": whole, "bundle_label_selectors": selectors}
        return {"name": name} | out | ({"num_cpus": rng.choice([4, 10, 30])} if rng.random() < 0.3 else {})
    strategy = rng.choice(["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"])
    out = {"kind": "placement_group", "strategy": strategy, "bundles": bundles}
    return {"name": name} | out | ({"bundle_label_selector": selectors} if any(selectors) else {})


def scenario(rng):
    quiet = rng.random() < 0.08  # no demand: only the min, max and idle rules act
    types, nodes = {}, [{"id": "head", "type": "head", "head": True}]
    for index in range(rng.randint(1, 5)):
        family, kind = node_type(rng)
        name = f"{family}-{index}"
        types[name] = kind
        # Under demand, at most one node short of min_workers: Ray 2.54 aliases two or more such nodes.
        least = 0 if quiet else max(0, kind.get("min_workers", 0) - 1)
        for number in range(rng.randint(least, max(least, min(3, kind["max_workers"]) + 2 * quiet))):
            node = {"id": f"{name}-{number}", "type": name}
            if rng.random() < 0.5:
                node["idle_s"] = rng.randint(1, 900)
            else:
                used = {key: size for key, size in kind["resources"].items() if key == "CPU" or rng.random() < 0.6}
                node["available"] = {key: size * rng.randint(0, 3) // 4 for key, size in used.items()}
            nodes.append(node)
    workloads = []
    for index in range(0 if quiet else rng.randint(1, 4)):
        floor_allowed = all(each["kind"] != "request_resources" for each in workloads)
        workloads.append(workload(rng, f"w{index}", list(types.values()), floor_allowed))
    cluster = {"node_types": {"head": {"resources": {"CPU": rng.choice([0, 0, 2])}}} | types, "nodes": nodes}
    if rng.random() < 0.7:
        cluster["idle_timeout_s"] = rng.choice([60, 300])
    if rng.random() < 0.3:
        floor = sum(kind.get("min_workers", 0) for kind in types.values())
        cluster["max_workers"] = max(1, floor + len(nodes) - 1 + rng.randint(-2 * quiet, 4))
    settings = {"settings": {"autoscaler_sees_fallbacks": True}} if rng.random() < 0.4 else {}
    return {"version": 1, **settings, "cluster": cluster, "workloads": workloads}


def shuffled(rng, given):
    out = copy.deepcopy(given)
    mix = lambda mapping: dict(rng.sample(list(mapping.items()), len(mapping)))  # noqa: E731
    out["cluster"]["node_types"] = mix(out["cluster"]["node_types"])
    for kind in out["cluster"]["node_types"].values():
        kind["resources"] = mix(kind["resources"])
    rng.shuffle(out["cluster"]["nodes"])
    rng.shuffle(out["workloads"])
    for each in out["workloads"]:
        if each["kind"] == "request_resources":
            pairs = list(zip(each["bundles"], each["bundle_label_selectors"]))
            rng.shuffle(pairs)
            each["bundles"], each["bundle_label_selectors"] = map(list, zip(*pairs))
    return out


def answer(given):
    return {key: value for key, value in autoscale(given).items() if key != "seconds"}


def has_twins(given):
    plain = [json.dumps([w["resources"], w.get("label_selector")], sort_keys=True)
             for w in given["workloads"] if "resources" in w]
    return len(set(plain)) < len(plain)


def main(seed, count, path):
    rng, kept, tried = random.Random(seed), 0, 0
    with open(path, "w") as out:
        while kept < count:
            given, tried = scenario(rng), tried + 1
            expect = answer(given)
            if has_twins(given) or any(answer(shuffled(rng, given)) != expect for _ in range(SHUFFLES)):
                continue
            out.write(json.dumps({"id": f"autoscale-{seed}-{kept}", "input": given, "expect": expect}) + "\n")
            kept += 1
    print(f"kept {kept} of {tried}")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
