"""A real Ray cluster whose real v2 autoscaler is stepped from here, for `record_runs.py`.

Nothing is decided by a timeout. The cluster is at rest when its own tables show that every actor is alive or reported as pending,
every placement group is created or has been tried again, and the resources in use are those of what runs. Only a cluster at rest is
shown to the autoscaler. A run that does not come to rest gives no answer.
"""

import collections
import inspect
import json
import logging
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback

import ray
from ray._private import state as gcs_state
from ray._private.node import Node
from ray._raylet import GcsClient
from ray.autoscaler.node_provider import NodeProvider
from ray.autoscaler.sdk import request_resources
from ray.autoscaler.v2 import autoscaler as autoscaler_module
from ray.autoscaler.v2.instance_manager.config import FileConfigReader
from ray.autoscaler.v2.sdk import get_cluster_resource_state
from ray.cluster_utils import Cluster
from ray.core.generated.autoscaler_pb2 import NodeStatus
from ray.core.generated.gcs_pb2 import ActorTableData, PlacementGroupStats, PlacementGroupTableData
from ray.core.generated.instance_manager_pb2 import Instance
from ray.util import placement_group, remove_placement_group

from record_core import QUICK  # importing it also replaces each raylet's two agents with idle processes

HEAD, STORE, HOUR_MS, GIVE_UP_S = "head", 80_000_000, 3_600_000, 240
IDLE_TIMEOUT_S = 1800
# Idle timers are most of a small cluster's work, so they are slow. A killed raylet refuses the health check at once, and one that
# is only slow has a minute.
SETTINGS = QUICK | {"enable_autoscaler_v2": True, "raylet_report_resources_period_milliseconds": 100,
                    "gcs_pull_resource_loads_period_milliseconds": 250, "gcs_create_placement_group_retry_min_interval_ms": 200,
                    "gcs_create_placement_group_retry_max_interval_ms": 250, "health_check_initial_delay_ms": 3000,
                    "health_check_period_ms": 1000, "health_check_failure_threshold": 2, "health_check_timeout_ms": 60_000,
                    "memory_monitor_refresh_ms": 0, "event_stats": False, "object_manager_timer_freq_ms": 5000,
                    "raylet_check_gc_period_milliseconds": 5000, "local_fs_monitor_interval_ms": 60_000, "worker_niceness": 0}
# An actor can wait although a node seems to have room, since the tables do not show single GPUs. That takes more readings to believe.
READINGS_AT_REST, READINGS_BESIDE_ROOM = 3, 12
WITHOUT_TOKEN = {"enable_token_auth": False} if "enable_token_auth" in inspect.signature(Cluster).parameters else {}
Node.start_api_server = lambda *arguments, **options: None  # Ray starts one even without a dashboard, and it takes seconds


class NoAnswer(Exception):
    """The run did not come to rest."""


class Cloud(NodeProvider):
    """Keeps the instances that the autoscaler asked for. `SteppedCluster` starts their raylets."""

    instances = {}

    def non_terminated_nodes(self, tag_filters):
        return [name for name, tags in list(self.instances.items()) if tag_filters.items() <= tags.items()]

    def node_tags(self, node_id):
        return self.instances.get(node_id, {})

    def is_running(self, node_id):
        return node_id in self.instances

    def internal_ip(self, node_id):
        return node_id

    def create_node_with_resources_and_labels(self, node_config, tags, count, resources, labels):
        for _ in range(count):
            self.instances[os.urandom(4).hex()] = dict(tags)

    def terminate_node(self, node_id):
        self.instances.pop(node_id, None)


@ray.remote
class Holder:
    pass


def matches(selector, labels):
    return all((labels.get(key) in text.removeprefix("!").removeprefix("in(").removesuffix(")").split(",")) != text.startswith("!")
               for key, text in selector.items())


def actor_options(workload):
    return workload.get("ray_actor_options", workload)


