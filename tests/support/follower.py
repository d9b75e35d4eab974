"""Running rdm1check --follow, and reading its lines as they come."""
import array
import fcntl
import json
import os
import select
import signal
import subprocess
import termios
import time

from .checker import RDM1CHECK

PATIENCE = 100


class Follower:
    def __init__(self, case, *arguments, form="json", stdin=subprocess.PIPE, env=None):
        self.case, self.form, self.unread = case, form, b""
        self.process = subprocess.Popen([RDM1CHECK, "--follow", "--format", form, *arguments], stdin=stdin, bufsize=0,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE, env={**os.environ, **(env or {})})
        case.addCleanup(self.process.__exit__, None, None, None)
        case.addCleanup(self.process.kill)

    def write(self, data):
        """Writes `data` to rdm1check, and returns once it has been read."""
        view, waiting, deadline = memoryview(data), array.array("i", [1]), time.monotonic() + PATIENCE
        while view:
            view = view[self.process.stdin.write(view):]
        while fcntl.ioctl(self.process.stdin, termios.FIONREAD, waiting) == 0 and waiting[0]:
            assert time.monotonic() < deadline, "rdm1check does not read"
            time.sleep(0.01)

    def line(self):
        """Returns the next line, or None at the end of the output."""
        while b"\n" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "no line came"
            more = os.read(self.process.stdout.fileno(), 65536)
            if not more:
                return None
            self.unread += more
        line, self.unread = self.unread.split(b"\n", 1)
        return json.loads(line) if self.form == "json" else line.decode()

    def expect(self, event, name, **more):
        line = self.line()
        self.case.assertEqual({key: line.get(key) for key in ("event", "name", *more)}, {"event": event, "name": name, **more}, line)
        return line

    def rest(self, status, number=None):
        """Ends the input, or sends the signal, and returns the lines that were left."""
        if number:
            self.process.send_signal(number)
        elif self.process.stdin:
            self.process.stdin.close()
        lines = list(iter(self.line, None))
        self.errors = self.process.stderr.read().decode()
        self.case.assertEqual(self.process.wait(PATIENCE), status, (lines, self.errors))
        self.case.assertNotRegex(self.errors, "Sanitizer|CRITICAL")
        return lines

    def report(self, status, number=None):
        """Returns the final report, which must be the only line left."""
        lines = self.rest(status, number)
        self.case.assertEqual(lines[:-1], [])
        return lines[-1]["files"][0]

    def interrupt(self, status):
        return self.report(status, signal.SIGINT)
