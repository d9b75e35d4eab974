"""The commands in the manual's `sh` blocks work, in a network namespace that the test program makes for itself."""
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import unittest

import manual
from support import checker, harness, tshark

sys.path.append(str(harness.SOURCE / "tests/system/record"))
from live import PATIENCE, enter_namespace, ip, wait_for  # noqa: E402

# These need an RDMA device or an NFS server. tests/system/link runs their like.
NOT_HERE = re.compile(r"--rdma|nfs-cat")
# The reader's own programs.
PROGRAMS = {"server": 'exec rdm1link serve --listen "$2"', "client": 'exec rdm1link ping --connect "$1" --window 8'}


def commands(name):
    """The lines of each block, without comments."""
    return [[re.sub(r" +#.*", "", line) for line in block.splitlines()] for block in manual.blocks(manual.page(name), "sh")]


class Wireshark(harness.Case):
    def test_every_example_shows_something(self):
        for line in sum(commands("wireshark.md"), []):
            with self.subTest(line):
                before, sample, after = re.fullmatch(r"tshark(.*) -r (\S+) (.*)", line).groups()
                exports = "-w" in after
                arguments = shlex.split(before + " " + re.sub(r"-w \S+", "-w -", after))
                shown = tshark.read(harness.SOURCE / sample, *arguments, text=not exports)
                if exports:
                    (self.tmp / "export").write_bytes(shown)
                    shown = tshark.read(self.tmp / "export", plugin=False)
                self.assertRegex(shown, r"Cause: |credit_overrun|\t21\.|READ Reply")


@unittest.skipUnless(enter_namespace(), "it needs root, to make a network namespace")
class Recipes(harness.Case):
    def setUp(self):
        ip("link set lo up")
        self.folder = manual.workspace()
        self.running = []
        for name, text in PROGRAMS.items():
            (self.folder / name).write_text(f"#!/bin/sh\n{text}\n")
            (self.folder / name).chmod(0o755)

    def start(self, line):
        self.log = self.folder / f"log-{len(self.running)}"
        with self.log.open("w") as log:
            process = subprocess.Popen(["bash", "-c", line], cwd=self.folder, env=manual.ENVIRONMENT, stdin=subprocess.DEVNULL,
                                       stdout=log, stderr=log, start_new_session=True)
        self.running.append(process)
        self.addCleanup(self.stop, process, signal.SIGKILL)
        return process

    def start_listening(self, line):
        process = self.start(line)
        wait_for(lambda: "listening on" in self.log.read_text() or process.poll() is not None, line)
        self.assertIsNone(process.poll(), self.log.read_text())
        return process

    @staticmethod
    def stop(process, how=signal.SIGINT):
        if process.poll() is None:
            os.killpg(process.pid, how)
        return process.wait(PATIENCE)

    def record(self, line):
        """Loopback stands in for the interface, a conformance run's first case for the mount, and SIGINT for Ctrl-C."""
        recorder = self.start_listening(line.replace("sudo ", "").replace("eth0", "lo"))
        subprocess.run("rdm1link conform --connect 40490 --only null_call -- ./server --port 40490".split(), cwd=self.folder,
                       env=manual.ENVIRONMENT, capture_output=True, timeout=PATIENCE, check=True)
        return self.stop(recorder)

    def run_block(self, lines):
        for line in (each for each in lines if not NOT_HERE.search(each)):
            if line.endswith(" &"):
                self.start_listening(line[:-2])
            else:
                status = self.record(line) if line.startswith("sudo rdm1cap") else self.start(line).wait(PATIENCE)
                self.assertEqual(status, self.status_of(line), f"{line}\n{self.log.read_text()}")
        for process in self.running:
            self.stop(process)

    @staticmethod
    def status_of(line):
        """The capture that is shared holds a hang."""
        return int(line == "rdm1check shared.pcapng")

    def test_diagnose(self):
        shutil.copyfile(harness.SAMPLES / "nfs3-xdr.pcap", self.folder / "old.pcap")
        for lines in commands("diagnose.md"):
            if "devices" in lines[0]:
                # The listing of a host that has an adapter.
                self.run_block(lines[:1])
                shutil.copyfile(harness.SOURCE / "tests/system/record/data/devices-1.json", self.folder / "server.json")
                lines = lines[1:]
            if any("scrub" in line for line in lines):
                shutil.copyfile(harness.SAMPLES / "mount-hangs.pcapng", self.folder / "trace.pcapng")
            self.run_block(lines)
        self.assertEqual(checker.report(self.folder / "shared.pcapng")[1]["cause"]["name"], "hung_call")
        self.assertIn("<svg", (self.folder / "slow.html").read_text())

    def test_testing(self):
        for lines in commands("testing.md"):
            self.run_block(lines)
        self.assertIn("bad_version", checker.report(self.folder / "fault.pcapng")[1]["counts"])


if __name__ == "__main__":
    harness.main()
