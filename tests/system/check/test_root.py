"""With user or group 0, tshark ignores a chosen plugin folder silently."""
import os
import shlex
import shutil
import subprocess
import unittest

from support import harness
from support.checker import BY_TSHARK, Case, copy_build, zero_grant

NAMESPACES = subprocess.run(["unshare", "--user", "true"], capture_output=True, check=False).returncode == 0


@unittest.skipUnless(os.getuid() == 0, "needs root")
class Root(Case):
    def setUp(self):
        super().setUp()
        self.capture = zero_grant(self.tmp / "a.pcap")
        self.program, self.plugin = copy_build(self.tmp)

    def test_everything_private(self):
        for path in (self.tmp, *self.tmp.rglob("*")):
            path.chmod(0o700)
        self.assertFindsZeroGrant(*BY_TSHARK, self.capture, program=self.program, env={"TMPDIR": self.tmp}, umask=0o077)

    @unittest.skipUnless(NAMESPACES, "needs user namespaces")
    def test_a_tshark_that_only_root_can_reach(self):
        (self.tmp / "tshark").write_text(f'#!/bin/sh\nexec {shlex.quote(shutil.which("tshark"))} "$@"\n')
        (self.tmp / "tshark").chmod(0o700)
        self.assertFindsZeroGrant(*BY_TSHARK, self.capture, env={"PATH": f"{self.tmp}:{os.environ['PATH']}"})

    @unittest.skipUnless(NAMESPACES, "needs user namespaces")
    def test_root_in_a_container_with_one_user(self):
        self.assertFindsZeroGrant(*BY_TSHARK, self.capture, program=self.program, prefix=["unshare", "--map-root-user"])

    def test_a_user_in_group_0(self):
        user = {"user": 12345, "group": 0, "extra_groups": []}
        if subprocess.run(["unshare", "--user", "true"], capture_output=True, check=False, **user).returncode:
            self.skipTest("needs unprivileged user namespaces")
        self.assertFindsZeroGrant(*BY_TSHARK, self.capture, program=self.program, **user)


if __name__ == "__main__":
    harness.main()
