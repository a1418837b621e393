# --- A generator runs once
squares = (n * n for n in range(3))
list(squares)  # => [0, 1, 4]
list(squares)  # => []

# --- A generator runs only as far as it is asked to
made = []
def numbers():
    for n in range(100):
        made.append(n)
        yield n
next(n for n in numbers() if n > 1)  # => 2
made  # => [0, 1, 2]

# --- `in` consumes an iterator
items = iter([1, 2, 3])
2 in items  # => True
list(items)  # => [3]

# --- zip stops with its shortest source
dict(zip("abc", range(2)))  # => {'a': 0, 'b': 1}

# --- itertools
import itertools
list(itertools.islice(itertools.cycle([1, 2]), 3))  # => [1, 2, 1]
len(list(itertools.product([1, 2], repeat=3)))  # => 8
list(itertools.accumulate([1, 2, 3]))  # => [1, 3, 6]
