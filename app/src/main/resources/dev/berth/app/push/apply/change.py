"""Runs as a Ray job, for the calls that have no HTTP route.

The change arrives as JSON in BERTH_CHANGE and is only ever passed as arguments. This text travels
in an environment variable, where Ray expands dollar signs, so it must not hold one.
"""

import json
import os

import ray
from ray.util import placement_group, placement_group_table, remove_placement_group
from ray.util.placement_group import PlacementGroup


def read_request():
    from ray.autoscaler.v2.utils import is_autoscaler_v2

    if not is_autoscaler_v2():
        from ray._private.ray_constants import AUTOSCALER_RESOURCE_REQUEST_CHANNEL as channel
        from ray.experimental.internal_kv import _internal_kv_get

        stored = json.loads(_internal_kv_get(channel) or "[]")
        return [{"resources": each.get("resources", each), "count": 1} for each in stored]

    from ray._raylet import GcsClient
    from ray.autoscaler.v2.sdk import get_cluster_resource_state
    from ray.core.generated.common_pb2 import LABEL_OPERATOR_NOT_IN

    def text(clause):
        sign = "!" if clause.operator == LABEL_OPERATOR_NOT_IN else ""
        return sign + "in(" + ",".join(clause.label_values) + ")"

    state = get_cluster_resource_state(GcsClient(ray.get_runtime_context().gcs_address))
    return [
        {
            "resources": dict(each.request.resources_bundle),
            "label_selector": {
                clause.label_key: text(clause)
                for selector in each.request.label_selectors
                for clause in selector.label_constraints
            },
            "count": each.count,
        }
        for constraint in state.cluster_resource_constraints
        for each in constraint.resource_requests
    ]


def request_resources(bundles=()):
    from ray.autoscaler.sdk import request_resources as request

    units = [each for each in bundles for _ in range(each["count"])]
    selectors = [each["label_selector"] for each in units]
    arguments = {"bundle_label_selectors": selectors} if any(selectors) else {}
    request(bundles=[each["resources"] for each in units], **arguments)


def make_group(**arguments):
    group = placement_group(lifetime="detached", **arguments)
    # Print the id at once, so that an undo can find the group even if this job fails later.
    print("BERTH_GROUP", group.id.hex(), flush=True)
    return group


def find_groups(ids):
    return [PlacementGroup(ray.PlacementGroupID(bytes.fromhex(each))) for each in ids]


def create_group(**arguments):
    return [make_group(**arguments).id.hex()]


def reserve_slices(name, heads, bundle, bundles_per_slice, strategy, timeout, slices, bundles_per_host=0):
    """Mirrors slice_placement_group in ray/util/tpu.py, but with named, detached head groups that outlive this job."""
    claimed, selectors = [], []
    for head in heads:
        group = make_group(bundles=[head["bundle"]], bundle_label_selector=[head["label_selector"]], name=head["name"])
        claimed.append(group)
        if not group.wait(timeout):
            for each in claimed:
                remove_placement_group(each)
            raise TimeoutError(f"no head was free for {slices} within {timeout} s; nothing is reserved")
        node_id = placement_group_table(group)["bundles_to_node_id"][0]
        labels = next(node["Labels"] for node in ray.nodes() if node["NodeID"] == node_id)
        for index in range(bundles_per_slice):
            selectors.append({"ray.io/tpu-slice-name": labels["ray.io/tpu-slice-name"]})
            if bundles_per_host:
                selectors[-1]["ray.io/tpu-worker-id"] = str(index // bundles_per_host)
    workers = create_group(name=name, bundles=[bundle] * len(selectors), bundle_label_selector=selectors, strategy=strategy)
    return workers + [each.id.hex() for each in claimed]


def read_groups(ids):
    """Returns groups in the dashboard's format. Its own list may omit them once 10,000 groups have been created."""
    return [
        {"name": row["name"], "state": row["state"], "bundles": [{"node_id": node} for node in row["bundles_to_node_id"].values()]}
        for row in map(placement_group_table, find_groups(ids))
        if row
    ]


def remove_groups(ids):
    for group in find_groups(ids):
        remove_placement_group(group)


OPERATIONS = {each.__name__: each for each in (read_request, request_resources, create_group, reserve_slices, read_groups, remove_groups)}
change = json.loads(os.environ["BERTH_CHANGE"])
ray.init(namespace="berth", log_to_driver=False)
print("BERTH_RESULT", json.dumps(OPERATIONS[change["op"]](**change["args"]) or []))
