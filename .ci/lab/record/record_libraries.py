"""Records what Ray's libraries answer: options.jsonl and serve-pack.jsonl.

    .ci/lab/sealed python .ci/lab/record/record_libraries.py SEED FOLDER [--explain]

The generators only propose inputs. Every expected value is Ray's.

options.jsonl     A workload is valid when Ray declares and submits it without an error, on a
                  real one-node cluster. Nothing has to fit there. Negative amounts in bundles
                  and in request_resources are not proposed: Ray lets them through by oversight.
serve-pack.jsonl  The nodes that Serve's own pack scheduler targets when all the deployments are
                  pending in one pass, as those of one application are.
"""

import argparse
import contextlib
import copy
import importlib.util
import itertools
import json
import logging
import os
import random
import sys
import tempfile
import uuid
from collections import Counter
from pathlib import Path
from unittest import mock

# Ray reads these while it is imported.
os.environ["RAY_SERVE_USE_PACK_SCHEDULING_STRATEGY"] = "1"
os.environ["RAY_SERVE_USE_COMPACT_SCHEDULING_STRATEGY"] = "1"  # its name before 2.53
os.environ["RAY_enable_autoscaler_v2"] = "1"
os.environ["RAY_TRAIN_ENABLE_CONTROLLER_STRUCTURED_LOGGING"] = "0"

import ray
from ray import serve
from ray._private.accelerators import tpu as tpu_accelerators
from ray.autoscaler.sdk import request_resources
from ray.serve._private import deployment_scheduler as scheduling
from ray.serve._private.application_state import override_deployment_info
from ray.serve._private.cluster_node_info_cache import DefaultClusterNodeInfoCache
from ray.serve._private.common import DeploymentID, ReplicaID
from ray.serve._private.default_impl import _default_create_placement_group
from ray.serve._private.deployment_info import DeploymentInfo
from ray.serve.schema import ServeApplicationSchema
from ray.train import RunConfig, ScalingConfig
from ray.train.v2._internal.constants import is_v2_enabled
from ray.train.v2._internal.exceptions import WorkerGroupStartupFailedError
from ray.train.v2._internal.execution.controller.controller import TrainController
from ray.train.v2._internal.execution.worker_group import worker_group
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer
from ray.util.placement_group import PlacementGroup

RAY_VERSION = "2.54.0"
# The two classes became one in later releases.
Scheduler = getattr(scheduling, "DefaultDeploymentScheduler", scheduling.DeploymentScheduler)
GIB = 2**30
STRATEGIES = ["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"]
GPU_TYPES = ["A100", "H100", "L4", "T4"]
LABELS = {
    "zone": ["a", "b", "c"],
    "ray.io/market-type": ["spot", "on-demand"],
    "team": ["search", "ads"],
}


def arguments(workload):
    """A workload's Ray arguments, as a copy: Ray writes its defaults into what it is given."""
    return {k: copy.deepcopy(v) for k, v in workload.items() if k not in ("name", "kind", "count")}


# ---------------------------------------------------------------------------------------------
# Driving Serve's scheduler


class Idle:
    def __call__(self):
        pass


class FixedNodes(DefaultClusterNodeInfoCache):
    """Serve's view of the cluster, filled from scenario nodes and keeping their order."""

    def __init__(self, nodes):
        super().__init__(gcs_client=None)
        self.by_hex = {node["id"].encode().hex().ljust(56, "0"): node for node in nodes}
        for key, node in self.by_hex.items():
            self._cached_node_labels[key] = node.get("labels", {})
            self._cached_total_resources_per_node[key] = node["resources"]
            self._cached_available_resources_per_node[key] = free_resources(node)

    def get_active_node_ids(self):
        return list(self.by_hex)


def free_resources(node):
    return {**node["resources"], **node.get("available", {})}


def declare(workload):
    return serve.deployment(name=workload["name"], **arguments(workload))(Idle)


def replica_requests(scheduler, deployment, actor_def, count):
    """Registers a deployment and builds the requests that the controller would for it."""
    config = deployment._replica_config
    deployment_id = DeploymentID(deployment.name, "app")
    scheduler.on_deployment_created(deployment_id, scheduling.SpreadDeploymentSchedulingPolicy())
    scheduler.on_deployment_deployed(deployment_id, config)
    selectors = getattr(config, "placement_group_bundle_label_selector", None)
    requests = [
        scheduling.ReplicaSchedulingRequest(
            replica_id=ReplicaID(str(index), deployment_id),
            actor_def=actor_def,
            actor_resources=config.resource_dict,
            actor_options={"name": uuid.uuid4().hex, **config.ray_actor_options},
            actor_init_args=(),
            on_scheduled=lambda *_, **__: None,
            placement_group_bundles=config.placement_group_bundles,
            placement_group_strategy=config.placement_group_strategy,
            max_replicas_per_node=config.max_replicas_per_node,
            **({"placement_group_bundle_label_selector": selectors} if selectors else {}),
        )
        for index in range(count)
    ]
    return {deployment_id: requests}


