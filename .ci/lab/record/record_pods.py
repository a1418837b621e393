"""Records which of a RayCluster's pods a real kube-scheduler gives a node.

    .ci/lab/sealed .ci/lab/demo-kube -- python .ci/lab/record/record_pods.py SEED COUNT OUT.jsonl

A case is kept only if its answer is the same when the scheduler spreads, packs, and spreads with the nodes reversed.
"""

import json
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import kube_schedule  # noqa: E402

ZONE, HOST, GPU, TPU = "topology.kubernetes.io/zone", "kubernetes.io/hostname", "nvidia.com/gpu", "google.com/tpu"
# name: the machine's cores and GiB, what a pod may have of them, and its devices
MACHINES = {"small": (4, 16, "3920m", "13590Mi", {}), "large": (16, 64, "15890m", "59300Mi", {}), "highmem": (8, 64, "7910m", "60745128Ki", {}),
            "l4": (24, 96, "23870m", "90100Mi", {GPU: "2"}), "a100": (96, 680, "95690m", "660Gi", {GPU: "8"}), "v6e": (180, 720, "179480m", "690Gi", {TPU: "4"})}


def pool(rng, name):
    cores, gib, cpu, memory, devices = MACHINES[name]
    taints = [{"key": rng.choice(["dedicated", "example.org/team"]), "value": rng.choice([name, "ml"]), "effect": rng.choice(["NoSchedule"] * 4 + ["NoExecute", "PreferNoSchedule"])}
              for _ in range(name != "small" and rng.random() < 0.55)]
    if name != "small" and rng.random() < 0.2:
        taints.append({"key": "spot", "effect": "NoSchedule"})
    zones, most, generation = rng.choice(["a", "ab", "abc", "aab"]), rng.choice(["110"] * 7 + ["3"]), str(rng.randint(3, 7))
    for index in range(rng.randint(1, 4)):
        labels = {"pool": name, HOST: f"{name}-{index}", ZONE: "zone-" + zones[index % len(zones)], "example.org/generation": generation} | ({"accelerator": name} if devices else {})
        rest = {"ephemeral-storage": "90Gi", "pods": most} | devices
        yield {"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"{name}-{index}", "labels": labels},
               "spec": ({"taints": taints} if taints else {}) | ({"unschedulable": True} if index and rng.random() < 0.1 else {}),
               "status": {"capacity": {"cpu": str(cores), "memory": f"{gib}Gi"} | rest, "allocatable": {"cpu": cpu, "memory": memory} | rest}}


def container(name, **resources):
    return {"name": name, "image": "rayproject/ray:2.54.0" if name == "ray" else "busybox", "resources": resources}


def resident(rng, node, index):
    cores, gib, _, _, devices = MACHINES[node["metadata"]["labels"]["pool"]]
    asks = {"cpu": rng.choice(["250m", "1", str(cores // 2)]), "memory": rng.choice(["300Mi", f"{gib // 4}Gi"])}
    device = {name: "1" for name in devices if name == GPU and rng.random() < 0.5}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": f"other-{index}", "namespace": "others"},
            "spec": {"nodeName": node["metadata"]["name"], "containers": [container("main", requests=asks | device, limits=device)]},
            "status": {"phase": rng.choice(["Running"] * 4 + ["Succeeded", "Failed"])}}


def tolerations(rng, taints):
    for taint in taints:
        roll, same = rng.random(), {"key": taint["key"], "effect": taint["effect"]} | ({"value": taint["value"]} if "value" in taint else {})
        if roll < 0.8:
            yield rng.choice([same, same | {"operator": "Equal"}, {"key": taint["key"], "operator": "Exists"}, {"operator": "Exists"}, {"operator": "Exists", "effect": taint["effect"]}])
        elif roll < 0.92:
            yield rng.choice([same | {"value": "other"}, same | {"effect": "NoSchedule" if taint["effect"] != "NoSchedule" else "NoExecute"}, {"key": taint["key"], "effect": taint["effect"]}])


def where(rng, name, node):
    term = lambda *each: {"matchExpressions": [{"key": key, "operator": operator} | ({"values": values} if values else {}) for key, operator, values in each]}  # noqa: E731
    own, generation = ("pool", "In", [name]), node["metadata"]["labels"]["example.org/generation"]
    if rng.random() < 0.55:
        return {"nodeSelector": {"pool": name} | rng.choice([{}] * 6 + [{ZONE: "zone-" + rng.choice("abc")}, {"pool": name.upper()}])}
    terms = rng.choice([[term(own)], [term(own, (ZONE, "NotIn", ["zone-a"]))], [term(own, (ZONE, "In", ["zone-b"])), term(own, (ZONE, "In", ["zone-a"]))],
                        [term(own, ("example.org/generation", rng.choice(["Gt", "Lt"]), [str(int(generation) + rng.randint(-1, 1))]))],
                        [term(own, ("accelerator", rng.choice(["Exists", "DoesNotExist"]), None))], [term(("pool", "NotIn", ["small"]), ("missing", "NotIn", ["x"]))]])
    if rng.random() < 0.15:
        return {"affinity": {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 50, "preference": term(("pool", "In", ["absent"]))}]}}}
    return {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}}


