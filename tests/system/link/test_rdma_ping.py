"""Tests ping --rdma on the stand-in device: its output, and each way in which it fails."""
import json
import shutil

import mock_nfs
import rdma_case
from rdma_case import LONG_TIMEOUT, STANDIN, TRANSPORTS, device
from rdma_server import SEND, UNPLUG, Call, private_data
from support import harness, wire


class Ping(rdma_case.Case):
    def ping(self, status, address, *options, **how):
        child = self.run_to_end(status, "ping", "--rdma", "--connect", address, *options, **device(**how))
        return child.out.decode(), child.talk

    def test_it_says_what_the_server_offers(self):
        for kind, name in zip(TRANSPORTS, ("RoCE", "iWARP")):
            server = self.rdma_server(announces=b"junk" + private_data(send=8192, receive=2048), grant=17)
            out, talk = self.ping(0, server.port, *LONG_TIMEOUT, kind=kind, memlock=64 << 10)
            self.assertEqual((out.splitlines()[:6], talk), ([
                f"server: 127.0.0.1:{server.port}", f"device: standin0 port 1 ({name})",
                "inline: the server sends up to 8192 bytes, and receives up to 2048", "grant: 17 credits",
                "NFS versions: 3, 4.0, 4.1", "100 sent, 100 answered, 0 failed, 0 unanswered"], ""))
            self.assertRegex(out, r"\nlatency \(us\): min [\d.]+, p50")
            self.assertEqual(server.requests, [private_data()], "the R flag must be clear")

    def test_a_server_without_private_data_takes_1024_bytes(self):
        port = self.rdma_server(announces=b"").port
        self.assertIn("no private data, so 1024 bytes", self.ping(0, port, *LONG_TIMEOUT, "--size", 996)[0])
        self.assertIn("inline threshold of 1024 bytes", self.ping(1, port, *LONG_TIMEOUT, "--size", 1000)[1])

    def test_it_calls_a_version_that_the_server_has_unless_told_otherwise(self):
        port = self.rdma_server(versions=(4,), files=mock_nfs.FileSystem(minor_versions=(1, 2))).port
        self.assertIn("NFS versions: 4.1, 4.2\n100 sent, 100 answered", self.ping(0, port, *LONG_TIMEOUT)[0])
        self.assertIn("PROG_MISMATCH", self.ping(1, port, *LONG_TIMEOUT, "--program-version", 3)[1])

    def test_a_server_that_hides_its_minor_versions_or_has_no_nfs(self):
        def deny(call):
            call.link.put(SEND, wire.message(call.xid, wire.words(call.xid, 1, 1, 1, 1)))

        self.assertIn("NFS versions: 3, 4 (the server does not", self.ping(0, self.rdma_server(nfs=deny).port, *LONG_TIMEOUT)[0])
        out, talk = self.ping(1, self.rdma_server(versions=()).port, *LONG_TIMEOUT)
        self.assertIn("NFS versions: none", out)
        self.assertIn("does not offer program 100003", talk)

    def test_a_window_is_held_to_the_grant_and_never_lacks_a_receive(self):
        for kind in TRANSPORTS:
            for grant, window in (50, 200), (300, 200):
                out, _ = self.ping(0, self.rdma_server(grant=grant).port, *LONG_TIMEOUT, "-c", 2000, "--window", window, kind=kind)
                self.assertIn(f"{grant} granted, at most {min(grant, window)} in flight", out)

    def test_each_way_of_failing_to_connect_has_its_own_message(self):
        _, nobody = self.bound(listen=False)
        for kind in TRANSPORTS:
            ways = {"nothing listens for RDMA": nobody, "listening program rejected the connection": self.rdma_server(rejects=28).port,
                    "no route": "203.0.113.1", "without an RDMA device": "198.51.100.1",
                    "no host answers": "198.51.100.2", "subnet manager": "198.51.100.3",
                    "does not answer the connection request": "198.51.100.4"}
            if kind == "roce":
                ways["reason 26: the path MTU"] = self.rdma_server(rejects=26).port
            for cause, address in ways.items():
                with self.subTest(cause, kind=kind):
                    waits = address in (nobody, "198.51.100.4")
                    out, talk = self.ping(1, address, "--connect-timeout", 1000 if waits else 600000, kind=kind)
                    self.assertEqual((out, [each for each in ways if each in talk]), ("", [cause]))
                    self.assertIn(f"{address}:20049" if isinstance(address, str) else f":{address}", talk)

    def test_a_server_that_accepts_and_then_fails(self):
        for kind in TRANSPORTS:
            for cause, react, timeout in [
                ("no reply within 200 ms", Call.ignore, 200), ("closed the connection", Call.close, 60000),
                ("overflows the receive buffer", lambda call: call.link.put(SEND, bytes(16385)), 60000),
                ("device was reset or removed", lambda call: call.link.put(UNPLUG), 60000),
            ]:
                with self.subTest(cause, kind=kind):
                    talk = self.ping(1, self.rdma_server(first=react).port, "--timeout", timeout, kind=kind)[1]
                    self.assertIn(cause, talk)
                    self.assertEqual("accepted the RDMA connection, but" in talk, "device" not in cause)

    def test_too_little_locked_memory_names_the_limit(self):
        for limit in 0, 16:
            self.assertIn(f"raise ulimit -l, which is {limit} KiB", self.ping(1, 1, *LONG_TIMEOUT, memlock=limit << 10)[1])

    def test_what_this_host_lacks_exits_2(self):
        # An empty file simulates a missing library, since the real one may be installed.
        for present in "libibverbs.so.1", "librdmacm.so.1":
            folder = self.tmp / present
            folder.mkdir()
            for name in "libibverbs.so.1", "librdmacm.so.1":
                shutil.copy(STANDIN / name, folder) if name == present else (folder / name).touch()
        for cause, how in [("install libibverbs1", {"libraries": self.tmp / "librdmacm.so.1"}),
                           ("install librdmacm1", {"libraries": self.tmp / "libibverbs.so.1"}),
                           ("this host has no RDMA device|no provider", {"kind": "none"}),
                           ("rdma_ucm", {"kind": "no_cm"})]:
            with self.subTest(cause):
                self.assertRegex(self.ping(2, 1, **how)[1], cause)
                child = self.run_to_end(2, "conform", "--rdma", "--connect", 1, "--format", "json", **device(**how))
                self.assertRegex(child.talk, cause)
                self.assertRegex(json.loads(child.out)["reason"], cause)
        self.run_to_end(0, "ping", "--connect", self.listening("serve").port, **device(libraries=self.tmp / "librdmacm.so.1"))


if __name__ == "__main__":
    harness.main()
