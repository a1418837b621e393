"""Holds the one GPU with an actor of the class that the argument names, until its job is stopped."""

import sys
import time

import ray

ray.init()
role = type(sys.argv[1], (), {"ready": lambda self: True})
actor = ray.remote(num_gpus=1)(role).remote()
ray.get(actor.ready.remote())
time.sleep(600)
