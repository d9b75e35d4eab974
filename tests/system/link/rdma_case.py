"""Runs rdm1link on the stand-in device, against rdma_server."""
import copy
import os
import resource

import peers
import rdma_server
from support import harness

STANDIN = harness.BUILD / "tests/system/link/standin"
TRANSPORTS = ("roce", "iwarp")
LONG_TIMEOUT = ("--timeout", 60000, "--connect-timeout", 60000)
EXPORT = ("--export", "/srv/scratch")


def device(kind="roce", memlock=None, libraries=STANDIN):
    """Returns the Popen options that select the stand-in device."""
    def limit():
        hard = resource.getrlimit(resource.RLIMIT_MEMLOCK)[1]
        resource.setrlimit(resource.RLIMIT_MEMLOCK, (hard if memlock is None else memlock, hard))

    return {"env": {**os.environ, "STANDIN_RDMA": kind, "LD_LIBRARY_PATH": str(libraries)}, "preexec_fn": limit}


class Case(peers.Case):
    def rdma_server(self, leaves_files=False, **how):
        """Starts a server. After the test, checks that conform broke none of its rules and removed its files."""
        server = rdma_server.Server(**how)
        before = copy.deepcopy(server.files.root)

        def check_promises():
            server.stop()
            self.assertEqual(server.breaches + server.files.breaches, [])
            if not leaves_files:
                self.assertEqual(server.files.root, before)

        self.addCleanup(check_promises)
        return server

    def against(self, status, server, *options, on="roce"):
        return self.conform(status, "--rdma", "--connect", f"127.0.0.1:{server.port}", *options, **device(on))

    def expect_failure(self, name, received, server, *options, on="roce"):
        case = self.against(int(name != "msgp"), server, "--only", name, *options, on=on)[name]
        self.assertEqual(case["result"], "fail")
        self.assertRegex(case["text"], f"^Sent: .* Passes: .* Received: .*({received})")

    def listed(self, *options):
        lines = self.run_to_end(0, "conform", "--rdma", "--list", *options).out.decode().splitlines()
        return {line.split()[0]: line for line in lines}
