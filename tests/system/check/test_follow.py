"""rdm1check --follow on pipes and files that the test writes. tests/system/record/test_follow.py has real recorders."""
import gzip
import json
import os
import signal
import struct
import subprocess

from support import failures, harness, nfs, wire
from support.checker import BY_TSHARK, RDM1CHECK, Case, exchanges, report, run
from support.follower import Follower
from support.packets import CLIENT, SERVER, Capture, Tcp, block, option, pcapng

HEADER = pcapng([])


class Recorder:
    """Gives the blocks of one TCP connection piece by piece, with statistics as rdm1cap writes them."""

    def __init__(self):
        self.capture, self.tcp = exchanges([8])
        self.given = self.written = 0

    def packets(self):
        new, self.given = self.capture.packets[self.given:], len(self.capture.packets)
        self.written += len(new)
        return pcapng(new)[len(HEADER):]

    def next_file(self):
        self.written = 0
        return HEADER

    def call(self, xid, at=None):
        self.capture.now = at or self.capture.now
        self.tcp.send(CLIENT, wire.call(xid))
        self.tcp.segment(SERVER)
        return self.packets()

    def reply(self, xid, at=None, **header):
        self.capture.now = at or self.capture.now
        self.tcp.send(SERVER, wire.reply(xid, **header))
        return self.packets()

    def fault(self, xid):
        """An exchange that ends in zero_grant, and one that restores the grant."""
        return self.call(xid) + self.reply(xid, credit=0) + self.call(xid + 1) + self.reply(xid + 1)

    def other_traffic(self, at):
        self.capture.now = at
        self.capture.add_ip("192.0.2.8", "192.0.2.9", 1, bytes(8))
        return self.packets()

    def statistics(self, at, dropped=0):
        self.capture.now = max(self.capture.now, at)
        return block(5, struct.pack("<3I", 0, *divmod(round((1700000000 + at) * 10**6), 2**32))
                     + option(5, struct.pack("<Q", dropped)) + option(8, struct.pack("<Q", self.written)))


