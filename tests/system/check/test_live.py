"""Pipes that stay open: interrupts, progress, and files side by side."""
import array
import fcntl
import gzip
import json
import os
import pty
import select
import signal
import subprocess
import termios
import time

from support import harness
from support.checker import BY_TSHARK, RDM1CHECK, Case, exchanges, zero_grant


class Live(Case):
    def setUp(self):
        super().setUp()
        self.data = zero_grant(self.tmp / "a.pcap").read_bytes()

    def start(self, *arguments, data=b"", stderr=subprocess.PIPE):
        """Starts rdm1check on a pipe, and returns once it has read `data`."""
        process = subprocess.Popen([RDM1CHECK, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, bufsize=0,
                                   env={**os.environ, "TERM": "xterm"}, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        process.stdin.write(data)
        unread, deadline = array.array("i", [1]), time.monotonic() + 100
        while fcntl.ioctl(process.stdin, termios.FIONREAD, unread) == 0 and unread[0] and time.monotonic() < deadline:
            time.sleep(0.01)
        return process

    def test_an_interrupt_gives_the_report_so_far(self):
        for options, data in (([], self.data + self.data[24:50]), ([], gzip.compress(self.data)[:-8]), (BY_TSHARK, self.data)):
            with self.subTest(options):
                process = self.start("--format", "json", *options, "-", data=data)
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(100), 1)
                file = json.load(process.stdout)["files"][0]
                self.assertEqual([file[key] for key in ("messages", "interrupted", "cut_short")], [6, True, False])

    def test_the_text_says_so(self):
        process = self.start("-", data=self.data)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.stdout.read().splitlines()[1], b"The check was interrupted after frame 9.")

    def test_files_are_checked_side_by_side_and_reported_in_order(self):
        first, second = self.tmp / "first", self.tmp / "second"
        for fifo in (first, second):
            os.mkfifo(fifo)
        process = self.start("-j2", "--format", "json", first, second)
        second.write_bytes(self.data)
        first.write_bytes(exchanges([8])[0].save(self.tmp / "b.pcap").read_bytes())
        files = json.load(process.stdout)["files"]
        self.assertEqual([(f["path"], f["messages"]) for f in files], [(str(first), 2), (str(second), 6)])

    def test_a_terminal_shows_progress_and_is_cleared(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        process = self.start(self.tmp / "a.pcap", "-", data=self.data, stderr=terminal)

        def read_until(text):
            shown = b""
            while text not in shown:
                self.assertTrue(select.select([screen], [], [], 100)[0], shown)
                shown += os.read(screen, 4096)

        read_until(b" s, 50%, 1 of 2 files done")
        process.stdin.close()
        self.assertEqual(process.wait(100), 1)
        read_until(b"\r\033[K")

    def test_a_log_gets_no_progress(self):
        process = self.start("-", data=self.data)
        time.sleep(1.5)
        self.assertEqual(process.communicate()[1], b"")


if __name__ == "__main__":
    harness.main()
