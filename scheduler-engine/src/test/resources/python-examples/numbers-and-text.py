# --- Division rounds down, and round() to the even number
-7 // 2, -7 % 2  # => (-4, 1)
round(2.5), round(3.5)  # => (2, 4)
8 / 2  # => 4.0
True + True  # => 2

# --- An integer past 64 bits
2 ** 80 % 7  # => unknown

# --- Formatting
hosts, chips = 4, 0.5
f"{hosts:03d}x{chips:.2f}"  # => '004x0.50'
"%s-%d" % ("v6e", 16)  # => 'v6e-16'
[int(side) for side in "4x4".split("x")]  # => [4, 4]
"".split(), "".split(",")  # => ([], [''])
bool("False")  # => True

# --- JSON
import json
json.dumps({"GPU": 0.5, "zones": ("a", None, True)})  # => '{"GPU": 0.5, "zones": ["a", null, true]}'
json.loads('{"GPU": 10.0}')  # => {'GPU': 10.0}
