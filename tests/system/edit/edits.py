"""Runs scrub and --headers-only, and checks that they keep the report and leak no secrets."""
import subprocess

from support.pcapng import File
from support import harness

from . import promises
from .planted import tcp_streams


class EditCase(harness.Case):
    def setUp(self):
        super().setUp()
        self.original, self.out, self.map = self.tmp / "in", self.tmp / "out", self.tmp / "map"

    def run_program(self, *argv, status=0, **how):
        done = subprocess.run(list(map(str, argv)), stderr=subprocess.PIPE, errors="replace", timeout=300, check=False,
                              **{"cwd": self.tmp, **how})
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotRegex(done.stderr, "CRITICAL|Sanitizer|runtime error")
        return done.stderr

    def rdm1cap(self, *arguments, before=(), **how):
        """Returns standard error."""
        return self.run_program(*before, harness.command("rdm1cap"), *arguments, **how)

    def scrub(self, original=None):
        self.talk = self.rdm1cap("scrub", "--force", "--map", self.map, original or self.original, self.out)
        return File(self.out)

    def scrub_with_fixed_key(self, original):
        self.run_program(harness.BUILD / "tests/scrub_with_fixed_key", original, self.out)
        return File(self.out)

    def cut(self, original=None):
        self.run_program(harness.BUILD / "tests/headers_only_file", original or self.original, self.out)
        return File(self.out)

    def leaks(self, secrets):
        return secrets.found_in(self.out.read_bytes(), *tcp_streams(File(self.out).frames))

    def assertScrubKeepsTheReport(self, original=None):
        file = self.scrub(original)
        self.assertEqual(promises.broken_by_scrub(original or self.original, self.out, promises.read_map(self.map)), [])
        return file

    def assertCuttingKeepsTheReport(self, original=None):
        file = self.cut(original)
        self.assertEqual(promises.broken_by_cutting(original or self.original, self.out), [])
        return file

    def assertScrubLeaksNothing(self, secrets):
        """Call this after a scrub. Four random bytes can match a secret by chance, but not under two keys."""
        leaks = self.leaks(secrets)
        if leaks:
            self.scrub()
            self.assertEqual(leaks & self.leaks(secrets), set())
