# --- except, else and finally
steps = []
try:
    {}["missing"]
except ValueError:
    steps.append("value")
except LookupError:
    steps.append("lookup")
else:
    steps.append("else")
finally:
    steps.append("finally")
steps  # => ['lookup', 'finally']

# --- A call that Berth has not read may raise
import socket
try:
    socket.gethostname()
    workers = 8
except OSError:
    workers = 1
workers  # => unknown

# --- A value is known if every way gives the same
import time
if time.time() > 0:
    workers, cpus = 4, 1
else:
    workers, cpus = 4, 2
workers  # => 4
cpus  # => unknown

# --- A loop's else runs unless it breaks
for n in range(3):
    if n == 1:
        break
else:
    n = 9
n  # => 1

# --- match
match [2, 4, 4]:
    case [side]:
        rest = None
    case [2, *rest, 4]:
        pass
rest  # => [4]

# --- A context manager may swallow an error
import contextlib
workers = 1
with contextlib.suppress(ValueError):
    workers = int("many")
workers  # => 1
