"""rdm1link ping and conform against the Linux kernel's NFS server, over Soft-RoCE and Soft-iWARP."""
import json
import re
import unittest

import conform_guest
from conform_guest import OUT
from support.harness import SOURCE, main

DEVICES = {"rxe": "RoCE", "siw": "iWARP"}
# What Linux 6.1 does in the cases that it fails.
DEVIATIONS = {
    "empty_write_chunk": "ERR_CHUNK",
    "empty_nomsg": "nothing within",
    "short_message": "ERR_CHUNK",
    "readlink_data": "from byte 0 on is 4 bytes late",
    "write_and_reply_chunk": "claims 3064 bytes, of which the server has written 60",
    "long_call_with_data": "NFS4ERR_BADXDR",
    "ineligible_item": "executed the LOOKUP",
}


def setUpModule():
    conform_guest.require()


class Lab(unittest.TestCase):
    def result(self, name, status):
        out, err, found = ((OUT / f"{name}.{part}").read_text() for part in ("out", "err", "status"))
        self.assertEqual(int(found), status, f"{name}:\n{out}{err}")
        return out, err

    def require_6_1(self):
        release = (OUT / "release").read_text()
        if not release.startswith("6.1."):
            self.skipTest(f"the deviations are those of Linux 6.1, and the guest runs {release}")

    def test_ping_says_what_the_server_offers(self):
        for kind, transport in DEVICES.items():
            self.assertEqual(self.result(f"{kind}-ping", 0)[0].splitlines()[:6], [
                "server: 198.51.100.2:20049", f"device: {kind}_client port 1 ({transport})",
                "inline: the server sends up to 4096 bytes, and receives up to 4096", "grant: 64 credits",
                "NFS versions: 3, 4.0, 4.1, 4.2", "100 sent, 100 answered, 0 failed, 0 unanswered"])
            self.assertRegex(self.result(f"{kind}-ping-window", 0)[0], r"(?s)1000 answered.* at most 64 in flight")

    def test_each_way_of_failing_has_its_own_message(self):
        self.assertIn("this host has no RDMA device", self.result("no-device", 2)[1])
        for kind in DEVICES:
            for name, status, cause in [
                ("no-listener", 1, "nothing listens"), ("no-route", 1, "no route"),
                ("no-device", 1, "without an RDMA device"), ("no-host", 1, "no host answers"),
                ("no-answer", 1, "does not answer the connection request"), ("memlock", 1, "ulimit -l, which is 16 KiB"),
                ("memlock-conform", 2, "ulimit -l, which is 1024 KiB"), ("no-folder", 2, "NFS4ERR_NOENT"),
                ("read-only", 2, "NFS4ERR_ACCESS"),
            ]:
                with self.subTest(name, kind=kind):
                    self.assertIn(cause, self.result(f"{kind}-{name}", status)[1])

    def test_three_runs_in_a_row_find_the_same_seven_deviations(self):
        self.require_6_1()
        for name in (f"{kind}-conform-{number}" for kind in DEVICES for number in (1, 2, 3)):
            with self.subTest(name):
                cases = {case["name"]: case for case in json.loads(self.result(name, 1)[0])["cases"]}
                self.assertEqual(len(cases), 32)
                self.assertEqual({name: case["result"] for name, case in cases.items() if case["result"] != "pass"},
                                 dict.fromkeys(DEVIATIONS, "fail"))
                for case, received in {**DEVIATIONS, "read_chunk": "GARBAGE_ARGS without a verifier",
                                       "read_data": "up to 1 MiB.", "write_data": "up to 1 MiB."}.items():
                    self.assertIn(received, cases[case]["text"].partition("Received: ")[2])

    def test_the_shipped_list_passes_a_server_that_the_command_starts(self):
        self.require_6_1()
        shipped = (SOURCE / "capture/link/expect/linux-6.1.txt").read_text()
        self.assertEqual(re.findall(r"^\w+", shipped, re.M), list(DEVIATIONS))
        for kind in DEVICES:
            out, _ = self.result(f"{kind}-command", 0)
            self.assertIn("started 1 time; in the end conform sent SIGTERM, and the command exited with status 0", out)
            self.assertTrue(out.endswith("PASS: the server passed 25, failed 7 (7 expected); 0 skipped\n"), out)

    def test_the_servers_own_files_are_unchanged(self):
        before = (OUT / "files").read_text()
        self.assertIn("/export/scratch/read_data", before)
        for kind in DEVICES:
            self.assertEqual((OUT / f"{kind}-files").read_text(), before)

    def test_the_data_crossed_the_cable_and_the_kernel_is_unharmed(self):
        rxe, both = (int((OUT / f"{kind}-received").read_text()) for kind in DEVICES)
        self.assertGreater(min(rxe, both - rxe), 8 << 20)
        self.assertNotRegex((OUT / "dmesg").read_text(), r"BUG|Oops|WARNING:|Call Trace")


main()
