"""Checks that the examples which Berth's tests read are right, by running them in CPython and bash."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "scheduler-engine/src/test/resources/python-examples"
EXPECTATION = re.compile(r"^(.*?)  # => (.*)$", re.MULTILINE)
PRINT_ARGUMENTS = f"python() {{ {shlex.quote(sys.executable)} -c 'import sys; print(sys.argv[2:])' \"$@\"; }}\n"


def expected(example):
    return [value for _, value in EXPECTATION.findall(example)]


def python_values(example):
    values = []
    exec(EXPECTATION.sub(r"_values.append(repr((\1)))", example), {"_values": values, "__name__": "__main__"})
    return values


def shell_values(example):
    return subprocess.run(["bash", "-c", PRINT_ARGUMENTS + example], capture_output=True, text=True).stdout.splitlines()


def main():
    failures = 0
    for file in [*sorted(EXAMPLES.glob("*.py")), EXAMPLES / "shell.sh"]:
        for titled in file.read_text(encoding="utf-8").split("# --- ")[1:]:
            title, example = titled.split("\n", 1)
            actual = python_values(example) if file.suffix == ".py" else shell_values(example)
            for wanted, got in zip(expected(example), actual, strict=True):
                if wanted not in ("unknown", got):
                    print(f"{file.name}: {title}: expected {wanted}, got {got}")
                    failures += 1
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
