#!/usr/bin/env python3
"""Records the deployment that the lab's Serve LLM builds for a model: its replicas, bundles and gang.

    .ci/lab/sealed python .ci/lab/record/record_llm.py OUT.jsonl

Ray's own builders run, with empty stand-ins for vLLM and the other packages that only an engine needs. No cluster starts.
"""

import copy
import dataclasses
import importlib.abc
import importlib.machinery
import logging
import os
import sys
import types
from pathlib import Path
from unittest import mock

import pydantic

ABSENT = {"vllm", "transformers", "huggingface_hub", "openai", "jsonref", "starlette_context", "async_timeout", "asyncache", "cachetools",
          "boto3", "botocore"}


class StandIn(types.ModuleType):
    __path__ = []

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        if name.endswith("Args"):  # Ray refuses the engine arguments that these lack
            made = dataclasses.make_dataclass(name, ["tensor_parallel_size", "data_parallel_size"] if "Engine" in name else [])
        elif name[0].isupper() and not name.isupper():
            made = type(name, (pydantic.BaseModel,), {})
        else:
            made = mock.MagicMock()
        setattr(self, name, made)
        return made


class StandInFinder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name, path, target=None):
        return importlib.machinery.ModuleSpec(name, self) if name.split(".")[0] in ABSENT else None

    def create_module(self, spec):
        return StandIn(spec.name)

    def exec_module(self, module):
        pass


sys.meta_path.append(StandInFinder())

import ray
from ray.serve import llm

from feature_answers import keep


def model(ranks=None, **options):
    return {"model_loading_config": {"model_id": "m"}, "engine_kwargs": {"data_parallel_size": ranks} if ranks else {"tensor_parallel_size": 8}} | options


MODELS = {
    "llm-b200": model(accelerator_type="B200"),
    "llm-b200-not-on-cpus": model(accelerator_type="B200", use_cpu=False),
    "llm-h100": model(accelerator_type="H100"),
    "llm-gb200": model(accelerator_type="GB200"),
    "llm-misspelt-type": model(accelerator_type="H-100"),
    "llm-tpu": model(accelerator_type="TPU-V6E"),
    "llm-on-cpus": model(accelerator_config={"kind": "cpu"}),
    "llm-bundle-per-worker": model(accelerator_type="H100", placement_group_config={"bundle_per_worker": {"GPU": 1, "CPU": 2}}),
    "llm-data-parallel": model(8, accelerator_type="H100"),
    "llm-data-parallel-per-node": model(8, accelerator_type="H100", experimental_configs={"dp_size_per_node": 8}),
    "llm-data-parallel-twice": model(8, accelerator_type="H100", deployment_config={"num_replicas": 2}),
}


def built(builder, arguments):
    try:
        ingress = getattr(llm, builder)(copy.deepcopy(arguments))._bound_deployment
    except ValueError:
        return {"refused": True}
    given = ingress.init_kwargs["llm_deployments"]
    (server,) = (each._bound_deployment for each in (given.values() if isinstance(given, dict) else given))
    config, gang = server._deployment_config, getattr(server._deployment_config, "gang_scheduling_config", None)
    return {"replicas": config.autoscaling_config.min_replicas if config.autoscaling_config else config.num_replicas,
            "gang_size": gang.gang_size if gang else 1,
            "bundles": [{name: amount for name, amount in sorted(bundle.items()) if amount} for bundle in server._replica_config.placement_group_bundles]}


def main():
    if len(sys.argv) != 2 or "BERTH_LAB" not in os.environ:
        sys.exit(__doc__)
    logging.disable(logging.WARNING)
    ray.get_runtime_context = lambda: types.SimpleNamespace(runtime_env={})
    for name, config in MODELS.items():
        builder, arguments = ("build_dp_openai_app", {"llm_config": config}) if "parallel" in name else ("build_openai_app", {"llm_configs": [config]})
        given = {"applications": [{"name": "llm", "import_path": f"ray.serve.llm:{builder}", "args": arguments}]}
        keep(Path(sys.argv[1]), {"id": name, "input": given}, built(builder, arguments))


if __name__ == "__main__":
    main()
