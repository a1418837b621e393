"""The pieces that generate.py builds programs from. Lists, tuples, sets and iterators hold ints; dicts map strings to ints."""

HEADER = """\
import argparse, collections, contextlib, copy, dataclasses, enum, functools, heapq, itertools, json, math, operator, time
import ray

@ray.remote(num_cpus=1)
class Worker:
    pass

workers = []

def start(count):
    for _ in range(count % 23):
        workers.append(Worker.remote())
    return count

class Box:
    def __init__(self, size):
        self.size = size
"""

LITERALS = {
    "int": ["0", "1", "2", "3", "7", "12", "(-3)", "0x10", "1_0"],
    "bool": ["True", "False"],
    "float": ["0.5", "2.5", "1.0", "3.75", "(-1.5)", "1e1", "0.1"],
    "str": ["'a'", "'gpu,cpu,tpu'", "' A b '", "''", "'4x4'", "'12'", "'b'", "'é東'"],
    "list": ["[1, 2, 3]", "[3, 3, 1, 0]", "[5]", "[4, 2, 8, 2, 6]"],
    "tuple": ["(1, 2)", "(3, 1, 3)", "(4, 4)"],
    "set": ["{1, 2}", "{3, 3, 4}", "set()", "{1, True, 1.0}", "{8, 0, 5}"],
    "dict": ["{'a': 1, 'b': 2}", "{'b': 5, 'a': 3, 'b': 4}", "dict(a=2, c=7)"],
    "iter": ["iter([1, 2, 3, 4])", "(x * 2 for x in range(5))", "map(abs, [-1, 2, -3])"],
    "object": ["Box(2)", "Box(5)"],
}

# Every program has one version of each.
DEFINITIONS = [
    [
        "def f(a, b=«n»):\n    return a * b + i1",
        "def f(a, b=1, seen=[]):\n    seen.append(a)\n    return len(seen) + b",
        "@functools.lru_cache(maxsize=None)\ndef f(a, b=«n»):\n    return start(a + b)",
        "@functools.lru_cache(maxsize=2)\ndef f(a, b=«n»):\n    return start(b) + a",
        "def f(a, b=2):\n    global i1\n    i1 += 1\n    return a - b",
        "def f(a, *rest, b=3, **others):\n    return a + sum(rest) + b + len(others)",
        "def f(a, b=0):\n    return b if a % 6 == 0 else f(a % 6 - 1, b + 2)",
        "def f(a, b=1):\n    try:\n        return 12 // a\n    except ZeroDivisionError:\n        return b\n"
        "    finally:\n        l1.append(b)",
        "def twice(g):\n    @functools.wraps(g)\n    def inner(*a, **k):\n        return g(*a, **k) + g(*a, **k)\n"
        "    return inner\n@twice\ndef f(a, b=1):\n    return start(b) + a",
        "def counter():\n    n = 0\n    def step(a, b=1):\n        nonlocal n\n        n += b\n        return n + a\n"
        "    return step\nf = counter()",
        "f = functools.partial(lambda k, a, b=0: k * a + b, «n»)",
    ],
    [
        "def gen(n):\n    for k in range(n % 5):\n        yield k + i0",
        "def gen(n):\n    yield start(1)\n    yield n\n    yield start(2)",
        "def gen(n):\n    yield from t0\n    if n > 2:\n        return\n    yield n",
        "class gen:\n    def __init__(self, n):\n        self.n = n % 4\n    def __iter__(self):\n        return self\n"
        "    def __next__(self):\n        if self.n == 0:\n            raise StopIteration\n        self.n -= 1\n"
        "        return self.n",
    ],
    [
        "class Sized(Box):\n    def __init__(self, size):\n        super().__init__(size + «n»)",
        "class Sized:\n    def __init__(self, size):\n        self._size = size\n    @property\n    def size(self):\n"
        "        return self._size * 2\n    @size.setter\n    def size(self, value):\n        self._size = value + 1",
        "@dataclasses.dataclass\nclass Sized:\n    size: int\n    extra: list = dataclasses.field(default_factory=list)\n"
        "    def __post_init__(self):\n        self.size += «n»",
        "class Sized(Box):\n    def __bool__(self):\n        return self.size > 3\n    def __eq__(self, other):\n"
        "        return self.size == other.size",
        "class Sized(Box):\n    def __len__(self):\n        return abs(self.size) % 2",
        "class Sized:\n    size = 1\n    def __init__(self, size):\n        Sized.size += 1",
        "class Sized:\n    def __init__(self, size):\n        pass\n    def __getattr__(self, name):\n"
        "        if name == 'size':\n            return 6\n        raise AttributeError(name)",
        "class Left(Box):\n    def __init__(self, size):\n        super().__init__(size * 2)\n"
        "class Right(Box):\n    def __init__(self, size):\n        super().__init__(size + 1)\n"
        "class Sized(Left, Right):\n    pass",
        "class Sized(Box):\n    def __setattr__(self, name, value):\n        object.__setattr__(self, name, value + 1)",
        "class Sized:\n    def __init__(self, size):\n        self.base = size\n    @functools.cached_property\n"
        "    def size(self):\n        return start(2) + self.base",
    ],
    [
        "@contextlib.contextmanager\ndef scope():\n    l0.append(1)\n    try:\n        yield «n»\n    finally:\n"
        "        d0['z'] = len(l0)",
        "class scope:\n    def __enter__(self):\n        return «n»\n    def __exit__(self, kind, error, trace):\n"
        "        l1.append(0)\n        return kind is not None and issubclass(kind, LookupError)",
    ],
    ["class Tier(enum.IntEnum):\n    LOW = 1\n    HIGH = «n»", "class Tier(enum.Enum):\n    LOW = enum.auto()\n    HIGH = enum.auto()"],
    ["Pair = collections.namedtuple('Pair', 'x y')"],
]

