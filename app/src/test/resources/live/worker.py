"""A worker node in zone b, for the head on this machine. `ray start` refuses a second node in the lab, which has only loopback."""

import signal

from ray._private.node import Node
from ray._private.parameter import RayParams

# Given their ports, a raylet does not wait for its agents to choose them.
Node(RayParams(gcs_address="127.0.0.1:6379", node_ip_address="127.0.0.1", num_cpus=2, object_store_memory=80_000_000,
               labels={"rack": "one", "zone": "b"}, include_log_monitor=False, node_manager_port=0, min_worker_port=0, max_worker_port=0,
               dashboard_agent_listen_port=23000, metrics_agent_port=23001, runtime_env_agent_port=23002, metrics_export_port=23003),
     head=False, shutdown_at_exit=False, spawn_reaper=False)
signal.pause()
