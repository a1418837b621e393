"""Scenarios that would hurt a naive design."""

import json


def scenario(workloads, nodes=(), types=None):
    return {"cluster": {"node_types": types or {}, "nodes": list(nodes)}, "workloads": workloads}


def all_shapes():
    plain = [{"id": f"n{at}", "resources": {"CPU": 64, "GPU": 4}, "labels": {"rack": f"r{at % 100}"}} for at in range(2000)]
    own = [node | {"labels": {f"key{at}": "x", "host": f"h{at}"}} for at, node in enumerate(plain)]
    growing = {"cpu": {"resources": {"CPU": 64}, "max_workers": 20000}}
    group = {"template": {"spec": {"containers": [{"resources": {"limits": {"cpu": 8}}}]}}}
    manifest = {"enableInTreeAutoscaling": True, "headGroupSpec": group, "workerGroupSpecs": [group | {"groupName": "g", "numOfHosts": 4}]}
    served = {"applications": [{"name": "a", "deployments": [{"name": "D", "num_replicas": 40007, "ray_actor_options": {"num_cpus": 1}}]}]}
    return {
        "million-tasks": scenario([{"name": "t", "kind": "task", "count": 1_000_000}], plain, growing),
        "5000-selectors": scenario(
            [{"name": f"w{at}", "kind": "actor", "count": 8, "num_cpus": 1, "label_selector": {"rack": f"in(r{at % 100},r{at // 100})", "ray.io/node-id": f"!n{at}"}} for at in range(5000)],
            plain,
        ),
        "own-labels": scenario([{"name": f"w{at}", "kind": "actor", "count": 20, "num_cpus": 1, "label_selector": {f"key{at}": "x"}} for at in range(2000)], own),
        "1024-bundles": scenario([{"name": "g", "kind": "placement_group", "strategy": "STRICT_SPREAD", "bundles": [{"GPU": 4, "CPU": 1 + at % 60} for at in range(1024)]}], plain),
        "default-max-replicas": {"apiVersion": "ray.io/v1", "kind": "RayService", "spec": {"rayClusterConfig": manifest, "serveConfigV2": json.dumps(served)}},
    }


def misspelt(count):
    """Workloads that all select `esat`, where a node has `east`."""
    nodes = "".join(f"    - {{id: {zone}, resources: {{CPU: {count}}}, labels: {{zone: {zone}}}}}\n" for zone in ("east", "west"))
    workloads = "".join(f"  - name: w{at}\n    kind: actor\n    num_cpus: 1\n    label_selector: {{zone: esat}}\n" for at in range(count))
    return f"cluster:\n  nodes:\n{nodes}workloads:\n{workloads}"


def on_demand(source):
    """A made fleet with all its spot on demand, which leaves 12 types of worker."""
    return json.loads(json.dumps(source).replace("spot", "on-demand"))


def as_lines(source):
    """A scenario as YAML with a line for each node and workload, as someone would edit it."""
    def lines(items):
        return "".join(f"    - {json.dumps(item)}\n" for item in items).replace('"count"', "count")

    cluster = source["cluster"]
    return f"workloads:\n{lines(source['workloads'])}cluster:\n  node_types: {json.dumps(cluster['node_types'])}\n  nodes:\n{lines(cluster['nodes'])}"


def program(folder, modules, lines):
    """A main file that imports every module, and starts an actor of each tenth. Returns its path."""
    folder.mkdir()
    helper = "def helper_{0}(items, scale={0}):\n    total = sum(item * scale for item in items)\n    return {{'total': total, 'name': f'step {{scale}}'}}\n\n\n"
    actor = "import ray\n@ray.remote(num_cpus=1)\nclass Worker{0}:\n    def run(self):\n        return helper_1([1, 2])\n"
    for module in range(modules):
        (folder / f"part_{module}.py").write_text(actor.format(module) + "".join(helper.format(at) for at in range(lines // 5 - 1)))
    starts = (f"part_{module}.Worker{module}.remote().run.remote()\n" for module in range(0, modules, 10))
    (folder / "main.py").write_text("".join(f"import part_{module}\n" for module in range(modules)) + "".join(starts))
    return folder / "main.py"


def large_programs():
    """Python files near the limits of size, by name. Each starts one actor after its bulk."""
    row = '    {{"id": {0}, "name": "row-{0}", "sizes": [{0}, 2.5, None], "tags": ("a", "b")}},\n'.format
    bulk = {
        "a table of 3.5 MB": "TABLE = [\n" + "".join(map(row, range(42_000))) + "]\n",
        "a table of 15 MB": "TABLE = [\n" + "".join(map(row, range(175_000))) + "]\n",
        "4 MB of numbers on one line": "TABLE = [" + "1," * 2_000_000 + "]\n",
        "4 MB of short statements": "x=1\n" * 1_000_000,
        "as many short statements as are parsed": "x=1\n" * 99_000,
        "59,000 assignments": "".join(f"value{n} = {n} * 2\n" for n in range(59_000)),
        "100,000 assignments": "".join(f"value{n} = {n} * 2\n" for n in range(100_000)),
        "100,000 lines of functions": "".join(f"def f{n}(x):\n    y = x + {n}\n    return y * 2\n\n" for n in range(25_000)),
    }
    actor = "import ray\n@ray.remote(num_cpus=1)\nclass A: pass\na = A.remote()\n"
    return {name: text + actor for name, text in bulk.items()}
