"""A Serve application whose options are in code, as most are."""

from ray import serve


@serve.deployment(ray_actor_options={"num_cpus": 0.25, "memory": 1_000_000, "label_selector": {"zone": "a"}})
class Model:
    def __call__(self, request):
        return "ok"


app = Model.bind()
sharded = Model.options(
    ray_actor_options={"num_cpus": 1},
    placement_group_bundles=[{"CPU": 1}],
    placement_group_bundle_label_selector=[{"zone": "a"}],
).bind()
