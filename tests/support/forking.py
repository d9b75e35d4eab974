"""Runs of tshark that share one start. forking_tshark.c says how."""
import atexit
import contextlib
import os
import signal
import socket
import struct
import subprocess
import tempfile

MAX_ARGUMENTS = 200
# tshark reads these options before it registers its dissectors, so a start serves only runs that agree on them.
EARLY = {"-P", "-V", "-x"}
# It reads these afterwards. A run with any other option needs a start of its own.
LATE = {"-2", "-d", "-e", "-E", "-o", "-q", "-T", "-U", "-w", "-Y", "-z"}


def can_share(arguments):
    return all(word[:2] in EARLY | LATE for word in arguments if word.startswith("-") and word != "-")


class Tshark:
    """`command` names the capture and the early options. `how` is for subprocess, and must preload the library."""

    def __init__(self, command, **how):
        self.command = command
        self.socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.outputs = [tempfile.TemporaryFile(buffering=0) for _ in range(2)]
        with theirs:
            # The number of arguments cannot change later, so -n fills the places that a run leaves.
            self.process = subprocess.Popen([*command, *MAX_ARGUMENTS * ["-n"]], stdin=theirs, stdout=self.outputs[0],
                                            stderr=self.outputs[1], start_new_session=True, **how)
        atexit.register(self.stop)

    def stop(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def run(self, arguments, timeout):
        self.socket.settimeout(timeout)
        self.socket.send(b"".join(os.fsencode(word) + b"\0" for word in [*self.command[1:], *arguments]))
        try:
            status = os.waitstatus_to_exitcode(struct.unpack("i", self.socket.recv(4))[0])
        except (ConnectionError, struct.error):
            status = self.process.wait() or 1
        return subprocess.CompletedProcess([*self.command, *arguments], status, *map(take, self.outputs))


def take(file):
    """Returns what was written to the file, and empties it. The writers share its offset."""
    file.seek(0)
    data = file.read()
    file.seek(0)
    file.truncate()
    return data
