"""Helpers for every Python test: the build under test, a scratch folder, and visible skips."""
import atexit
import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RDM1_BUILD", SOURCE / "build"))
SAMPLES = SOURCE / "samples"
SANITIZED = bool(os.environ.get("RDM1_PRELOAD"))
os.environ["TZ"] = "UTC"  # for the Cause's time of day
SKIPPED = 77  # CTest's SKIP_RETURN_CODE


def command(name):
    """The path of one of this build's commands."""
    return str(BUILD / "bin" / name)


def public_folder():
    """A temporary folder that an unprivileged tshark can read; it lasts until the test program ends."""
    folder = Path(tempfile.mkdtemp(prefix="rdm1-test-"))
    folder.chmod(0o755)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


class Case(unittest.TestCase):
    maxDiff = 4000

    def setUp(self):
        self.tmp = public_folder()


def main():
    """Runs the calling file's tests. If any was skipped and none failed, CTest shows the file as skipped."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful() or not (result.testsRun or result.skipped):
        sys.exit(1)
    sys.exit(SKIPPED if result.skipped else 0)
