import ray


@ray.remote(num_gpus=1)
class Embedder:
    def run(self):
        return 1


ray.init()
embedders = [Embedder.remote() for _ in range(6)]
ray.get([each.run.remote() for each in embedders])
