import ray


@ray.remote(num_cpus=1)
def fit():
    pass


ray.get(fit.remote())