# ---------------------------------------------------------------------------------------------
# options.jsonl: asking Ray


class Submitted(Exception):
    """Raised where Ray would begin to wait for what it has submitted."""


def remote_options(workload):
    """A scenario's `resources` may hold CPU, GPU and memory; Ray has an argument for each."""
    options = arguments(workload)
    for resource, argument in (("CPU", "num_cpus"), ("GPU", "num_gpus"), ("memory", "memory")):
        if resource in options.get("resources", {}):
            assert argument not in options
            options[argument] = options["resources"].pop(resource)
    return options


def submit_actor(workload):
    ray.kill(ray.remote(Idle).options(**remote_options(workload)).remote())


def submit_task(workload):
    ray.cancel(ray.remote(lambda: None).options(**remote_options(workload)).remote())


def submit_placement_group(workload):
    ray.util.placement_group(**arguments(workload))


def submit_request_resources(workload):
    request_resources(**arguments(workload))


def submit_replica(deployment):
    """Serve logs an error from starting a replica and carries on; this raises it instead."""

    def raise_current(_message):
        raise

    scheduler = Scheduler(FixedNodes([]), "head", _default_create_placement_group)
    with mock.patch.object(scheduling.logger, "exception", raise_current):
        scheduler.schedule(replica_requests(scheduler, deployment, ray.remote(Idle), 1), {})


def submit_serve_deployment(workload):
    submit_replica(declare(workload))


def submit_serve_config(workload):
    """The same deployment, its options given by a Serve config file instead of the decorator."""
    name = workload["name"]
    config = ServeApplicationSchema(
        import_path="app:app", deployments=[{"name": name, **arguments(workload)}]
    )
    deployment = declare({"name": name})
    info = DeploymentInfo(deployment._deployment_config, deployment._replica_config, 0, "job")
    deployment._replica_config = override_deployment_info({name: info}, config)[name].replica_config
    submit_replica(deployment)


@contextlib.contextmanager
def free_slices():
    """Stands in for the one step that needs TPU hosts: waiting for the head of a free slice."""
    real = getattr(tpu_accelerators, "reserve_tpu_slice", None)

    def reserve(*given, **named):
        with mock.patch.object(ray, "wait", lambda refs, **_: (refs, [])), \
                mock.patch.object(tpu_accelerators, "fetch_tpu_slice_name_from_pg", lambda _: "slice-0"):
            return real(*given, **named)

    with contextlib.ExitStack() as patches:
        for name, module in list(sys.modules.items()):
            if real and name.startswith("ray.") and vars(module).get("reserve_tpu_slice") is real:
                patches.enter_context(mock.patch.object(module, "reserve_tpu_slice", reserve))
        yield


def submit_tpu_slice(workload):
    if not importlib.util.find_spec("ray.util.tpu"):
        raise TypeError("there is no ray.util.tpu")
    slices = importlib.import_module("ray.util.tpu")
    with free_slices():
        slices.slice_placement_group(**arguments(workload))


class SubmitOnlyWorkerGroup(worker_group.WorkerGroup):
    """Takes its placement group as ready, and stops at the first call to a worker."""

    def _start(self, *given, **named):
        with mock.patch.object(PlacementGroup, "wait", return_value=True), \
                mock.patch.object(PlacementGroup, "ready", lambda _: ray.put(None)), \
                mock.patch.object(worker_group, "SynchronizationActor"), \
                mock.patch.object(worker_group.WorkerGroupStateBuilder, "shutdown"), \
                mock.patch.object(ray.actor.ActorMethod, "remote", side_effect=Submitted):
            super()._start(*given, **named)


class SubmitOnlyController(TrainController):
    worker_group_cls = SubmitOnlyWorkerGroup


class NotAsked(Exception):
    """The question cannot be put to this release."""


def submit_train(workload):
    """Goes on past ScalingConfig, which leaves many checks to the start of the run."""
    if not is_v2_enabled():
        raise NotAsked("only Train v2 is driven")
    config = ScalingConfig(**arguments(workload))
    with tempfile.TemporaryDirectory() as storage, free_slices(), contextlib.suppress(Submitted):
        trainer = DataParallelTrainer(
            lambda: None, scaling_config=config, run_config=RunConfig(storage_path=storage)
        )
        if config.num_workers == 0:  # local mode, which starts no worker
            return
        # Before 2.54 a callback reserves the slice. The real policy would start an actor, and checks nothing.
        callbacks = [each for each in trainer._create_default_callbacks() if type(each).__name__ == "TPUReservationCallback"]
        policy = mock.Mock(scaling_config=config, on_controller_start_worker_group=lambda **_: None)
        controller = SubmitOnlyController(None, trainer.train_run_context, policy, None, callbacks)
        controller._generate_run_attempt_id()
        # Some releases return the failure, and others raise it.
        failure = controller._start_worker_group(config.num_workers, config._resources_per_worker_not_none)
        raise failure.controller_failure