class Reading:
    """The cluster's tables at one moment."""

    def __init__(self, gcs):
        accessor = gcs_state.state._connect_and_get_accessor()
        self.actors = [each for each in map(ActorTableData.FromString, accessor.get_actor_table(None, None))
                       if each.state != each.DEAD and each.name.startswith(("w", "SERVE_REPLICA"))]
        self.groups = {each.placement_group_id: each for each in map(PlacementGroupTableData.FromString, accessor.get_placement_group_table())
                       if each.state != each.REMOVED}
        self.demand = get_cluster_resource_state(gcs)
        self.nodes = {node.node_id: node for node in self.demand.node_states if node.status != NodeStatus.DEAD}

    def actors_of(self, name):
        return [each for each in self.actors if name in each.name.replace("::", "#").split("#")]

    def hosts_of(self, workload):
        """The node of each of its units as Berth counts them, or None for one that does not run."""
        if workload["kind"] == "placement_group":
            (group,) = (each for each in self.groups.values() if each.name == workload["name"])
            return [bundle.node_id if group.state == group.CREATED else None for bundle in group.bundles]
        by_gang = sorted(self.actors_of(workload["name"]), key=lambda each: each.placement_group_id)
        return [each.address.node_id if each.state == each.ALIVE else None for each in by_gang]

    def waiting_actors(self):
        return [each for each in self.actors if each.state != each.ALIVE and not each.placement_group_id]

    def waiting_groups(self):
        return [each for each in self.groups.values() if each.state != each.CREATED]

    def unrest(self):
        """What shows that Ray is still at work, or None."""
        held = collections.Counter()
        for actor in self.actors:
            if actor.placement_group_id:
                group = self.groups.get(actor.placement_group_id)
                if group is None or (group.state == group.CREATED) != (actor.state == actor.ALIVE):
                    return "an actor has not followed its group"
            elif actor.state == actor.ALIVE:
                held[actor.address.node_id] += actor.required_resources.get("CPU", 0)
        for bundle in (bundle for group in self.groups.values() for bundle in group.bundles if bundle.node_id):
            held[bundle.node_id] += bundle.unit_resources.get("CPU", 0)
        if held.keys() - self.nodes.keys():
            return "work is on a node that has ended"
        for node in self.nodes.values():
            if abs(node.total_resources.get("CPU", 0) - node.available_resources.get("CPU", 0) - held[node.node_id]) > 1e-3:
                return "a node's use is not that of what runs on it"
        asked = sum(each.count for each in self.demand.pending_resource_requests
                    if not any("_group_" in name for name in each.request.resources_bundle))
        if asked != len(self.waiting_actors()):
            return f"{len(self.waiting_actors())} actors wait, and {asked} are reported"
        if len(self.demand.pending_gang_resource_requests) != len(self.waiting_groups()):
            return "the groups that wait are not those that are reported"
        return None

    def outline(self):
        return (sorted((each.actor_id, each.state, each.address.node_id) for each in self.actors),
                sorted((key, each.state) for key, each in self.groups.items()), sorted(self.nodes))

    def has_retried_since(self, earlier):
        return all(group.stats.scheduling_state == PlacementGroupStats.INFEASIBLE
                   or group.stats.scheduling_attempt >= earlier.groups[group.placement_group_id].stats.scheduling_attempt + 2
                   for group in self.waiting_groups())

    def seems_to_have_room(self, workload):
        options = actor_options(workload)
        needs = {"CPU": options.get("num_cpus", 0), "GPU": options.get("num_gpus", 0)}
        selectors = [each.get("label_selector", {}) for each in [options, *options.get("fallback_strategy", [])]]
        return any(matches(selector, node.labels) and all(node.available_resources.get(name, 0) >= amount for name, amount in needs.items())
                   for node in self.nodes.values() for selector in selectors)


