#!/usr/bin/env python3
"""Records what real Ray and its real autoscaler end up with, after several workloads in a row.

    python3 .ci/lab/record/record_sequences.py SEED OUT.jsonl CASES in_turn|together

Each case runs on two fresh sealed clusters, the second with the node types in the opposite order,
and is kept only if both end the same. It appends, and skips cases that OUT already has.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
MARKET, ACCELERATOR = "ray.io/market-type", "ray.io/accelerator-type"


def node_types(rng):
    pool = {
        "spot": ({"CPU": rng.choice([4, 6])}, {MARKET: "spot"}),
        "steady": ({"CPU": rng.choice([3, 8])}, {MARKET: "on-demand"}),
        "large": ({"CPU": rng.choice([12, 16])}, {MARKET: rng.choice(["spot", "on-demand"])}),
        "l4": ({"CPU": 5, "GPU": 1}, {ACCELERATOR: "L4"}),
        "a100": ({"CPU": 10, "GPU": rng.choice([2, 4])}, {ACCELERATOR: "A100", MARKET: "on-demand"}),
    }
    return {name: {"resources": pool[name][0], "labels": pool[name][1] | {"zone": rng.choice("ab")},
                   "min_workers": int(rng.random() < 0.3), "max_workers": rng.choice([1, 2, 2, 3])}
            for name in rng.sample(sorted(pool), rng.choice([2, 3, 3]))}


def selector(rng, kind):
    key = rng.choice(sorted(kind["labels"]))
    own = kind["labels"][key]
    return rng.choices([{key: own}, {key: f"in({own},other)"}, {key: "!" + own}, {key: "nobody"}, {}], [10, 2, 2, 1, 4])[0]


def need(rng, kind):
    has = kind["resources"]
    cpus = {"CPU": rng.choice([1, 2, has["CPU"] // 2 + 1, has["CPU"]])}
    return cpus | ({"GPU": rng.choice([0.5, 1, has["GPU"]])} if "GPU" in has and rng.random() < 0.7 else {})


def workload(rng, name, types):
    near, kind = rng.choice(types), rng.choices(["actor", "placement_group", "request_resources"], [4, 5, 1.5])[0]
    if kind == "actor":
        wants = need(rng, near)
        return ({"name": name, "kind": kind, "count": rng.choice([1, 2, 3]), "num_cpus": wants["CPU"], "label_selector": selector(rng, near)}
                | ({"num_gpus": wants["GPU"]} if "GPU" in wants else {})
                | ({"fallback_strategy": [{"label_selector": selector(rng, rng.choice(types))}]} if rng.random() < 0.35 else {}))
    count = rng.choice([2, 2, 3, 4])
    if rng.random() < 0.55:
        bundles, selectors = [need(rng, near)] * count, [selector(rng, near)] * count
    else:
        nears = rng.choices(types, k=count)
        bundles, selectors = [need(rng, each) for each in nears], [selector(rng, each) for each in nears]
    if kind == "request_resources":
        return {"name": name, "kind": kind, "bundles": [{key: max(1, int(amount)) for key, amount in each.items()} for each in bundles],
                "bundle_label_selectors": selectors}
    return {"name": name, "kind": kind, "bundles": bundles, "bundle_label_selector": selectors,
            "strategy": rng.choices(["PACK", "SPREAD", "STRICT_SPREAD", "STRICT_PACK"], [4, 2, 3, 1])[0]}


def scenario(rng):
    types = node_types(rng)
    most = sum(each["max_workers"] for each in types.values())
    return {"version": 1,
            "cluster": {"autoscaler": "v2", "max_workers": rng.choice([most, most, max(3, most - 2)]), "node_types": types,
                        "nodes": [{"id": "head", "head": True, "resources": {"CPU": rng.choice([0, 0, 2])}}]},
            "workloads": [workload(rng, f"w{n}", list(types.values())) for n in range(rng.choice([2, 3, 3]))]}


def ask_ray(case):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(case, file)
        file.flush()
        call = subprocess.run([HERE.parent / "sealed", "python", HERE / "run_sequence.py", file.name], capture_output=True, text=True)
    return json.loads(call.stdout.splitlines()[-1]) if call.returncode == 0 else {"failed": call.stderr[-300:]}


def main():
    seed, out, count = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    done = out.read_text() if out.exists() else ""
    for number in range(count):
        name, case = f"sequence-{seed}-{number}", scenario(random.Random(f"{seed}-{number}"))
        case["settings"] = {"arrival": sys.argv[4] if len(sys.argv) > 4 else "in_turn"}
        if f'"{name}"' in done:
            continue
        mirrored = case | {"cluster": case["cluster"] | {"node_types": dict(reversed(case["cluster"]["node_types"].items()))}}
        first, second = ask_ray(case), ask_ray(mirrored)
        if first == second and "failed" not in first:
            with out.open("a") as file:
                print(json.dumps({"id": name, "input": case, "expect": first}), file=file)
        else:
            print(json.dumps({"id": name, "input": case, "answers": [first, second]}), file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
