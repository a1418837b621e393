# --- A default is made once
def add(item, seen=[]):
    seen.append(item)
    return len(seen)
add(1), add(2)  # => (1, 2)

# --- A closure sees its variable's last value
[get() for get in [lambda: n for n in range(3)]]  # => [2, 2, 2]

# --- lru_cache calls once for each key
import functools
calls = []
@functools.lru_cache(maxsize=None)
def pool(name):
    calls.append(name)
pool("a"), pool("a"), pool("b")
calls  # => ['a', 'b']

# --- partial and reduce
import functools, operator
functools.partial(max, 4)(2)  # => 4
functools.reduce(operator.mul, [2, 4, 4])  # => 32

# --- A decorator of the program's own is followed
def doubled(function):
    return lambda *args: 2 * function(*args)
@doubled
def workers(hosts):
    return hosts + 1
workers(3)  # => 8