SUBMIT = {
    "actor": submit_actor,
    "task": submit_task,
    "placement_group": submit_placement_group,
    "request_resources": submit_request_resources,
    "serve_deployment": submit_serve_deployment,
    "train": submit_train,
    "tpu_slice": submit_tpu_slice,
}


def refusal(workload, submit=None):
    """Ray's complaint about the workload, or None. Any other kind of error stops the recorder."""
    try:
        (submit or SUBMIT[workload["kind"]])(workload)
        return None
    except (ValueError, TypeError, ZeroDivisionError) as error:
        return f"{type(error).__name__}: {' '.join(str(error).split())}"
    except WorkerGroupStartupFailedError as error:  # later releases wrap a slice's ValueError in it
        if not isinstance(error.__context__, ValueError):
            raise
        return f"ValueError: {error}"
    finally:
        for key, group in ray.util.placement_group_table().items():
            if group["state"] != "REMOVED":
                group_id = ray.PlacementGroupID(bytes.fromhex(key))
                ray.util.remove_placement_group(PlacementGroup(group_id))


# ---------------------------------------------------------------------------------------------
# options.jsonl: proposing workloads

TOPOLOGIES = {
    "v2": ["4x4", "4x8", "8x8"],
    "v3": ["4x4", "4x8", "8x8"],
    "v4": ["2x2x1", "2x2x2", "2x2x4", "2x4x4", "4x4x4"],
    "v5p": ["2x2x1", "2x2x2", "2x2x4", "2x4x4", "4x4x4"],
    "v5litepod": ["2x2", "2x4", "4x4", "4x8", "8x8"],
    "v6e": ["1x1", "2x2", "2x4", "4x4", "4x8"],
    "v7x": ["2x2x1", "2x2x2", "2x2x4", "4x4x4"],
}
UNUSUAL_SLICES = [
    ("v4", "4x4x12"), ("v4", "8x4x4"), ("v4", "12x12x16"), ("v5p", "4x8x20"), ("v5p", "4x4x24"),
    ("v6e", "2x8"), ("v6e", "16x16"), ("v5litepod", "1x1"), ("v3", "16x32"), ("v7x", "8x8x16"),
]  # fmt: skip
UNLISTED_SLICES = [
    ("v4", "4x2x2"), ("v4", "2x2x8"), ("v4", "8x16x16"), ("v4", "4x4x20"), ("v5p", "2x4x2"),
    ("v5p", "4x4x28"), ("v6e", "4x2"), ("v6e", "8x4"), ("v6e", "16x32"), ("v6e", "3x3"),
    ("v5litepod", "4x16"), ("v2", "2x2"), ("v3", "2x2"), ("v7x", "4x4x12"), ("v7x", "1x1x1"),
]  # fmt: skip
WRONG_STRATEGIES = ["pack", "STRICT", "STRICT-PACK", "DEFAULT", "strict_spread", "BINPACK"]