EXPRESSIONS = {
    "int": [
        "(«int» + «int»)", "(«int» - «int»)", "(«int» * «int» % 50)", "(«int» // «n»)", "(«int» % -«n»)", "(«n» ** 2)",
        "(«int» >> 1)", "(«int» & «int»)", "(«int» | «n»)", "(«int» ^ «n»)", "(~«int»)", "abs(«int»)", "divmod(«int», «n»)[0]",
        "(«int» if «bool» else «int»)", "(«int» or «int»)", "(«int» and «int»)", "(«bool» + «bool»)", "int(«float»)",
        "round(«float»)", "math.ceil(«float»)", "math.floor(«float»)", "int(str(«int»))", "min(«int», «int»)",
        "max(«list», default=«n»)", "max(«list» + [0], key=lambda x: -x)", "sum(«list»)", "sum(«iter»)", "len(«list»)",
        "len(«tuple»)", "len(«set»)", "len(«dict»)", "len(«str»)", "«list»[0]", "«tuple»[-1]", "«list».count(«int»)",
        "«dict».get(«str», «int»)", "«dict»['a']", "«dict».pop('a', «n»)", "«dict».setdefault(«str», «n»)",
        "«str».count(',')", "«str».find('p')", "next(«iter», «n»)", "f(«int»)", "f(«int», b=«n»)", "f(*«tuple»[:1])",
        "«object».size", "getattr(«object», 'other', «n»)", "Tier.HIGH.value", "len(Tier)", "Pair(«int», y=«int»).y",
        "functools.reduce(operator.add, «list», 0)", "math.prod(«tuple»[:2])", "math.gcd(«int», «int»)", "start(«n»)",
        "(lambda x, y=«int»: x + y)(«int»)", "[g() for g in [lambda: k for k in range(«n»)]][0]", "sum(«set»)",
        "sum(«dict».values())", "(«int»).bit_length()", "ord((«str» + 'a')[0])",
    ],
    "bool": [
        "(«int» < «int»)", "(«int» <= «int» < «int»)", "(«int» == «float»)", "(«list» == «list»)", "(«list» == «tuple»)",
        "(«tuple» < «tuple»)", "(«set» <= «set»)", "(«dict» == «dict»)", "(«str» < «str»)", "(«int» in «list»)",
        "(«int» in «set»)", "(«int» in «iter»)", "(«str» in «dict»)", "(«str» not in «str»)", "(«var:list» is «var:list»)",
        "(«object» == «object»)", "(not «object»)", "(not «list»)", "bool(«str»)", "bool(«iter»)", "(«bool» and «bool»)",
        "(«bool» or «bool»)", "any(x > 2 for x in «iter»)", "all(«list»)", "isinstance(«tuple», list)",
        "isinstance(«bool», int)", "isinstance(«object», Box)", "hasattr(«object», 'other')", "«str».isdigit()",
        "«str».startswith(('g', 'a'))", "(Tier.LOW == 1)",
    ],
    "float": [
        "(«int» / «n»)", "(«float» * «n»)", "(«float» + «float»)", "(«float» // 2)", "(«float» % 2)", "float(«int»)",
        "round(«float», 1)", "math.sqrt(abs(«int»))",
    ],
    "str": [
        "str(«int»)", "str(«float»)", "str(«bool»)", "str(«list»)", "repr(«str»)", "str(«tuple»)", "(«str» + «str»)[:12]",
        "(«str» * 2)[:9]", "f'{i0}x{i1:03d}'", "f'{f0:.2f}'", "f'{w0!r:>6}'", "'%d-%s' % («int», «str»)",
        "'{}/{k}'.format(«int», k=«str»)", "«str».strip()", "«str».upper()", "«str».replace(',', '')", "«str».split(',')[-1]",
        "«str».partition('x')[2]", "«str»[::-1]", "','.join(map(str, «list»))", "''.join(«dict»)", "json.dumps(«dict»)",
        "Tier.HIGH.name", "type(«object»).__name__",
    ],
    "list": [
        "[«int», «int»]", "(«list» + «list»)[:9]", "([«int»] * «n»)", "«list»[1:]", "«list»[::-2]", "«list».copy()",
        "list(«iter»)", "list(«tuple»)", "sorted(«set»)", "sorted(«list», key=lambda x: x % 3, reverse=«bool»)",
        "[x + «n» for x in «list» if x % 2]", "[x * y for x in «tuple» for y in range(2)]", "[*«tuple», *«iter»]",
        "list(range(«int» % 4, 7, «n»))", "[len(part) for part in «str».split()]", "list(«dict».values())",
        "copy.deepcopy(«list»)", "(«list» or «list»)", "json.loads(json.dumps(«tuple»))", "list(dict.fromkeys(«list»))",
    ],
    "tuple": ["(«int», «int»)", "(«tuple» + («int»,))[-5:]", "(0, 1, *«list»)[-4:]", "divmod(«int», «n»)", "tuple(Pair(«int», 1))"],
    "set": [
        "set(«list»)", "{«int», «int»}", "(«set» | «set»)", "(«set» & «set»)", "(«set» - «set»)", "(«set» ^ «set»)",
        "{x % 3 for x in «iter»}", "«set».union(«tuple»)",
    ],
    "dict": [
        "{**«dict», «str»: «int»}", "(«dict» | «dict»)", "dict(«dict», a=«int»)", "{k: v + 1 for k, v in «dict».items() if v}",
        "dict(zip('abc', «list»))", "copy.copy(«dict»)", "{str(x): x for x in «list»}",
    ],
    "iter": [
        "iter(«list»)", "iter(«tuple»)", "gen(«int»)", "(x + i0 for x in «list»)", "map(f, «tuple»)", "filter(None, «iter»)",
        "reversed(«tuple»)", "(a * b for a, b in zip(«iter», «list»))", "(i + x for i, x in enumerate(«iter», 1))",
        "itertools.islice(«iter», «n»)", "itertools.chain(«iter», «tuple»)", "itertools.accumulate(«list»)",
        "itertools.islice(itertools.cycle(«tuple»), «n»)", "map(sum, itertools.product(«tuple», repeat=2))",
    ],
    "object": ["Box(«int»)", "Sized(«int»)", "Sized(«n»)", "copy.copy(«var:object»)"],
}

