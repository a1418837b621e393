# --- A set has no duplicates, and 1, 1.0 and True are one member
len({1, 2, 2, 1.0, True})  # => 2
sorted({3, 1} | {2})  # => [1, 2, 3]
{1, 2} <= {1, 2, 3}  # => True

# --- The order of a set is CPython's own affair
list({"b", "a", "c"})[0]  # => unknown

# --- A tuple is not a list
(1, 2) == [1, 2]  # => False
isinstance((1, 2), list)  # => False
first, *rest = (4, 5, 6)
rest  # => [5, 6]

# --- A list is shared, and a tuple is replaced
sizes = alias = [1]
sizes += [2]
alias  # => [1, 2]
pair = other = (1,)
pair += (2,)
other  # => (1,)

# --- A repeated list repeats the same item
grid = [[0]] * 2
grid[0].append(1)
grid  # => [[0, 1], [0, 1]]

# --- Slices
sizes = [0, 1, 2, 3, 4]
sizes[::-2]  # => [4, 2, 0]
sizes[1:3] = (9,)
del sizes[:1]
sizes  # => [9, 3, 4]

# --- A dict keeps the first place and the last value of a key
{"a": 1, "b": 2, "a": 3}  # => {'a': 3, 'b': 2}
{**{"CPU": 1}, "GPU": 2} | {"CPU": 4}  # => {'CPU': 4, 'GPU': 2}

# --- collections
import collections
counts = collections.defaultdict(int)
counts["a"] += 2
counts["b"]
len(counts)  # => 2
collections.namedtuple("Shape", "hosts chips")(2, chips=4).chips  # => 4

# --- Code that Berth has not read may change what it is given
import heapq
sizes = [3]
heapq.heappush(sizes, 1)
len(sizes)  # => unknown
