"""Scores product reviews with a pool of actors on spot nodes."""

import ray

POOL = 6


@ray.remote(num_cpus=2, label_selector={"ray.io/market-type": "Spot"})
class Scorer:
    def score(self, review):
        return len(review)


if __name__ == "__main__":
    scorers = [Scorer.remote() for _ in range(POOL)]
    print(ray.get([scorer.score.remote("Arrived on time.") for scorer in scorers]))
