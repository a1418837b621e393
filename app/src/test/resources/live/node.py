"""node.py head|worker: a head in zone a, or its worker in zone b. `ray start` refuses a second node where there is only loopback."""

import signal
import sys

from ray._private.node import Node
from ray._private.parameter import RayParams

head = sys.argv[1] == "head"
role = ({"gcs_server_port": 6379, "include_dashboard": True, "dashboard_host": "127.0.0.1", "dashboard_port": 8265} if head
        else {"gcs_address": "127.0.0.1:6379"})
# Given their ports, a raylet does not wait for its agents to choose them.
agents = ("dashboard_agent_listen_port", "metrics_agent_port", "runtime_env_agent_port", "metrics_export_port")
ports = {name: (22000 if head else 23000) + number for number, name in enumerate(agents)}
Node(RayParams(node_ip_address="127.0.0.1", num_cpus=2, object_store_memory=80_000_000, labels={"rack": "one", "zone": "a" if head else "b"},
               include_log_monitor=False, node_manager_port=0, min_worker_port=0, max_worker_port=0, **role, **ports),
     head=head, shutdown_at_exit=False, spawn_reaper=False)
signal.pause()
