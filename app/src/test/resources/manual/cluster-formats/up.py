from codeflare_sdk import Cluster, ClusterConfiguration

Cluster(ClusterConfiguration(name="small", num_workers=2, worker_cpu_limits=2)).apply()
