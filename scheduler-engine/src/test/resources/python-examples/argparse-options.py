# --- A default that is a string goes through `type`, and an option may be abbreviated
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--num-workers", type=int, default="2")
parser.parse_args([]).num_workers  # => 2
parser.parse_args(["--num", "5"]).num_workers  # => 5

# --- type=bool is true for any text
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--gpu", type=bool, default=False)
parser.parse_args(["--gpu", "False"]).gpu  # => True

# --- Actions
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("-v", action="count", default=0)
parser.add_argument("--zone", action="append", default=["a"])
parser.add_argument("--spot", action=argparse.BooleanOptionalAction, default=True)
parser.add_argument("sizes", type=int, nargs="*")
args = parser.parse_args(["-vv", "--zone=b", "--no-spot", "4", "8"])
args.v, args.zone, args.spot, args.sizes  # => (2, ['a', 'b'], False, [4, 8])

# --- Subcommands and unknown arguments
import argparse
parser = argparse.ArgumentParser()
train = parser.add_subparsers(dest="command").add_parser("train")
train.add_argument("--hosts", type=int, default=1)
args, rest = parser.parse_known_args(["train", "--hosts", "4", "--other"])
args.command, args.hosts, rest  # => ('train', 4, ['--other'])
