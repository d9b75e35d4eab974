"""rdm1cap --on-trouble catches a server that freezes under load, in a small file that still names the hang."""
import re
import subprocess

import guests
from guests import OUT
from support import checker, harness, tshark

MIB = 1 << 20
# The recordings of --on-trouble, and the --memory of each.
MEMORY = {"trouble": 4 * MIB, "trouble-small": MIB}
WHOLE = OUT / "trouble-whole.pcapng"
# A file's name, the addresses in an IP header, and the start of the file data that guest/recorder moves.
PRIVATE = b"private-", bytes([192, 0, 2, 2, 192, 0, 2, 1]), b"1\n2\n3\n4\n5\n6\n7\n"


def setUpModule():
    guests.require()


def without_addresses(diagnosis):
    return {line: text and re.sub(r"\b\d+(\.\d+){3}\b", "HOST", text) for line, text in diagnosis.items()}


class Recorder(harness.Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.whole = checker.report(WHOLE)[1]

    def assertNamesTheHang(self, path):
        """The hung call must be the one that the whole recording names. Returns the report."""
        status, report = checker.report(path)
        self.assertEqual((status, [each["name"] for each in report["findings"] if each["fails"]]), (1, ["hung_call"]))
        self.assertEqual(report["cause"]["xid"], self.whole["cause"]["xid"])
        self.assertRegex(report["diagnosis"]["cause"], r"NFSv3 WRITE got no reply .*\b1 call .*had acknowledged")
        self.assertIn("storage", report["diagnosis"]["next"])
        return report

    def edit(self, *arguments):
        """Runs rdm1cap with a new file as its last argument, and returns that file."""
        copy = self.tmp / f"{arguments[0]}-{arguments[-1].name}"
        subprocess.run([harness.command("rdm1cap"), *arguments, copy], check=True, capture_output=True)
        return copy

    def test_the_mount_was_busy_before_and_during_the_hang(self):
        self.assertNamesTheHang(WHOLE)
        self.assertGreater(self.whole["links"][0]["bytes_read"], 15 * max(MEMORY.values()))
        self.assertGreater(self.whole["packets"] - self.whole["cause"]["frame"], 1000)

    def test_it_prints_the_cause_and_exits_1(self):
        for name in MEMORY:
            with self.subTest(name):
                cause = checker.report(OUT / f"{name}.pcapng")[1]["diagnosis"]["cause"]
                printed = (OUT / f"{name}.err").read_text()
                self.assertEqual(int((OUT / f"{name}.status").read_text()), 1)
                self.assertIn("rdm1cap: hung_call; recording for another", printed)
                # The guest's time zone may not be this host's.
                self.assertEqual(re.findall(r"^Cause: (frame \d+) at [^,]+(.*)", printed, re.M),
                                 re.findall(r"^(frame \d+) at [^,]+(.+)", cause))

    def test_the_file_is_small_and_holds_the_set_up_and_the_hang(self):
        for name, memory in MEMORY.items():
            with self.subTest(name):
                path = OUT / f"{name}.pcapng"
                report = self.assertNamesTheHang(path)
                self.assertTrue(memory / 4 < path.stat().st_size <= memory, path.stat().st_size)
                self.assertEqual([each["cause"] for each in report["coverage"]["limits"]], ["left_out"])
                set_up = tshark.fields(path, ["infiniband.mad.attributeid"], "-Y", "infiniband.mad", plugin=False)
                self.assertEqual(set_up["infiniband.mad.attributeid"], [0x10, 0x13, 0x14], "REQ, REP and RTU")

    def test_scrub_keeps_the_diagnosis(self):
        for name in MEMORY:
            with self.subTest(name):
                path = OUT / f"{name}.pcapng"
                before, after = self.assertNamesTheHang(path), self.assertNamesTheHang(self.edit("scrub", path))
                self.assertEqual(without_addresses(after["diagnosis"]), without_addresses(before["diagnosis"]))
                self.assertNotIn("192.0.2.2", after["diagnosis"]["cause"])

    def test_scrub_removes_names_addresses_and_data(self):
        """The whole recording is used because it is certain to hold all three."""
        before, after = WHOLE.read_bytes(), self.edit("scrub", WHOLE).read_bytes()
        for private in PRIVATE:
            self.assertEqual((private in before, private in after), (True, False), private)

    def test_cut_takes_the_hang_out_of_the_whole_recording(self):
        report = self.assertNamesTheHang(self.edit("cut", "--trouble", WHOLE))
        self.assertLess(report["cause"]["frame"], self.whole["cause"]["frame"] / 4)


harness.main()
