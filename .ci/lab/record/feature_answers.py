"""The file of `record_features.py` and `record_programs.py`: a case a line, with the releases that gave each of its answers."""

import fcntl
import json

import ray

RELEASE = ".".join(ray.__version__.split(".")[:2])


def keep(path, case, answer):
    """Notes that the lab's release gives this answer, and prints it if no other release does."""
    with path.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        cases = {each["id"]: each for each in map(json.loads, file)}
        answers = cases.get(case["id"], {}).get("answers", [])
        for each in answers:
            each["releases"] = [release for release in each["releases"] if release != RELEASE]
        if not any(each["expect"] == answer for each in answers):
            print(f"{case['id']}: {json.dumps(answer)}", flush=True)
            answers.append({"releases": [], "expect": answer})
        same = next(each for each in answers if each["expect"] == answer)
        same["releases"] = sorted([*same["releases"], RELEASE])
        cases[case["id"]] = case | {"answers": sorted((each for each in answers if each["releases"]), key=lambda each: each["releases"])}
        file.truncate(0)
        file.writelines(json.dumps(each) + "\n" for each in cases.values())
