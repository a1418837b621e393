"""Records which selector keys and values Ray accepts: record_syntax.py SEED COUNT OUT.jsonl

Run under .ci/lab/sealed.
"""

import json
import random
import sys

from ray._private.label_utils import validate_label_selector

KEYS = ["zone", "ray.io/accelerator-type", "cloud.google.com/gke-tpu-topology", "a", "a.b_c-d", "A/B", "a/b/c", "/a", "a/",
        "", "ray.io/tpu topology", " zone", "-a", "a_", "k" * 63, "k" * 64, "p" * 63 + "/a", "p" * 64 + "/a", "zöne", "a..b/c"]
WORDS = ["spot", "on-demand", "A100", "TPU-V6E", "4x4", "2x2x2", "0", "1.10", "a_b", "in", "v" * 63]
BAD_WORDS = ["v" * 64, "-a", "a.", "a b", "a/b", "é", "*", "a=b", ""]
FORMS = ["{0}", "!{0}", "in({0})", "in({0},{1})", "in({0}, {1})", "!in({0},{1})", "!in({0}, {1},{0})"]
ODD_FORMS = ["({0},{1})", "!({0})", "IN({0},{1})", "in ({0})", "in( {0})", "in({0} ,{1})", "in({0},  {1})", "in({0},)", "in()",
             "in({0}", "!!{0}", "! {0}", "not in({0})", "notin({0})", "{0},{1}", "{0}|{1}", "exists()", "!exists()", " {0}", "{0} ",
             "!={0}", "in('{0}')", "in[{0},{1}]", "in({0},!{1})", "!", ""]

seed, count, path = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
rng, seen = random.Random(seed), set()
with open(path, "w") as out:
    while len(seen) < count:
        key = rng.choice(KEYS if rng.random() < 0.25 else KEYS[:3])
        words = [rng.choice(BAD_WORDS if rng.random() < 0.08 else WORDS) for _ in range(2)]
        value = rng.choice(ODD_FORMS if rng.random() < 0.4 else FORMS).format(*words)
        if (key, value) in seen:
            continue
        workload = {"name": "w", "kind": "task", "resources": {"CPU": 1}, "label_selector": {key: value}}
        expect = {"valid": validate_label_selector({key: value}) is None}
        out.write(json.dumps({"id": f"syntax-{seed}-{len(seen)}", "input": {"version": 1, "workloads": [workload]}, "expect": expect}) + "\n")
        seen.add((key, value))
