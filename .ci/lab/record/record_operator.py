"""Asks KubeRay's own operator again about the manifests of refusals.jsonl, upgrades.jsonl and pods.jsonl, and writes its answers into them.

    sealed demo-kube -- python record_operator.py OPERATOR CRD_FOLDER RELEASE FILE...

OPERATOR is the operator's program, and CRD_FOLDER its ray-operator/config/crd/bases. No kubelet runs, so no pod starts and the operator
talks to nothing but the API server. For a new case, add a line with an `id` and a `manifest`, or with `before` and `after`.
"""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import kube_schedule  # noqa: E402

GATES = ["RayCronJob", "RayClusterNetworkPolicy", "GCSFaultToleranceEmbeddedStorage", "RayClusterMTLS", "RayClusterHistoryServer"]
SETTLE_SECONDS = 45
server = kube_schedule.Kubernetes()


def ray(method, space, kind, name="", body=None):
    """Calls the API of ray.io. A refusal comes back as a Status."""
    media = "application/merge-patch+json" if method == "PATCH" else "application/json"
    path = f"/apis/ray.io/v1/namespaces/{space}/{kind.lower()}s/{name}".rstrip("/")
    server.connection.request(method, path, body and json.dumps(body), {"Authorization": "Bearer " + os.environ["KUBE_TOKEN"], "Content-Type": media})
    return json.loads(server.connection.getresponse().read())


def create_each(cases, key):
    """Gives each case a namespace of its own. Returns the namespace and the API server's answer for each, once the operator has had its time."""
    made = []
    for case in cases:
        space = server.namespace()
        made.append((space, ray("POST", space, case[key]["kind"], body=case[key])))
    time.sleep(SETTLE_SECONDS)
    return made


def refusals(cases):
    for case, (space, made) in zip(cases, create_each(cases, "manifest")):
        case.pop("said", None)
        if made["kind"] == "Status":
            case |= {"accepted": False, "said": "the API server"}
            continue
        events = server.call("GET", f"namespaces/{space}/events")["items"]
        reasons = sorted({event["reason"] for event in events if event["reason"].startswith("Invalid")})
        if server.call("GET", f"namespaces/{space}/pods")["items"]:
            # The operator gives a mere warning about `restartPolicy` the reason of a refusal, and then goes on.
            reasons = []
        case |= {"accepted": not reasons} | ({"said": ", ".join(reasons)} if reasons else {})
        if not events and not ray("GET", space, made["kind"], made["metadata"]["name"]).get("status"):
            print("no sign of the operator:", case["id"])


def upgrades(cases):
    changed = []
    for case, (space, service) in zip(cases, create_each(cases, "before")):
        clusters = ray("GET", space, "RayCluster")["items"]
        if not clusters:
            # An incremental upgrade needs the Gateway API, which the lab does not serve.
            print("no first cluster, so the answer is left as it was:", case["id"])
            case["source"] = "model-labelled"
            continue
        changed.append((case, space, clusters[0]))
        while True:
            now = ray("GET", space, "RayService", service["metadata"]["name"])
            answer = ray("PUT", space, "RayService", service["metadata"]["name"], now | {"spec": case["after"]["spec"]})
            if answer.get("code") != 409:
                break
        assert answer["kind"] == "RayService", (case["id"], answer)
    time.sleep(SETTLE_SECONDS)
    for case, space, first in changed:
        clusters = ray("GET", space, "RayCluster")["items"]
        if any(cluster["metadata"]["uid"] != first["metadata"]["uid"] for cluster in clusters):
            case["cluster"] = "second"
        else:
            case["cluster"] = "untouched" if clusters[0]["spec"] == first["spec"] else "in-place"


def footprint(pod):
    """The fields of a pod that decide what it takes from a machine."""
    kept = ("name", "resources", "ports", "restartPolicy")
    return {key: [{field: container[field] for field in kept if field in container} for container in pod["spec"].get(key, [])] for key in ("containers", "initContainers")}


def pods(cases):
    for case, (space, made) in zip(cases, create_each(cases, "manifest")):
        assert made["kind"] != "Status", (case["id"], made)
        groups = {}
        for pod in server.call("GET", f"namespaces/{space}/pods")["items"]:
            groups.setdefault(pod["metadata"]["labels"]["ray.io/group"], {"count": 0, "spec": footprint(pod)})["count"] += 1
        assert groups, case["id"]
        case["groups"] = dict(sorted(groups.items()))


@contextlib.contextmanager
def operator(program, crds):
    subprocess.run(["kubectl", "apply", "--server-side", "--force-conflicts", "-f", crds], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["kubectl", "wait", "--for=condition=established", "crd", "--all"], check=True, stdout=subprocess.DEVNULL)
    flags = ["--enable-leader-election=false", "--metrics-addr=127.0.0.1:8080", "--health-probe-bind-address=127.0.0.1:8082", "--qps=500", "--burst=500"]
    process = subprocess.Popen([program, *flags, "--feature-gates=" + ",".join(gate + "=true" for gate in GATES)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield
        assert process.poll() is None, "the operator ended"
    finally:
        process.terminate()


def main():
    program, crds, release, *files = sys.argv[1:]
    with operator(program, crds):
        for file in map(Path, files):
            cases = [json.loads(line) | {"source": "KubeRay " + release} for line in file.read_text().splitlines()]
            {"refusals": refusals, "upgrades": upgrades, "pods": pods}[file.stem](cases)
            file.write_text("".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases))


main()
