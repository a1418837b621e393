"""Makes Ray's worker processes cheap: each is forked from a process that has imported Ray already.

The raylet starts a small stand-in, which hands its arguments and environment to the fork server and lives as long as the worker.
The worker is Ray's own `default_worker.py`. Work with a runtime environment cannot run this way,
nor can a second job. Import this before Ray.
"""

import ast
import os
import runpy
import signal
import socket
import sys
import threading

# Some releases read these as they are imported: the first job's id, and a process with which a worker ends.
os.environ.update(RAY_JOB_ID="01000000", RAY_RAYLET_PID=str(os.getpid()))
from ray._private import services
del os.environ["RAY_JOB_ID"], os.environ["RAY_RAYLET_PID"]

COMMAND_FLAG = "--python_worker_command="
STAND_IN = """#!{python} -SE
import _socket, os, select, sys
raylet = os.getppid()
link = _socket.socket(_socket.AF_UNIX)
link.connect({address!r})
link.sendall(ascii((sys.argv[1:], dict(os.environ))).encode() + b"\\n")
while os.getppid() == raylet and not select.select([link], [], [], 1)[0]:
    pass
"""


def become_worker(link):
    arguments, environment = ast.literal_eval(link.makefile().readline())
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.environ.clear()
    os.environ.update(environment)
    threading.Thread(target=lambda: (link.recv(1), os._exit(0)), daemon=True).start()  # ends with its stand-in
    sys.argv = arguments
    runpy.run_path(arguments[0], run_name="__main__")


def serve(listener):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        link, _ = listener.accept()
        if os.fork() == 0:
            try:
                listener.close()
                become_worker(link)
            finally:
                os._exit(0)
        link.close()


def start(folder):
    """Starts the fork server, for the raylets that this process starts. Call it before any thread or connection exists."""
    address, stand_in = f"{folder}/workers.sock", f"{folder}/worker"
    with open(stand_in, "w") as file:
        file.write(STAND_IN.format(python=os.path.realpath(sys.executable), address=address))
    os.chmod(stand_in, 0o700)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address)
    listener.listen(64)
    if os.fork() == 0:
        serve(listener)
    listener.close()
    start_process = services.start_ray_process

    def start_with_stand_in(command, process_type, **kwargs):
        command = [word.replace(COMMAND_FLAG + sys.executable, COMMAND_FLAG + stand_in) for word in command]
        return start_process(command, process_type, **kwargs)
    services.start_ray_process = start_with_stand_in