class Proposer:
    """Ordinary workloads, and changes to them that Ray may or may not put up with."""

    def __init__(self, rng):
        self.rng = rng
        self.pick = lambda *choices: copy.deepcopy(rng.choice(choices))

    def maybe(self, chance, **fields):
        return fields if self.rng.random() < chance else {}

    def selector(self):
        keys = self.rng.sample(sorted(LABELS), self.pick(1, 1, 2))
        return {key: self.pick(*LABELS[key]) for key in keys}

    def selectors(self, count):
        return [self.selector() for _ in range(count)]

    def other_length(self, items):
        return self.selectors(self.pick(*(n for n in range(2, 6) if n != items)))

    def fallbacks(self):
        return [{"label_selector": s} for s in self.selectors(self.pick(1, 2))]

    def wrong_fallback(self):
        """An entry that Ray has no use for, sometimes after good ones."""
        return self.pick([], self.fallbacks()) + [
            self.pick(
                {},
                self.selector(),
                {"label_selector": self.selector(), "num_gpus": 1},
                {"resources": {"TPU": 4}},
                {"label_selector": [self.selector()]},
                "spot",
            )
        ]

    def bundles(self):
        shapes = [{"CPU": 1}, {"CPU": 4}, {"GPU": 1}, {"CPU": 2, "GPU": 2}, {"TPU": 4}]
        return [self.pick(*shapes) for _ in range(self.pick(1, 2, 2, 3, 4))]

    def remote(self):
        return {
            **self.maybe(0.4, count=self.pick(2, 3, 8)),
            **self.maybe(0.6, label_selector=self.selector()),
            **self.maybe(0.25, scheduling_strategy=self.pick("DEFAULT", "SPREAD")),
        }

    def group(self):
        return {"bundles": self.bundles(), **self.maybe(0.7, strategy=self.pick(*STRATEGIES))}

    def request(self):
        return {**self.maybe(0.4, num_cpus=self.pick(2, 8, 64)), "bundles": self.bundles()}

    def replicas(self):
        return {
            "num_replicas": self.pick(1, 2, 3, 8),
            "ray_actor_options": {
                **self.maybe(0.6, num_cpus=self.pick(0.5, 1, 2)),
                **self.maybe(0.6, label_selector=self.selector()),
            },
        }

    def grouped_replicas(self):
        first = self.pick({"CPU": 1}, {"CPU": 2}, {"CPU": 1, "GPU": 1})
        return {
            "num_replicas": self.pick(1, 2, 4),
            "placement_group_bundles": [first] + self.bundles(),
            **self.maybe(0.6, placement_group_strategy=self.pick(*STRATEGIES)),
        }

    def workers(self):
        return {
            "num_workers": self.pick(2, 3, 4),
            **self.maybe(0.3, placement_strategy=self.pick(*STRATEGIES)),
        }

    def tpu_workers(self):
        version, topology, hosts = self.pick(
            ("V4", "2x2x2", 2), ("V4", "2x2x4", 4), ("V5P", "2x2x2", 2), ("V5P", "2x4x4", 8),
            ("V6E", "4x4", 4), ("V5LITEPOD", "4x4", 4), ("V7X", "2x2x4", 4),
        )  # fmt: skip
        return {
            "num_workers": hosts * self.pick(1, 1, 2),
            "use_tpu": True,
            "topology": topology,
            "accelerator_type": f"TPU-{version}",
            **self.maybe(0.7, resources_per_worker={"TPU": 4}),
        }

    def slices(self):
        version = self.pick(*TOPOLOGIES)
        return {
            "topology": self.pick(*TOPOLOGIES[version]),
            "accelerator_version": version,
            **self.maybe(0.5, num_slices=self.pick(1, 2, 3)),
        }

    def families(self):
        """Rows of (kinds, ordinary workload, {name: change}); a change to None drops the key."""
        pick, selector, selectors = self.pick, self.selector, self.selectors

        def actor(w, **options):
            return {"ray_actor_options": {**w.get("ray_actor_options", {}), **options}}

        def plus_bundle(w, bundle, key="bundles"):
            return {key: w[key] + [bundle]}

        def shape(version, topology):
            return {"accelerator_version": version, "topology": topology}

        def other_rank(w):
            return {"topology": "2x2x4" if w["topology"].count("x") == 1 else "4x4"}

        bundles, bundle_selector = "placement_group_bundles", "placement_group_bundle_label_selector"
        # fmt: off
        return [
            (["actor", "task"], self.remote, {
                "defaults": lambda w: {},
                "resources": lambda w: {"resources": pick(
                    {"CPU": 1, "GPU": 0.5}, {"CPU": 2, "memory": 4 * GIB}, {"GPU": 2}, {"disk": 2.5})},
                "arguments": lambda w: {"num_cpus": pick(0, 2), "num_gpus": pick(0.25, 1, 4),
                                        "accelerator_type": pick(*GPU_TYPES)},
                "fractional-cpu": lambda w: {"num_cpus": pick(0.001, 0.1, 1.5, 2.25)},
                "tpu-chips": lambda w: {"resources": {"TPU": pick(1, 2, 4, 8)}},
                "fallback": lambda w: {"fallback_strategy": self.fallbacks()},
                "fallback-anywhere": lambda w: {"fallback_strategy": pick([], [{"label_selector": {}}])},
                "wrong-fallback-entry": lambda w: {"fallback_strategy": self.wrong_fallback()},
                "fallback-not-a-list": lambda w: {"fallback_strategy": {"label_selector": selector()}},
                "selector-is-a-list": lambda w: {"label_selector": selectors(pick(1, 2))},
                "gpu-fraction-above-one": lambda w: pick(
                    {"num_gpus": pick(1.5, 2.5)}, {"resources": {"CPU": 1, "GPU": pick(1.25, 3.5)}}),
                "negative": lambda w: pick({"num_cpus": -1}, {"num_gpus": -1}, {"memory": -GIB},
                                           {"resources": {"disk": -2}}),
                "too-fine": lambda w: {pick("num_cpus", "num_gpus"): 0.00001},
                "odd-tpu-chips": lambda w: {"resources": {"TPU": pick(0.5, 3, 6, 16)}},
                "unknown-strategy": lambda w: {"scheduling_strategy": pick("PACK", "spread", "STRICT_SPREAD")},
            }),
            (["placement_group"], self.group, {
                "plain": lambda w: {},
                "selectors": lambda w: {"bundle_label_selector": selectors(len(w["bundles"]))},
                "one-selector-empty": lambda w: {"bundle_label_selector": selectors(len(w["bundles"]) - 1) + [{}]},
                "partly-zero-bundle": lambda w: plus_bundle(w, pick({"CPU": 0, "GPU": 1}, {"CPU": 2, "GPU": 0})),
                "fractions": lambda w: plus_bundle(w, pick({"CPU": 1.5}, {"GPU": 0.5}, {"CPU": 0.25, "memory": GIB})),
                "odd-tpu-chips": lambda w: plus_bundle(w, {"TPU": pick(3, 6)}),
                "selector-count": lambda w: {"bundle_label_selector": self.other_length(len(w["bundles"]))},
                "single-selector": lambda w: {**plus_bundle(w, {"CPU": 1}), "bundle_label_selector": selectors(1)},
                "no-selectors": lambda w: {"bundle_label_selector": []},
                "selector-not-a-list": lambda w: {"bundle_label_selector": selector()},
                "unknown-strategy": lambda w: {"strategy": pick(*WRONG_STRATEGIES)},
                "no-bundles": lambda w: {"bundles": pick([], None)},
                "empty-bundle": lambda w: plus_bundle(w, pick({}, {"CPU": 0}, {"CPU": 0, "GPU": 0})),
                "gpu-fraction-above-one": lambda w: plus_bundle(w, {"CPU": 1, "GPU": pick(1.5, 2.5)}),
            }),
            (["request_resources"], self.request, {
                "plain": lambda w: {},
                "cpus-only": lambda w: {"num_cpus": pick(0, 1, 16, 100), "bundles": None},
                "selectors": lambda w: {"bundle_label_selectors": selectors(len(w["bundles"]))},
                "one-selector-empty": lambda w: {"bundle_label_selectors": [{}] + selectors(len(w["bundles"]) - 1)},
                "cpus-and-selectors": lambda w: {"num_cpus": pick(3, 12),
                                                 "bundle_label_selectors": selectors(len(w["bundles"]))},
                "no-bundles": lambda w: {"bundles": []},
                "selector-count": lambda w: {"bundle_label_selectors": self.other_length(len(w["bundles"]))},
                "single-selector": lambda w: {**plus_bundle(w, {"GPU": 1}), "bundle_label_selectors": selectors(1)},
                "selectors-without-bundles": lambda w: {"num_cpus": pick(1, 2), "bundles": None,
                                                        "bundle_label_selectors": selectors(pick(1, 2))},
                "selector-not-a-list": lambda w: {"bundle_label_selectors": selector()},
                "fractional-bundle": lambda w: plus_bundle(w, pick({"GPU": 0.5}, {"CPU": 0.25}, {"CPU": 1.5})),
                "fractional-cpus": lambda w: {"num_cpus": pick(0.5, 2.5)},
            }),
            (["serve_deployment"], self.replicas, {
                "plain": lambda w: {},
                "accelerators": lambda w: actor(w, **pick(
                    {"num_gpus": 0.5}, {"num_gpus": 2, "accelerator_type": "L4"}, {"resources": {"TPU": 4}})),
                "fallback": lambda w: actor(w, fallback_strategy=self.fallbacks()),
                "fallback-anywhere": lambda w: actor(w, fallback_strategy=pick([], [{"label_selector": {}}])),
                "cap": lambda w: {"max_replicas_per_node": pick(1, 2, 3, 100)},
                "cap-out-of-range": lambda w: {"max_replicas_per_node": pick(0, -1, 101, 1000)},
                "replica-count": lambda w: {"num_replicas": pick(0, -1)},
                "wrong-fallback-entry": lambda w: actor(w, fallback_strategy=self.wrong_fallback()),
                "negative": lambda w: actor(w, **{pick("num_cpus", "num_gpus", "memory"): -1}),
                "gpu-fraction-above-one": lambda w: actor(w, num_gpus=pick(1.5, 2.5)),
                "gpu-under-resources": lambda w: actor(w, resources={pick("CPU", "GPU"): 1}),
                "selector-without-bundles": lambda w: {bundle_selector: selectors(1)},
                "strategy-without-bundles": lambda w: {"placement_group_strategy": pick(*STRATEGIES)},
            }),
            (["serve_deployment"], self.grouped_replicas, {
                "bundles": lambda w: {},
                "bundle-selectors": lambda w: {bundle_selector: selectors(len(w[bundles]))},
                "single-bundle-selector": lambda w: {bundle_selector: selectors(1)},
                "actor-fills-bundle": lambda w: actor(w, num_cpus=w[bundles][0]["CPU"]),
                "no-cpu-actor": lambda w: {**actor(w, num_cpus=0), bundles: [{"GPU": 1}] + w[bundles][1:]},
                "bundle-selector-count": lambda w: {bundle_selector: self.other_length(len(w[bundles]))},
                "cap-with-bundles": lambda w: {"max_replicas_per_node": pick(1, 2)},
                "actor-over-bundle": lambda w: actor(w, **pick(
                    {"num_cpus": 4}, {"num_gpus": 2}, {"resources": {"TPU": 4}})),
                "default-cpu-over-bundle": lambda w: {bundles: [pick({"GPU": 1}, {"TPU": 4}, {"CPU": 0.5})] + w[bundles]},
                "actor-needs-more-than-bundles": lambda w: actor(w, **pick(
                    {"accelerator_type": pick(*GPU_TYPES)}, {"memory": GIB})),
                "unknown-strategy": lambda w: {"placement_group_strategy": pick(*WRONG_STRATEGIES)},
                "empty-bundles": lambda w: pick({bundles: []}, plus_bundle(w, {}, bundles)),
            }),
            (["train"], self.workers, {
                "plain": lambda w: self.maybe(0.7, resources_per_worker={"CPU": pick(0.5, 2, 8)}),
                "gpu": lambda w: {"use_gpu": True, **self.maybe(0.5, accelerator_type=pick(*GPU_TYPES)),
                                  **self.maybe(0.6, resources_per_worker=pick({"GPU": 0.5}, {"GPU": 2}, {"CPU": 4}))},
                "one-selector": lambda w: {"label_selector": selector()},
                "selector-list": lambda w: {"label_selector": selectors(w["num_workers"])},
                "one-tpu-worker": lambda w: {"num_workers": 1, "use_tpu": True, "resources_per_worker": {"TPU": 4},
                                             **self.maybe(0.6, label_selector=selector())},
                "selector-count": lambda w: {"label_selector": self.other_length(w["num_workers"])},
                "list-of-one-selector": lambda w: {"label_selector": selectors(1)},
                "accelerator-without-switch": lambda w: {"resources_per_worker": pick({"GPU": 1}, {"TPU": 4})},
                "gpu-and-tpu": lambda w: {"use_gpu": True, "use_tpu": True},
                "unknown-strategy": lambda w: {"placement_strategy": pick(*WRONG_STRATEGIES)},
                "gpu-fraction-above-one": lambda w: {"use_gpu": True, "resources_per_worker": {"GPU": 1.5}},
                "negative": lambda w: pick({"num_workers": -1}, {"resources_per_worker": {"CPU": -1}}),
                "empty-worker": lambda w: {"resources_per_worker": {"CPU": 0}},
            }),
            (["train"], self.tpu_workers, {
                "tpu": lambda w: {},
                "tpu-half-hosts": lambda w: {"num_workers": w["num_workers"] * 2, "resources_per_worker": {"TPU": 2}},
                "tpu-with-selector": lambda w: {"label_selector": pick(selector(), selectors(w["num_workers"]))},
                "tpu-incomplete": lambda w: {pick("topology", "accelerator_type"): None},
                "tpu-partial-slice": lambda w: {"num_workers": w["num_workers"] + 1},
                "tpu-chips-per-worker": lambda w: {"resources_per_worker": pick({"TPU": 3}, {"TPU": 0}, {"CPU": 8})},
                "tpu-unknown-type": lambda w: {"accelerator_type": pick("TPU-V5E", "TPU-V6", "A100")},
                "tpu-wrong-rank": lambda w: {"num_workers": 4, **other_rank(w)},
            }),
            (["tpu_slice"], self.slices, {
                "plain": lambda w: {},
                "several": lambda w: {"num_slices": pick(2, 4)},
                "unusual-topology": lambda w: shape(*pick(*UNUSUAL_SLICES)),
                "upper-case": lambda w: {"accelerator_version": w["accelerator_version"].upper()},
                "unlisted-topology": lambda w: shape(*pick(*UNLISTED_SLICES)),
                "wrong-rank": other_rank,
                "malformed-topology": lambda w: {"topology": pick("2x2x", "4*4", "2,2,2", "v4-16", None)},
                "unknown-version": lambda w: pick(shape("v5e", "4x4"), shape("v6", "4x4"), shape("TPU-V4", "2x2x2"),
                                                  shape("v4-16", "2x2x2"), shape("tpu7x", "2x2x2")),
                "slice-count": lambda w: {"num_slices": pick(0, -1)},
            }),
        ]
        # fmt: on


