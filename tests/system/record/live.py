"""Live captures, on a veth pair in network and mount namespaces that the test program makes for itself."""
import os
import re
import select
import signal
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

from hardware import TROUBLE, HostCase
from support.pcapng import File, frame
from support import harness

PATIENCE = 60
INSIDE = "RDM1_TEST_NAMESPACE"
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


def capabilities(status):
    """Returns all capabilities that a process has or can pass on, from the text of /proc/PID/status."""
    sets = [int(value, 16) for value in re.findall(r"Cap(?:Inh|Prm|Eff|Amb):\s+(\w+)", status)]
    assert len(sets) == 4, status
    return sets[0] | sets[1] | sets[2] | sets[3]


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


def make_pair():
    """Creates the veth pair. near0 receives only the packets that are sent on far0."""
    ip("link add name near0 mtu 9000 type veth peer name far0 mtu 9000")
    for name in "near0", "far0", "lo":
        ip(f"link set {name} up")


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.01)


def send(frames, interface="far0"):
    with socket.socket(socket.AF_PACKET, socket.SOCK_RAW) as raw:
        raw.bind((interface, 0))
        for each in frames:
            raw.send(each)
    return frames


def frames(count, size=60, first=0):
    return [frame(number, size) for number in range(first, first + count)]


def blocks_in(path, kind):
    """Returns the "packets" or "statistics" of a file that is still being written."""
    try:
        return getattr(File(path), kind)
    except (AssertionError, OSError, struct.error):
        return []


def packets_in(path):
    return len(blocks_in(path, "packets"))


class Running:
    """A process whose standard error can be waited on."""

    def __init__(self, case, argv, **how):
        self.case, self.talk = case, ""
        self.process = subprocess.Popen(list(map(str, argv)), stderr=subprocess.PIPE, **how)
        case.addCleanup(self.process.__exit__, None, None, None)
        case.addCleanup(self.process.kill)

    def read(self):
        assert select.select([self.process.stderr], [], [], PATIENCE)[0], f"silent after: {self.talk}"
        more = os.read(self.process.stderr.fileno(), 65536)
        self.talk += more.decode(errors="replace")
        return more

    def until(self, text):
        while text not in self.talk:
            assert self.read(), f"ended without saying {text!r}: {self.talk}"
        return self

    def freeze(self):
        """Stops the process, so that packets queue in the kernel until SIGCONT."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

    def end(self, *signals, status=0):
        for number in signals:
            self.process.send_signal(number)
        while self.read():
            pass
        self.case.assertEqual(self.process.wait(PATIENCE), status, self.talk)
        self.case.assertNotRegex(self.talk, TROUBLE)
        return self.talk


class LiveCase(HostCase):
    def setUp(self):
        if INSIDE not in os.environ:
            self.skipTest("needs root, to make a network namespace")
        super().setUp()
        make_pair()
        self.addCleanup(subprocess.run, ["ip", "link", "delete", "near0"], capture_output=True)

    def start(self, *arguments, interface="near0", out=None, before=(), **how):
        argv = [*before, harness.command("rdm1cap"), "-i", interface, "-w", out or self.out, "-B", 8192, *arguments]
        return Running(self, argv, **{"env": self.host.env, **how}).until("listening on")


def enter_namespace():
    """Re-executes the test program in new namespaces. Returns True if it is running in them."""
    unshare = ["unshare", "--net", "--mount"]
    if INSIDE in os.environ:
        for switch in Path("/proc/sys/net/ipv6/conf").glob("*/disable_ipv6"):
            switch.write_text("1")
    elif os.getuid() == 0 and subprocess.run([*unshare, "true"], check=False).returncode == 0:
        os.execvpe("unshare", [*unshare, sys.executable, *sys.argv], {**os.environ, INSIDE: "1"})
    return INSIDE in os.environ


def main():
    enter_namespace()
    harness.main()
