"""Writes random Python programs, and how many actors each starts when CPython runs it.

    generate.py FOLDER COUNT [FIRST_SEED]

A program is made from its seed alone. It is run against a stand-in for Ray that only counts. One that raises an error is
dropped. GeneratedProgramsTest then asks Berth for the same counts.
"""

import json
import random
import re
import sys
import types
from pathlib import Path

from templates import DEFINITIONS, EXPRESSIONS, HEADER, LITERALS, STATEMENTS, UNKNOWN_STATEMENTS

HOLE = re.compile(r"«(\w+)(?::(\w+))?»")
MOST_ACTORS = 5000


class ProgramWriter:
    """Fills the holes of templates. A hole is «type» for an expression, «var:type» for a variable, or «block»."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def program(self):
        lines = [HEADER]
        for kind, literals in LITERALS.items():
            lines += [f"{name} = {self.random.choice(literals)}" for name in self.variables(kind)]
        for versions in DEFINITIONS:
            lines.append(self.fill(self.random.choice(versions), depth=1, nesting=2))
        lines += [self.statement(nesting=0) for _ in range(self.random.randint(3, 9))]
        total = " + ".join(self.expression("int", 2) for _ in range(2))
        lines.append(f"start(i0 + 2 * i1 + 3 * len(l0) + len(l1) + len(s0) + len(d0) + len(w0) + {total})")
        return "\n".join(lines) + "\n"

    @staticmethod
    def variables(kind):
        letter = {"str": "w", "iter": "g"}.get(kind, kind[0])
        return [f"{letter}0", f"{letter}1"]

    def expression(self, kind, depth):
        if depth <= 0 or self.random.random() < 0.15:
            if self.random.random() < 0.7:
                return self.random.choice(self.variables(kind))
            return self.random.choice(LITERALS[kind])
        return self.fill(self.random.choice(EXPRESSIONS[kind]), depth - 1, nesting=2)

    def statement(self, nesting):
        choices = UNKNOWN_STATEMENTS if self.random.random() < 0.015 else STATEMENTS
        if nesting >= 2:
            choices = [each for each in choices if "«block»" not in each]
        return self.fill(self.random.choice(choices), self.random.randint(1, 2), nesting)

    def fill(self, template, depth, nesting):
        def value(hole):
            if hole[1] == "var":
                return self.random.choice(self.variables(hole[2]))
            if hole[1] == "n":
                return str(self.random.randint(1, 5))
            return self.expression(hole[1], depth)

        lines = []
        for line in template.split("\n"):
            if line.strip() == "«block»":
                indent = line[: line.index("«")]
                for _ in range(self.random.randint(1, 2)):
                    lines += [indent + inner for inner in self.statement(nesting + 1).split("\n")]
            else:
                lines.append(HOLE.sub(value, line))
        return "\n".join(lines)


def actors_started(program):
    """Returns the count, or None if the program raises an error or runs for too long."""
    started = []

    class ActorClass:
        def remote(self):
            started.append(object())
            return started[-1]

    ray = types.ModuleType("ray")
    ray.remote = lambda **options: lambda cls: ActorClass()
    sys.modules["ray"] = ray
    lines_left = 100_000

    def limit(frame, event, argument):
        nonlocal lines_left
        lines_left -= 1
        if lines_left < 0:
            raise KeyboardInterrupt
        return limit

    sys.settrace(limit)
    try:
        exec(compile(program, "app.py", "exec"), {"__name__": "__main__"})
    except (Exception, KeyboardInterrupt):
        return None
    finally:
        sys.settrace(None)
    return len(started) if len(started) <= MOST_ACTORS else None


def main():
    folder, count = Path(sys.argv[1]), int(sys.argv[2])
    seed = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    folder.mkdir(parents=True, exist_ok=True)
    counts = {}
    while len(counts) < count:
        program = ProgramWriter(seed).program()
        compile(program, f"seed {seed}", "exec")
        actors = actors_started(program)
        if actors is not None:
            (folder / f"{seed}.py").write_text(program, encoding="utf-8")
            counts[f"{seed}.py"] = actors
        seed += 1
    (folder / "actors.json").write_text(json.dumps(counts), encoding="utf-8")


if __name__ == "__main__":
    main()