def option_cases(rng, count, seen, explain):
    """Goes round all the changes until half the cases are accepted ones and half refused."""
    changes = [
        (kinds, ordinary, name, change)
        for kinds, ordinary, family in Proposer(rng).families()
        for name, change in family.items()
    ]
    room = {True: count - count // 2, False: count // 2}
    while any(room.values()):
        for kinds, ordinary, name, change in rng.sample(changes, len(changes)):
            kind = rng.choice(kinds)
            control = {"name": "w", "kind": kind, **ordinary()}
            workload = {k: v for k, v in {**control, **change(control)}.items() if v is not None}
            complaint = refusal(workload)
            valid = complaint is None
            if not room[valid] or json.dumps(workload, sort_keys=True) in seen:
                continue
            # The change, and not the way of calling, must be what Ray objects to.
            assert valid or refusal(control) is None, control
            if kind == "serve_deployment":
                if valid != (refusal(workload, submit_serve_config) is None):
                    continue
            if explain:
                print(kind, name, json.dumps(arguments(workload)), "=>", complaint or "accepted")
            seen.add(json.dumps(workload, sort_keys=True))
            room[valid] -= 1
            scenario = {"version": 1, "workloads": [workload]}
            yield f"{kind.replace('_', '-')}-{name}", scenario, {"valid": valid}


# ---------------------------------------------------------------------------------------------
# serve-pack.jsonl


class NoActor:
    """Takes the place of the replica's actor class, so that nothing starts."""

    def options(self, **_):
        return self

    def remote(self):
        return None


def pack(nodes, *passes):
    """Replicas by deployment and target node; None stands for no target."""
    view = FixedNodes(nodes)
    scheduler = Scheduler(view, "head", lambda request: None)
    for deployments in passes:
        upscales = {}
        for deployment in deployments:
            upscales |= replica_requests(scheduler, deployment, NoActor(), deployment.num_replicas)
        scheduler.schedule(upscales, {})
    return {
        deployment_id.name: Counter(
            view.by_hex[replica.target_node_id]["id"] if replica.target_node_id else None
            for replica in replicas.values()
        )
        for deployment_id, replicas in scheduler._launching_replicas.items()
    }


def demand(deployment):
    config = deployment._replica_config
    total = Counter()
    for part in config.placement_group_bundles or [config.resource_dict]:
        total.update(part)
    return total


def overcommits(nodes, deployments, answer):
    """Serve can target more than a partly used node has free; Ray core then moves the excess."""
    for node in nodes:
        used = Counter()
        for deployment in deployments:
            for resource, amount in demand(deployment).items():
                used[resource] += amount * answer[deployment.name][node["id"]]
        free = free_resources(node)
        if any(amount > free.get(resource, 0) + 1e-9 for resource, amount in used.items()):
            return True
    return False


def sort_depends_on_hashing(deployments):
    """Past GPU, CPU and memory, Serve compares resources in the order of a Python set."""
    for pair in itertools.combinations(deployments, 2):
        first, second = map(demand, pair)
        differing = {key for key in {*first, *second} if first[key] != second[key]}
        caps = sum((d._replica_config.max_replicas_per_node or 1) > 1 for d in pair)
        if not differing & {"GPU", "CPU", "memory"} and len(differing) + caps > 1:
            return True
    return False


def same_in_every_order(nodes, deployments, answer):
    """Tries every node order, each also with memory a few bytes apart, as on real machines."""
    for order in itertools.permutations(nodes):
        uneven = copy.deepcopy(order)
        for rank, node in enumerate(uneven):
            node["resources"]["memory"] = node["resources"].get("memory", 0) + rank
        if any(pack(variant, deployments) != answer for variant in (uneven, order)):
            return False
    return True


class PackProposer(Proposer):
    def node(self, node_id, theme):
        resources = {"CPU": self.pick(4, 8, 8) if theme == "memory" else self.pick(2, 3, 4, 6, 8, 12, 16)}
        labels = {key: self.pick(*values) for key, values in LABELS.items() if self.rng.random() < 0.8}
        accelerator = self.pick(None, None, None, "L4", "A100", "TPU-V6E")
        if accelerator:
            chips = {"TPU": self.pick(4, 8)} if "TPU" in accelerator else {"GPU": self.pick(1, 2, 4, 8)}
            resources |= {**chips, f"accelerator_type:{accelerator}": 1}
            labels["ray.io/accelerator-type"] = accelerator
        resources["memory"] = self.pick(8, 12, 16, 24, 32, 64) * GIB
        node = {"id": node_id, "resources": resources, "labels": labels}
        if theme == "busy" and self.rng.random() < 0.5:
            node["available"] = {"CPU": self.rng.randrange(resources["CPU"])}
        return node

    def selector(self):
        key = self.pick(*LABELS)
        one, two = self.rng.sample(LABELS[key], 2)
        return {key: self.pick(one, one, one, f"!{one}", f"in({one},{two})", f"!in({one})")}

    def deployment(self, name, theme):
        def chance(feature):
            return 0.8 if theme == feature else 0.15

        workload = {"name": name, "kind": "serve_deployment", "num_replicas": self.pick(1, 2, 2, 3, 4, 5)}
        if self.rng.random() < chance("strict-pack"):
            shapes = [{"CPU": 1}, {"CPU": 2}, {"CPU": 1, "GPU": 1}, {"CPU": 1, "memory": 4 * GIB}]
            bundles = [self.pick(*shapes) for _ in range(self.pick(1, 2, 2, 3))]
            selectors = self.selectors(self.pick(1, len(bundles)))
            return workload | {
                "num_replicas": self.pick(1, 2, 3),
                "placement_group_bundles": bundles,
                "placement_group_strategy": "STRICT_PACK",
                **self.maybe(0.5, placement_group_bundle_label_selector=selectors),
            }
        options = {
            **self.maybe(0.7, num_cpus=self.pick(0.5, 1, 2, 2, 3, 4)),
            **self.maybe(chance("memory"), memory=self.pick(2, 4, 8) * GIB),
        }
        if self.rng.random() < chance("accelerator"):
            options |= self.pick(
                {"num_gpus": 0.5}, {"num_gpus": 1}, {"num_gpus": 2}, {"resources": {"TPU": 4}},
                {"num_gpus": 1, "accelerator_type": self.pick("L4", "A100")},
            )  # fmt: skip
        if self.rng.random() < chance("fallback"):
            last = self.pick([], [{"label_selector": {}}])
            options |= {"label_selector": self.selector(), "fallback_strategy": self.fallbacks() + last}
        elif self.rng.random() < chance("selector"):
            options["label_selector"] = self.selector()
        if options:
            workload["ray_actor_options"] = options
        return workload | self.maybe(chance("cap"), max_replicas_per_node=self.pick(1, 1, 2, 3))


def without(value, *keys):
    if isinstance(value, dict):
        return {k: without(v, *keys) for k, v in value.items() if k not in keys}
    return [without(item, *keys) for item in value] if isinstance(value, list) else value


THEMES = ["fit", "order", "selector", "fallback", "strict-pack", "cap", "accelerator", "memory", "busy"]
THEME_KEYS = {
    "selector": ["label_selector"],
    "cap": ["max_replicas_per_node"],
    "accelerator": ["num_gpus", "resources", "accelerator_type"],
    "memory": ["memory"],
    "strict-pack": ["placement_group_bundles", "placement_group_strategy", "placement_group_bundle_label_selector"],
}  # fmt: skip


def theme_matters(theme, nodes, workloads, answer):
    """Whether the case would catch a scheduler that ignored its theme."""
    deployments = [declare(workload) for workload in workloads]
    if theme == "fit":
        return len({node for targets in answer.values() for node in targets}) > 1
    if theme == "order":
        return pack(nodes, *([deployment] for deployment in deployments)) != answer
    if theme == "busy":
        return pack(without(nodes, "available"), deployments) != answer
    if theme == "fallback":
        return any(
            not ray._raylet.node_labels_match_selector(node["labels"], d.ray_actor_options.get("label_selector", {}))
            for d in deployments
            for node in nodes
            if answer[d.name][node["id"]]
        )
    plain = without(workloads, *THEME_KEYS[theme])
    if theme == "selector":
        plain = without(plain, "fallback_strategy")
    return pack(nodes, [declare(workload) for workload in plain]) != answer


def units_by_node(deployments, answer):
    return {
        d.name: {
            node: replicas * len(d._replica_config.placement_group_bundles or [None])
            for node, replicas in sorted(answer[d.name].items())
        }
        for d in deployments
    }


def pack_case(proposer, theme):
    nodes = [proposer.node(node_id, theme) for node_id in "abcde"[: proposer.pick(2, 3, 3, 4, 4, 5)]]
    names = ["api", "embed", "rank"][: proposer.pick(1, 2, 2, 3, 3)]
    workloads = [proposer.deployment(name, theme) for name in names]
    deployments = [declare(workload) for workload in workloads]
    if sort_depends_on_hashing(deployments):
        return None
    answer = pack(nodes, deployments)
    if (
        any(None in targets for targets in answer.values())
        or overcommits(nodes, deployments, answer)
        or not same_in_every_order(nodes, deployments, answer)
        or not theme_matters(theme, nodes, workloads, answer)
    ):
        return None
    scenario = {
        "version": 1,
        "settings": {"serve_pack_scheduling": True},
        "cluster": {"nodes": nodes},
        "workloads": workloads,
    }
    return theme, scenario, {"nodes": units_by_node(deployments, answer)}


def pack_cases(rng, count):
    proposer = PackProposer(rng)
    for theme in itertools.islice(itertools.cycle(THEMES), count):
        while not (case := pack_case(proposer, theme)):
            pass
        yield case


# ---------------------------------------------------------------------------------------------


def write(folder, corpus, cases):
    lines = [
        json.dumps({"id": f"{corpus}-{number:03}-{name}", "input": scenario, "expect": expect})
        for number, (name, scenario, expect) in enumerate(cases, 1)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{corpus}.jsonl").write_text("\n".join(lines) + "\n")
    print(f"{folder}/{corpus}.jsonl: {len(lines)} cases", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seed", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--explain", action="store_true", help="print Ray's words on each option case")
    options = parser.parse_args()
    if "BERTH_LAB" not in os.environ or ray.__version__ != RAY_VERSION:
        parser.error(f"run this through .ci/lab/sealed, with Ray {RAY_VERSION}")

    ray.init(
        num_cpus=0,
        include_dashboard=False,
        object_store_memory=80_000_000,
        log_to_driver=False,
        logging_level=logging.ERROR,
    )
    logging.disable(logging.WARNING)
    write(options.folder, "options", option_cases(random.Random(options.seed), 200, set(), options.explain))
    ray.shutdown()
    write(options.folder, "serve-pack", pack_cases(random.Random(options.seed), 100))


if __name__ == "__main__":
    main()