def group(rng, name, nodes):
    cores, gib, _, _, devices = MACHINES[name]
    share = rng.choice([1, 2, 2, 2, 4, 4, 4])
    limits = {"cpu": str(max(1, cores // share - rng.choice([0, 1, 1]))), "memory": f"{max(1, int(gib / share * rng.choice([0.5, 0.75, 0.75, 1])))}{rng.choice(['Gi', 'Gi', 'G'])}"}
    device = {key: str(max(1, int(count) // rng.choice([share, share, 1]))) for key, count in devices.items()}
    halved = {"cpu": f"{int(limits['cpu']) * 500}m", "memory": limits["memory"]}
    resources = rng.choice([{"limits": limits | device}, {"limits": limits | device, "requests": limits | device}, {"limits": limits | device, "requests": halved},
                            {"requests": limits} | ({"limits": device} if device else {})] * 5 + [{"requests": limits | device}])
    if rng.random() < 0.08:
        resources["requests"] = resources.get("requests", {}) | {"ephemeral-storage": "50Gi"}
    pod = {"containers": [container("ray", **resources)]} | where(rng, name, nodes[0])
    if kept := list(tolerations(rng, nodes[0]["spec"].get("taints", []))):
        pod["tolerations"] = kept
    if rng.random() < 0.25:
        pod["containers"].append(container("logs", **rng.choice([{}, {"requests": {"cpu": "1", "memory": "1Gi"}}, {"limits": {"cpu": "500m", "memory": "2Gi"}}])))
    if rng.random() < 0.25:
        amounts = {"cpu": str(rng.choice([1, cores // 2])), "memory": "1Gi"}
        pod["initContainers"] = [container("fetch", requests=amounts, limits=amounts) | ({"restartPolicy": "Always"} if rng.random() < 0.5 else {})]
    mine, roll = {"labelSelector": {"matchLabels": {"ray.io/group": name}}}, rng.random()
    if roll < 0.1:
        pod["hostNetwork"] = True
    elif roll < 0.22:
        pod.setdefault("affinity", {})["podAntiAffinity"] = {"requiredDuringSchedulingIgnoredDuringExecution": [mine | {"topologyKey": rng.choice([HOST, HOST, ZONE])}]}
    elif roll < 0.32:
        pod["topologySpreadConstraints"] = [mine | {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": rng.choice(["DoNotSchedule"] * 3 + ["ScheduleAnyway"])}]
    hosts = rng.choice([1, 2]) if name == "v6e" else 1
    replicas = rng.randint(1, max(1, min(6, len(nodes) * share) // hosts))
    return {"groupName": name, "replicas": replicas, "minReplicas": replicas, "maxReplicas": replicas, "numOfHosts": hosts, "rayStartParams": {}, "template": {"spec": pod}}


def policies(rng):
    if rng.random() < 0.2:
        limit = rng.choice([{"default": {"cpu": "2", "memory": "4Gi"}}, {"defaultRequest": {"cpu": "1", "memory": "2Gi"}}, {"max": {"cpu": "16"}}, {"min": {"cpu": "250m"}},
                            {"default": {"cpu": "64", "memory": "400Gi"}, "defaultRequest": {"cpu": "100m", "memory": "128Mi"}}])
        yield {"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "limits", "namespace": "ml"}, "spec": {"limits": [{"type": "Container"} | limit]}}
    if rng.random() < 0.25:
        hard = rng.choice([{"requests.cpu": str(rng.choice([8, 24, 64, 200]))}, {"cpu": "40"}, {"limits.memory": f"{rng.choice([64, 300])}Gi"}, {"pods": str(rng.randint(3, 7))},
                           {"requests." + GPU: str(rng.choice([2, 4, 8]))}, {"requests." + GPU: "8", "requests.memory": "500Gi"}])
        used = {"status": {"hard": hard, "used": dict.fromkeys(hard, "2")}} if rng.random() < 0.3 else {}
        yield {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "team", "namespace": "ml"}, "spec": {"hard": hard}} | used


def case(rng):
    pools = {name: list(pool(rng, name)) for name in ["small", *rng.sample(sorted(MACHINES.keys() - {"small"}), rng.randint(1, 3))]}
    nodes = [node for each in pools.values() for node in each]
    pods = [resident(rng, node, index) for index, node in enumerate(nodes) if rng.random() < 0.25]
    head = {"containers": [container("ray", limits={"cpu": rng.choice(["1", "2", "2", "2", "3500m"]), "memory": "8Gi"})], "nodeSelector": {"pool": "small"}}
    spec = {"rayVersion": "2.54.0", "enableInTreeAutoscaling": rng.random() < 0.5, "headGroupSpec": {"rayStartParams": {"num-cpus": "0"}, "template": {"spec": head}},
            "workerGroupSpecs": [group(rng, name, each) for name, each in pools.items() if name != "small"]}
    return [{"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "demo", "namespace": "ml"}, "spec": spec},
            {"apiVersion": "v1", "kind": "List", "items": nodes + pods}, *policies(rng)]


def main():
    seed, count, out = int(sys.argv[1]), int(sys.argv[2]), open(sys.argv[3], "w")
    rng, kept, tried = random.Random(seed), 0, 0
    bare = lambda groups: {name: {key: value for key, value in each.items() if key != "message"} for name, each in groups.items()}  # noqa: E731
    with kube_schedule.scheduler() as server:
        while kept < count:
            documents, tried = case(rng), tried + 1
            backwards = [documents[0], documents[1] | {"items": sorted(documents[1]["items"][::-1], key=lambda each: each["kind"])}, *documents[2:]]
            first = kube_schedule.ask(server, documents)
            if all(bare(kube_schedule.ask(server, *again)) == bare(first) for again in [(documents, "packing"), (backwards,)]):
                said = {name: each["message"] for name, each in first.items() if "message" in each}
                print(json.dumps({"id": f"pods-{seed}-{kept}", "input": documents, "expect": {"pods": bare(first)}, "said": said}), file=out, flush=True)
                kept += 1
    print(f"{kept} kept of {tried}")


main()
