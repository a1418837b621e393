#!/usr/bin/env python3
"""Records how the embedded examples that depend on the release end on the lab's Ray.

    .ci/lab/sealed python .ci/lab/record/record_examples.py OUT.jsonl

The node types and the work are the examples', less their memory. An instance of a type that is out of stock is granted and
never boots, as a pod that stays pending. OUT keeps each case's answer by release.
"""

import os
import sys
from pathlib import Path

import record_runs  # first, since it prepares Ray's import
from feature_answers import keep
from stepped_cluster import HEAD, SteppedCluster, in_own_process_group

ACCELERATOR, MARKET = "ray.io/accelerator-type", "ray.io/market-type"


def node_type(resources, labels, least, most):
    return {"resources": resources, "labels": labels, "min_workers": least, "max_workers": most}


def preferring(key, first, second):
    return {"label_selector": {key: first}, "fallback_strategy": [{"label_selector": {key: second}}]}


GPUS = {"CPU": 16, "GPU": 4}
TYPES = {
    "upgrade": {"spot": node_type({"CPU": 8}, {MARKET: "spot"}, 1, 2), "on-demand": node_type({"CPU": 8}, {MARKET: "on-demand"}, 0, 4)},
    "llm-fallback": {"h100": node_type(GPUS, {ACCELERATOR: "H100"}, 1, 1), "a100": node_type(GPUS, {ACCELERATOR: "A100"}, 1, 3)},
}
CASES = [
    {"id": "upgrade", "example": "upgrade"},
    {"id": "llm-with-five-replicas", "example": "llm-fallback", "replicas": 5},
    {"id": "llm-without-h100", "example": "llm-fallback", "replicas": 3, "out_of_stock": "h100"},
    {"id": "llm-with-five-replicas-without-h100", "example": "llm-fallback", "replicas": 5, "out_of_stock": "h100"},
]


def workload(case):
    if case["example"] == "upgrade":
        return {"name": "w", "kind": "actor", "count": 6, "num_cpus": 4} | preferring(MARKET, "spot", "on-demand")
    return {"name": "w", "kind": "serve_deployment", "num_replicas": case["replicas"],
            "ray_actor_options": {"num_cpus": 1, "num_gpus": 2} | preferring(ACCELERATOR, "H100", "A100")}


def record(case, out):
    record_runs.forked_workers.start(os.environ["RAY_TMPDIR"])
    cluster = {"node_types": TYPES[case["example"]], "max_workers": 10, "nodes": [{"id": HEAD, "resources": {"CPU": 0}}]}
    lab = SteppedCluster(cluster, os.environ["RAY_TMPDIR"], case.get("out_of_stock"))
    lab.settle()
    before = set(lab.type_of)
    lab.submit(workload(case))
    ended = record_runs.outcome(lab, lab.settle(), before)
    keep(out, case, {key: ended[key] for key in ("launch", "running")})


def main():
    if len(sys.argv) != 2 or "BERTH_LAB" not in os.environ:
        sys.exit(__doc__)
    for case in CASES:
        in_own_process_group(case["id"], lambda: record(case, Path(sys.argv[1])))


if __name__ == "__main__":
    main()
