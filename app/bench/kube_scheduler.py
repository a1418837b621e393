"""Prints the seconds that the lab's kube-scheduler takes to bind a benchmark's Ray pods, and how many it bound.

    .ci/lab/sealed .ci/lab/demo-kube -- python app/bench/kube_scheduler.py FOLDER

All pods are made before the scheduler starts, and the time runs from its first binding to its last, so neither making them nor its start counts.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / ".ci/lab"))
import kube_schedule  # noqa: E402

folder, server = Path(sys.argv[1]), kube_schedule.Kubernetes()
space = server.namespace()
for node in json.loads((folder / "nodes.json").read_text())["items"]:
    server.add_node(node)
wanted = 0
for _, count, pod in kube_schedule.pods_of(json.loads((folder / "cluster.json").read_text())):
    pod["spec"]["schedulerName"] = "spreading"
    wanted += count
    for _ in range(count):
        server.call("POST", f"namespaces/{space}/pods", pod)

watch = subprocess.Popen(["kubectl", "get", "--raw", f"/api/v1/namespaces/{space}/pods?watch=1&timeoutSeconds=600&fieldSelector=spec.nodeName!="], stdout=subprocess.PIPE, env=os.environ)
with kube_schedule.scheduler():
    times = [time.perf_counter() for _ in zip(range(wanted), watch.stdout)]
watch.terminate()
print(times[-1] - times[0], len(times))