class Pipe(Case):
    def setUp(self):
        super().setUp()
        self.recorder = Recorder()

    def follow(self, *options, **how):
        follower = Follower(self, *options, "-", **how)
        follower.write(HEADER)
        return follower

    def test_a_finding_is_a_line_as_in_the_report_while_the_pipe_is_open(self):
        follower = self.follow()
        follower.write(self.recorder.fault(2))
        line = follower.expect("found", "zero_grant", count=1, fails=True, time="2023-11-14T22:13:20.008000Z")
        [finding] = [each for each in follower.report(1)["findings"] if each["fails"]]
        self.assertEqual({key: line[key] for key in finding}, finding)

    def test_text_has_the_local_time_and_then_the_usual_report(self):
        follower, data = self.follow(form="text", env={"TZ": "XXX-2"}), self.recorder.fault(2)
        follower.write(data)
        self.assertRegex(follower.line(), r"^2023-11-15 00:13:20\.008 \+02:00 error zero_grant, frame 8, "
                                          r"peer 192\.0\.2\.1:40490, XID 0x00000002: the reply grants 0")
        self.assertEqual(follower.rest(1), ["", *run("-", input=HEADER + data, env={"TZ": "XXX-2"}).stdout.splitlines()])

    def test_only_what_fails_is_printed(self):
        for options in ["--allow", "zero_grant"], ["--judge", "client"]:
            follower = self.follow(*options)
            follower.write(Recorder().fault(2))
            self.assertEqual(follower.report(0)["counts"]["zero_grant"], 1)

    def test_a_hang_shows_with_the_first_statistics_after_its_deadline_and_again_at_its_end(self):
        follower, r = self.follow(), self.recorder
        follower.write(r.call(2, at=1) + r.statistics(10.9) + r.statistics(11.9))
        follower.expect("found", "hung_call", xid=2, time="2023-11-14T22:13:21.001000Z", until="2023-11-14T22:13:31.900000Z")
        follower.write(r.statistics(12.9) + r.reply(2, at=14))
        follower.expect("ended", "stalled_call", xid=2, until="2023-11-14T22:13:34.001000Z")
        self.assertEqual(follower.report(1)["counts"], {"stalled_call": 1})

    def test_a_hang_that_the_capture_ends_in_has_not_ended(self):
        follower, r = self.follow(), self.recorder
        follower.write(r.call(2, at=1) + r.statistics(12))
        follower.expect("found", "hung_call")
        self.assertTrue(follower.interrupt(1)["interrupted"])

    def test_overlapping_hangs_both_end_although_the_report_has_them_as_one(self):
        follower, r = self.follow(), self.recorder
        follower.write(r.call(2, at=1) + r.call(3, at=5) + r.statistics(12) + r.reply(2, at=16) + r.statistics(18) + r.reply(3, at=30))
        for xid in 2, 3:
            follower.expect("found", "hung_call", xid=xid)
            follower.expect("ended", "stalled_call", xid=xid)
        self.assertEqual(follower.report(1)["counts"], {"stalled_call": 1})

    def test_a_hang_waits_for_the_count_of_drops_that_could_excuse_it(self):
        follower, r = self.follow(), self.recorder
        follower.write(r.statistics(0.5) + r.call(2, at=1) + r.other_traffic(11.1) + r.other_traffic(12.3))
        follower.write(r.statistics(12.3, dropped=5))
        self.assertEqual(follower.report(0)["counts"], {})

    def test_a_count_that_comes_only_at_the_end_withdraws_the_hang(self):
        follower, r = self.follow(), self.recorder
        follower.write(r.call(2, at=1) + r.other_traffic(12))
        follower.expect("found", "hung_call", fails=True)
        follower.write(r.statistics(13, dropped=5))
        follower.expect("withdrawn", "hung_call", fails=False)
        self.assertEqual(follower.report(0)["counts"], {})

    def test_a_storm_is_summed_and_the_sums_add_up(self):
        follower = self.follow()
        follower.write(b"".join(self.recorder.fault(xid) for xid in range(2, 4002, 2)))
        counts = []
        while sum(counts) < 2000:
            counts.append(follower.expect("found", "zero_grant")["count"])
        self.assertEqual((counts[:3], sum(counts)), ([1, 1, 1], 2000))
        self.assertLess(len(counts), 12)
        self.assertEqual(follower.report(1)["counts"]["zero_grant"], 2000)

    def test_a_storm_of_hangs_is_summed_too(self):
        follower, capture = self.follow(form="text"), Capture()
        for port in range(1000, 1050):
            Tcp(capture, (port, 2049)).send(CLIENT, wire.frame(wire.message(port, nfs.getattr_call(port))))
        follower.write(pcapng(capture.packets, dropped=[0], end=12)[len(HEADER):])
        self.assertEqual([follower.line().split()[3:7] for _ in range(4)][2:],
                         [["error", "hung_call,", "frame", "12,"], ["error", "hung_call,", "47", "more,"]])

    def test_every_link_failure_gives_the_report_and_status_of_the_saved_file(self):
        for name, fail in failures.FAILURES.items():
            with self.subTest(name):
                capture = Capture()
                fail(capture)
                data = capture.save(self.tmp / "a.pcap").read_bytes()
                status, expected = report("-", input=data)
                follower = Follower(self, "-")
                follower.write(gzip.compress(data))
                *lines, last = follower.rest(status)
                self.assertEqual(last["files"][0], expected)
                self.assertEqual({(line["name"], line["frame"]) for line in lines},
                                 {(each["name"], each["frame"]) for each in expected["findings"] if each["fails"]})

    def test_a_stop_signal_gives_the_report_even_inside_a_block(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            follower = self.follow()
            follower.write(Recorder().fault(2)[:-5])
            follower.expect("found", "zero_grant")
            file = follower.report(1, number)
            self.assertEqual((file["interrupted"], file["cut_short"]), (True, False))

    def test_bad_input_names_its_cause(self):
        other_link = HEADER[:36] + struct.pack("<H", 9) + HEADER[38:] + Recorder().packets()
        for data, cause in [(b"", "holds no packets"), (b"snoop\0\0\0", "--follow cannot use"), (other_link, "link type 9"),
                            (HEADER + bytes(12), "impossible length")]:
            with self.subTest(cause):
                self.assertRefused(run("--follow", "-", input=data), cause)

    def test_usage_errors(self):
        for words, cause in [(["a", "b"], "one file"), (["--join", "a"], "one file"), (["--format", "junit", "a"], "text or json"),
                             ([*BY_TSHARK, "a"], "needs tshark"), ([self.tmp], "is a directory")]:
            with self.subTest(words):
                self.assertRefused(run("--follow", *words), cause)

    def test_output_that_cannot_be_written_ends_it(self):
        with open("/dev/full", "wb") as full, \
                subprocess.Popen([RDM1CHECK, "--follow", "-"], stdin=subprocess.PIPE, stdout=full, stderr=subprocess.PIPE) as process:
            process.stdin.write(HEADER + self.recorder.fault(2))
            process.stdin.flush()
            self.assertEqual((process.wait(100), b"No space left" in process.stderr.read()), (2, True))


class Growing(Case):
    def setUp(self):
        super().setUp()
        self.recorder, self.xid, self.clock = Recorder(), 0, 1700000000

    def append(self, name, data):
        """Appends to a file, and sets its time a second after that of the last write."""
        with open(self.tmp / name, "ab") as file:
            file.write(data)
            file.flush()
            self.clock += 1
            os.utime(file.fileno(), (self.clock, self.clock))

    def begin(self, name):
        """Starts a file with one fault, and returns the fault's XID. Its time is set before it gets its name."""
        self.xid += 2
        self.append("new", self.recorder.next_file() + self.recorder.fault(self.xid))
        (self.tmp / "new").rename(self.tmp / name)
        return self.xid

    def follow(self, name):
        return Follower(self, self.tmp / name, stdin=subprocess.DEVNULL)

    def assertWhole(self, follower):
        file = follower.interrupt(1)
        self.assertEqual((file["packets"], file["connection_count"], file["coverage"]["limits"], file["cut_short"]),
                         (self.recorder.given, 1, [], False))

    def test_a_file_grows_in_pieces_of_any_size(self):
        r = self.recorder
        self.append("a.pcapng", b"")
        follower, data = self.follow("a.pcapng"), HEADER + r.fault(2) + r.call(9, at=1) + r.statistics(12)
        self.append("a.pcapng", data[:-7])
        follower.expect("found", "zero_grant")
        self.append("a.pcapng", data[-7:])
        follower.expect("found", "hung_call")
        self.append("a.pcapng", r.reply(9, at=13))
        follower.expect("ended", "stalled_call")
        self.assertWhole(follower)

    def test_each_recorders_rotation_is_one_capture(self):
        for given, names in {
                "a.pcapng": ["a-00001.pcapng", "a-00002.pcapng", "a-00003.pcapng"],
                "b-00007": ["b-00007", "b-00008", "b-00009"],
                "c.pcapng": ["c_00001_20250301170405.pcapng", "c_00002_20250301170406.pcapng", "c_00003_20250301170500.pcapng"],
                "d.pcap": ["d.pcap", "d.pcap1", "d.pcap2"],
                "e.pcap": ["e.pcap0", "e.pcap1", "e.pcap0"],
                "f.pcapng": ["f.pcapng"] * 3,
        }.items():
            with self.subTest(given):
                self.recorder = Recorder()
                xid = self.begin(names[0])
                follower = self.follow(given)
                follower.expect("found", "zero_grant", xid=xid)
                for name in names[1:]:
                    follower.expect("found", "zero_grant", xid=self.begin(name))
                self.assertWhole(follower)

    def test_files_of_other_recordings_are_left_alone(self):
        for given, earlier, names, later in [
                ("a.pcapng", ["a.pcapng"], ["a-00004.pcapng", "a-00005.pcapng"], ["a-20049.pcapng", "a-00006.txt"]),
                ("b.pcapng", ["b_00001_20240101000000.pcapng", "b_00002_20240101000001.pcapng", "b_00003_20240101000002.pcapng"],
                 ["b_00001_20250301170405.pcapng", "b_00002_20250301170406.pcapng"], []),
                ("c.pcap", ["c.pcap2"], ["c.pcap", "c.pcap1"], []),
                ("run1", [], ["run1"], ["run2"]),
        ]:
            with self.subTest(given):
                self.recorder = Recorder()
                for name in earlier:
                    self.append(name, b"not a capture")
                xids = [self.begin(name) for name in names]
                for name in later:
                    self.append(name, b"not a capture")
                follower = self.follow(given)
                self.assertEqual([follower.line()["xid"] for _ in xids], xids)
                self.assertWhole(follower)

    def test_files_that_were_removed_unread_are_missing_time(self):
        xid = self.begin("a-00001.pcapng")
        follower = self.follow("a.pcapng")
        follower.expect("found", "zero_grant", xid=xid)
        self.begin("lost")
        xid = self.begin("a-00003.pcapng")
        (self.tmp / "a-00001.pcapng").unlink()
        follower.expect("found", "zero_grant", xid=xid)
        self.assertEqual([limit["cause"] for limit in follower.interrupt(1)["coverage"]["limits"]], ["missing_time"])

    def test_a_file_that_is_truncated_is_read_again(self):
        self.begin("a.pcapng")
        self.append("a.pcapng", block(0x80000001, bytes(5000)) + self.recorder.fault(20))
        follower = self.follow("a.pcapng")
        self.assertEqual([follower.line()["xid"] for _ in range(2)], [2, 20])
        (self.tmp / "a.pcapng").write_bytes(HEADER + self.recorder.fault(30))
        follower.expect("found", "zero_grant", xid=30)
        self.assertWhole(follower)

    def test_a_file_that_is_cut_short_does_not_end_the_series(self):
        self.begin("a-00001.pcapng")
        self.append("a-00001.pcapng", self.recorder.statistics(0)[:-3])
        self.append("a-00002.pcapng", b"")
        self.begin("a-00003.pcapng")
        follower = self.follow("a.pcapng")
        self.assertEqual([follower.line()["xid"] for _ in range(2)], [2, 4])
        self.assertTrue(follower.interrupt(1)["cut_short"])

    def test_damage_and_a_file_that_never_comes_are_errors(self):
        self.append("a-00001.pcapng", HEADER + bytes(12))
        for name, cause in ("a.pcapng", "a-00001.pcapng is damaged"), ("b.pcapng", "No such file"):
            done = run("--follow", "--format", "json", self.tmp / name)
            self.assertRefused(done, cause)
            self.assertEqual(json.loads(done.stdout)["verdict"], "error")


if __name__ == "__main__":
    harness.main()