class SteppedCluster:
    def __init__(self, cluster, folder, out_of_stock=None):
        self.out_of_stock = out_of_stock
        self.types, self.workloads, self.handles = cluster["node_types"], [], {}
        self.raylets, self.type_of, self.long_idle = {}, {}, set()
        self.deadline = time.monotonic() + GIVE_UP_S
        head = cluster["nodes"][0]["resources"]
        self.cluster = Cluster(shutdown_at_exit=False, **WITHOUT_TOKEN)
        Cloud.instances[HEAD] = {"ray-user-node-type": HEAD, "ray-node-type": "head"}
        self.start_raylet(HEAD, HEAD, {"resources": head}, include_dashboard=False, no_monitor=True, include_log_monitor=False,
                          _system_config=SETTINGS)
        ray.init(address=self.cluster.address, log_to_driver=False, logging_level=logging.ERROR)
        logging.disable(logging.WARNING)
        self.gcs = GcsClient(self.cluster.address)
        types = {name: {"node_config": {}} | kind for name, kind in self.types.items()}
        types[HEAD] = {"node_config": {}, "resources": head, "max_workers": 0}
        with open(f"{folder}/autoscaler.json", "w") as file:
            json.dump(dict(cluster_name="lab", head_node_type=HEAD, available_node_types=types, max_workers=cluster["max_workers"],
                           idle_timeout_minutes=IDLE_TIMEOUT_S / 60, upscaling_speed=1000, file_mounts={}, cluster_synced_files=[],
                           setup_commands=[], head_setup_commands=[], worker_setup_commands=[],
                           provider=dict(type="external", module=f"{__name__}.Cloud", disable_node_updaters=True,
                                         disable_launch_config_check=True)), file)
        config = FileConfigReader(file.name, skip_content_hash=True)
        config.refresh_cached_autoscaling_config = lambda: None  # the file does not change, and checking it is most of a round's time
        self.autoscaler = autoscaler_module.Autoscaler("lab", config, self.gcs)

    def start_raylet(self, instance, type_name, kind, **head_options):
        os.environ.update(RAY_CLOUD_INSTANCE_ID=instance, RAY_NODE_TYPE_NAME=type_name)
        self.type_of[instance] = type_name
        self.raylets[instance] = self.cluster.add_node(
            wait=False, num_cpus=kind["resources"].get("CPU", 0), num_gpus=kind["resources"].get("GPU", 0),
            labels=kind.get("labels", {}), object_store_memory=STORE, **head_options)

    def submit(self, workload):
        name, kind = workload["name"], workload["kind"]
        options = {key: value for key, value in workload.items() if key not in ("name", "kind", "count")}
        if kind == "request_resources":
            request_resources(**options)
            return
        self.workloads.append(workload)
        if kind == "placement_group":
            self.handles[name] = placement_group(name=name, **options)
        elif kind == "actor":
            self.handles[name] = [Holder.options(name=f"{name}#{index}", max_restarts=-1, **options).remote()
                                  for index in range(workload["count"])]
        else:
            self.deploy(name, options)

    def deploy(self, name, options):
        from ray import serve
        if "gang_scheduling_config" in options:
            options["gang_scheduling_config"] = serve.config.GangSchedulingConfig(**options["gang_scheduling_config"])
        serve.start(proxy_location="Disabled")
        replica = type("Replica", (), {})  # made here, so that it is sent by value
        deployment = serve.deployment(name=name, health_check_period_s=0.5, health_check_timeout_s=60, graceful_shutdown_wait_loop_s=0,
                                      **options)(replica)
        serve.run_many([serve.RunTarget(deployment.bind(), name=name, route_prefix=None)],
                       wait_for_ingress_deployment_creation=False, wait_for_applications_running=False)

    def remove(self, workload):
        """Ends actors or a placement group."""
        self.workloads.remove(workload)
        handle = self.handles.pop(workload["name"])
        if workload["kind"] == "placement_group":
            remove_placement_group(handle)
        else:
            for actor in handle:
                ray.kill(actor)

    def lose(self, instance):
        """Ends a node without warning, as a cloud does that takes it back."""
        Cloud.instances.pop(instance, None)
        self.raylets.pop(instance).kill_raylet(check_alive=False)

    def unrest(self, reading):
        if {node.instance_id for node in reading.nodes.values()} != self.raylets.keys():
            return "a node is starting or ending"
        wanted = {each["name"]: each.get("count", each.get("num_replicas", 0)) for each in self.workloads}
        if any(len(reading.actors_of(name)) != count for name, count in wanted.items()) or len(reading.actors) != sum(wanted.values()):
            return "actors are being submitted or ended"
        if len(reading.groups) != sum(map(groups_of, self.workloads)):
            return "groups are being submitted or ended"
        return reading.unrest()

    def rest(self):
        """Waits until Ray has placed what it can on the nodes that run, and returns that reading."""
        first, count, why = None, 0, None
        deadline = min(self.deadline, time.monotonic() + GIVE_UP_S / 4)
        while time.monotonic() < deadline:
            reading = Reading(self.gcs)
            why = self.unrest(reading)
            if why:
                first = None
            elif first is None or first.outline() != reading.outline():
                first, count = reading, 1
            else:
                count += 1
                waiting = {each.actor_id for each in reading.waiting_actors()}
                beside_room = any(reading.seems_to_have_room(each) for each in self.workloads
                                  if any(actor.actor_id in waiting for actor in reading.actors_of(each["name"])))
                if count >= (READINGS_BESIDE_ROOM if beside_room else READINGS_AT_REST) and reading.has_retried_since(first):
                    return reading
            time.sleep(0.25)
        raise NoAnswer(why or "a group is not tried again")

    def instances(self):
        return self.autoscaler._instance_manager._instance_storage.get_instances()[0].values()

    def draining(self):
        return {each.cloud_instance_id for each in self.instances()
                if each.status in (Instance.RAY_STOP_REQUESTED, Instance.RAY_STOPPING) and each.cloud_instance_id in self.raylets}

    def decide(self, reading):
        """Runs rounds of the autoscaler on one reading, as happens while real nodes boot, until it wants nothing more or drains a node."""
        for node in reading.nodes.values():
            if node.status == NodeStatus.IDLE and node.instance_id in self.long_idle:
                node.idle_duration_ms += HOUR_MS
        autoscaler_module.get_cluster_resource_state = lambda gcs: reading.demand
        before, in_flight = None, (Instance.QUEUED, Instance.REQUESTED)
        while time.monotonic() < self.deadline:
            if self.autoscaler.update_autoscaling_state() is None:
                raise NoAnswer("the autoscaler failed")
            now = {each.instance_id: each.status for each in self.instances()}
            if self.draining() or now == before and not any(status in in_flight for status in now.values()):
                return
            before = now
            time.sleep(0.01)
        raise NoAnswer("the autoscaler keeps changing its mind")

    def settle(self):
        """Alternates Ray's scheduling and its autoscaler until no node starts or ends, and returns the last reading."""
        while True:
            reading = self.rest()
            self.decide(reading)
            ended = self.draining() | (self.raylets.keys() - Cloud.instances.keys())
            booted = {name for name, tags in Cloud.instances.items() if tags["ray-user-node-type"] != self.out_of_stock} - self.raylets.keys()
            if not ended and not booted:
                return reading
            for instance in ended:
                self.lose(instance)
            if ended:
                continue  # an idle node is gone before the next round, and long before a new one has booted
            for instance in booted:  # in the order of their random names
                type_name = Cloud.instances[instance]["ray-user-node-type"]
                self.start_raylet(instance, type_name, self.types[type_name])


def groups_of(workload):
    if "gang_scheduling_config" in workload:
        return workload["num_replicas"] // workload["gang_scheduling_config"]["gang_size"]
    return int(workload["kind"] == "placement_group")


def in_own_process_group(name, action):
    """Calls `action` in a child with a RAY_TMPDIR of its own, and then ends all that the child started."""
    folder = tempfile.mkdtemp(dir=os.environ["HOME"], prefix="")
    child = os.fork()
    if child == 0:
        try:
            os.setpgid(0, 0)
            os.environ["RAY_TMPDIR"] = folder
            action()
        except BaseException:
            print(f"{name} gave no answer: {traceback.format_exc(limit=-2)}", file=sys.stderr, flush=True)
        finally:
            os._exit(0)
    os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
    os.killpg(child, signal.SIGKILL)
    os.waitpid(child, 0)
    shutil.rmtree(folder, ignore_errors=True)
