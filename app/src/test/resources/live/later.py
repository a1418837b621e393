"""Work that only the releases after 2.54 take. As a program, it keeps an actor with a fallback pending until its input ends."""

import sys

import ray


def gang(arguments):
    from ray import serve

    @serve.deployment(name="Model")
    class Model:
        pass

    return Model.bind()


@ray.remote(num_cpus=1, label_selector={"zone": "nowhere"}, fallback_strategy=[{"label_selector": {"zone": "!in(a,b)"}}])
class Stuck:
    pass


if __name__ == "__main__":
    ray.init(address="127.0.0.1:6379")
    stuck = Stuck.remote()
    sys.stdin.read()