STATEMENTS = [
    *(f"«var:{kind}» = «{kind}»" for kind in LITERALS),
    "start(«int»)", "«var:int» += «int»", "«var:list» += «tuple»", "«var:tuple» += («int»,)", "«var:set» |= «set»",
    "«var:list».append(«int»)", "«var:list».extend(«tuple»)", "«var:list».insert(1, «int»)", "«var:list».sort()",
    "«var:list».reverse()", "«var:list»[1:2] = «tuple»", "del «var:list»[:1]", "«var:set».add(«int»)",
    "«var:set».discard(«int»)", "«var:dict»[«str»] = «int»", "«var:dict».update(«dict»)", "«var:object».size = «int»",
    "«var:object».size += 1", "setattr(«var:object», 'other', «int»)", "i0, i1 = i1, «int»", "i0, *l1 = «tuple»",
    "l0 = l1 = «list»", "grid = [[0]] * 2\ngrid[0].append(1)\ni0 += len(grid[1])",
    "tally = collections.defaultdict(int)\nfor x in «list»:\n    tally[x] += 1\ni1 += len(tally)",
    "if «bool»:\n    «block»",
    "if «bool»:\n    «block»\nelif (k := «int») > 2:\n    i0 += k\nelse:\n    «block»",
    "for x in tuple(«list»)[:3]:\n    i0 += x\n    «block»",
    "for x in «iter»:\n    if x > 3:\n        break\n    i1 += x\nelse:\n    «block»",
    "for key, x in list(«dict».items()):\n    if x % 2:\n        continue\n    «block»",
    "left = «n»\nwhile left > 0:\n    left -= 2\n    i0 += left",
    "try:\n    i0 = «list»[«int»]\n    «block»\nexcept IndexError:\n    «block»\nelse:\n    i1 += 1\nfinally:\n    «block»",
    "try:\n    i1 = int(«str») + «dict»[«str»]\nexcept ValueError:\n    i0 += 1\nexcept LookupError:\n    «block»",
    "try:\n    «block»\n    assert «bool»\n    i0 += 12 // «int»\nexcept Exception as error:\n    w0 = type(error).__name__",
    "try:\n    «var:tuple»[0] = 1\nexcept TypeError:\n    «block»",
    "with scope() as k:\n    i0 += k\n    «block»",
    "with contextlib.suppress(KeyError):\n    «var:set».remove(«int»)\n    «block»",
    "match «list»:\n    case []:\n        i0 += 1\n    case [x] | [x, 3, *_]:\n        i0 += x\n    case _:\n        «block»",
    "parser = argparse.ArgumentParser()\nparser.add_argument('-n', '--num-workers', type=int, default='«n»')\n"
    "parser.add_argument('-v', action='count', default=0)\nparser.add_argument('--ids', type=int, nargs='*', default=[])\n"
    "args = parser.parse_args(['-vv', '--num', '«n»', '--ids', '1', '2'][: «n» + 2] if «bool» else [])\n"
    "i0 += args.num_workers + args.v + len(args.ids)",
]

# Berth cannot know the clock, does not model these containers, and does not keep CPython's order of a set.
UNKNOWN_STATEMENTS = [
    "if time.time() > 0:\n    «block»\nelse:\n    «block»",
    "heapq.heappush(«var:list», list(«set» | {1})[0])",
    "«var:int» = collections.Counter(«list»)[«int»]",
    "«var:list» = list(collections.deque(«list», maxlen=2))",
    "«var:iter» = (k for k, _ in itertools.groupby(«list»))",
]
