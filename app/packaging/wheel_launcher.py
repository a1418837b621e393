"""The `berth` command of the wheel. It starts the Java that lies beside it."""

import os
import sys

JAR_TIME = 0  # Set when the wheel is built.


def main() -> None:
    home = os.path.dirname(os.path.abspath(__file__))
    jar = os.path.join(home, "lib", "berth.jar")
    # Java uses its cache only if the jar has the time that it was built with, and installers give files a new one.
    if os.stat(jar).st_mtime != JAR_TIME:
        try:
            os.utime(jar, (JAR_TIME, JAR_TIME))
        except OSError:
            pass  # Another user owns it. Berth runs all the same, and starts more slowly.
    kind = os.path.join(home, "lib", "console" if sys.argv[1:2] in ([], ["open"]) else "command")
    command = [os.path.join(home, "runtime", "bin", "java"), f"@{kind}.options"]
    if os.path.exists(f"{kind}.aot"):
        command.append(f"-XX:AOTCache={kind}.aot")
    command += ["-jar", jar, *sys.argv[1:]]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl+C reaches Java too, so this waits for it to end.
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda number, frame: None)
    sys.exit(subprocess.call(command))
