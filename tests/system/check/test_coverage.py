"""The evidence behind a verdict: coverage, recorded drops, sets of files, and one end of a link."""
import itertools
import json
import subprocess
import xml.etree.ElementTree as xml

from support import harness, rdma, wire
from support.checker import Case, exchanges, report, run, zero_grant
from support.failures import FAILURES
from support.packets import CLIENT, SERVER, Capture, Tcp, pcapng
from support.workload import null, workload


class Coverage(Case):
    def late(self):
        """A capture that starts late. Of its ten calls, only the first comes before any grant."""
        return exchanges([8] * 10, handshake=False)[0].save(self.tmp / "late.pcap")

    def test_a_limit_shows_in_every_format(self):
        path = self.late()
        lines = run(path).stdout.splitlines()
        self.assertEqual(lines[0], f"PASS {path}: no findings (20 messages, 1 connection); partial: 90% of 10 calls fully judged")
        self.assertEqual(lines[2], "For a better capture: start recording before the peers connect.")
        self.assertIn("\n".join(lines[:3]), xml.fromstring(run("--format", "junit", path).stdout).find(".//system-out").text)
        coverage = report(path)[1]["coverage"]
        self.assertEqual([coverage[key] for key in ("calls", "fully_judged", "dropped_packets")], [10, 9, None])
        (limit,) = coverage["limits"]
        self.assertEqual([limit[key] for key in ("cause", "calls", "first_frame")], ["late_start", 1, 1])
        self.assertIn("credit_overrun", limit["checks"])

    def test_a_set_up_that_is_cut_or_from_one_end_is_no_late_start(self):
        capture = Capture()
        link = rdma.QueuePairs(capture)
        for xid in range(1, 60):
            null(link, xid)
        cut = capture.save(self.tmp / "cut.pcap", snaplen=128)
        capture.packets = [(seconds, packet) for seconds, packet in capture.packets if packet[15] == 2]
        for path, cause in (cut, "cut_packets"), (capture.save(self.tmp / "client.pcap"), "one_direction"):
            self.assertEqual([limit["cause"] for limit in report(path)[1]["coverage"]["limits"]], [cause])

    def test_a_lost_reply_switches_off_every_check_of_it(self):
        capture, _ = exchanges([8] * 3)
        capture.lose(7)
        path = capture.save(self.tmp / "a.pcap")
        self.assertRegex(run(path).stdout, "lost packets: 1 of the calls that were seen; checks skipped: every check of the missing replies")
        self.assertLess({"zero_grant", "chunk_mismatch", "rpc_error"}, set(report(path)[1]["coverage"]["limits"][0]["checks"]))

    def test_min_coverage(self):
        self.assertEqual([run("--min-coverage", percent, self.late()).returncode for percent in ("0", "90", "90.1", "100")], [0, 0, 2, 2])
        self.assertRefused(run("--min-coverage=95", self.late()), "partial, with 90% of 10 calls fully judged, and --min-coverage asks for 95%")
        self.assertEqual(run("--min-coverage", "100", zero_grant(self.tmp / "a.pcap", handshake=False)).returncode, 1)
        self.assertEqual(run("--min-coverage", "100", exchanges([8])[0].save(self.tmp / "a.pcap")).returncode, 0)

    def test_at_100_a_limit_of_no_call_counts_too(self):
        capture, _ = exchanges([8] * 3)
        capture.lose(6)
        path = capture.save(self.tmp / "a.pcap")
        self.assertEqual([run("--min-coverage", percent, path).returncode for percent in ("99.9", "100")], [0, 2])
        self.assertIn("lost packets: whole messages may be missing", run(path).stdout)

    def test_recorded_drops_are_in_the_verdict_line(self):
        packets, path = exchanges([8])[0].packets, self.tmp / "a.pcapng"
        path.write_bytes(pcapng(packets[:4], dropped=[1, 5]) + pcapng(packets[4:], dropped=[7]))
        self.assertEqual(run(path).stdout.splitlines()[:3:2],
                         [f"PASS {path}: no findings (2 messages, 1 connection); the recorder dropped 12 packets",
                          "For a better capture: give the recorder a larger buffer or a narrower filter."])


class ServicePort(Case):
    def test_a_roce_server_is_known_by_the_port_that_it_was_asked_for(self):
        path = harness.SAMPLES / "mount-hangs.pcapng"
        self.assertEqual([run("--judge", end, path).returncode for end in ("192.0.2.1:20049", "192.0.2.2:20049", "192.0.2.1:2049")], [1, 2, 2])


class Join(Case):
    def setUp(self):
        super().setUp()
        capture, tcp = exchanges([1, 1])
        self.overrun = [tcp.send(CLIENT, wire.call(xid)) for xid in (3, 4)][-1]
        tcp.send(SERVER, wire.reply(3) + wire.reply(4))
        self.paths = [self.tmp / name for name in ("c", "idle", "a", "empty", "b")]
        parts = pcapng(capture.packets[:4], dropped=[1]), pcapng([]), pcapng(capture.packets[4:8], dropped=[2]), b"", pcapng(capture.packets[8:])
        for path, data in zip(self.paths, parts):
            path.write_bytes(data)

    def test_files_are_one_capture_in_the_order_of_their_first_packets(self):
        done = run("--join", "--format", "json", *sorted(self.paths))
        (file,) = json.loads(done.stdout)["files"]
        self.assertEqual((done.returncode, file["messages"], file["coverage"]["limits"], file["coverage"]["dropped_packets"]), (1, 8, [], 3))
        self.assertEqual([f["frame"] for f in file["findings"] if f["fails"]], [self.overrun])
        self.assertEqual(file["paths"][:3], [str(self.tmp / name) for name in "cab"])
        self.assertRegex(run("--join", *self.paths).stdout, f"^FAIL {self.tmp}/c and 4 more: 1 error")

    def test_a_pipe_may_be_one_of_them(self):
        status, file = report("--join", self.tmp / "b", "-", self.tmp / "c", input=(self.tmp / "a").read_bytes())
        self.assertEqual((status, file["messages"]), (1, 8))

    def test_a_file_that_cannot_be_read_is_named(self):
        self.assertRefused(run("--join", *self.paths, self.tmp / "d"), f"{self.tmp}/d: No such file")
        self.assertRefused(run("--join", self.tmp / "idle", self.tmp / "empty"), "holds no packets")


class BothEnds(Case):
    def ends(self, name, lag):
        """Recordings of one link from two hosts, whose clocks differ by `lag` seconds."""
        capture = Capture()
        if name:
            FAILURES[name](capture)
        else:
            workload(rdma.QueuePairs(capture))
        first = capture.save(self.tmp / "client.pcap")
        capture.packets = [(seconds + lag, packet) for seconds, packet in capture.packets]
        return first, capture.save(self.tmp / "server.pcap")

    def test_joined_or_merged_they_give_the_cause_of_one_and_blame_no_network(self):
        for name, lag in itertools.product((None, "hung_call", "rdma_refused"), (0.0002, 0.03, 2, 3600)):
            paths = self.ends(name, lag)
            subprocess.run(["mergecap", "-w", self.tmp / "merged.pcapng", *paths], check=True)
            for arguments in (["--join", *paths], [self.tmp / "merged.pcapng"]):
                with self.subTest(name=name, lag=lag, how=arguments[0]):
                    status, file = report(*arguments)
                    self.assertEqual((status, file["cause"] and file["cause"]["name"]), (int(bool(name)), name))
                    self.assertNotIn("packets_resent", file["counts"])


class Judge(Case):
    def exchange(self, request, answer, **how):
        capture, tcp = exchanges([8], **how)
        tcp.send(CLIENT, request)
        tcp.send(SERVER, answer)
        return capture.save(self.tmp / "a.pcap")

    def statuses(self, path, *ends):
        return [run("--fail-on", "note", "--judge", end, path).returncode for end in ends]

    def test_a_provoked_refusal_fails_only_the_caller(self):
        path = self.exchange(wire.call(2, proc=9), wire.frame(wire.error(2, wire.ERR_CHUNK)))
        self.assertEqual(self.statuses(path, "client", "192.0.2.2", "192.0.2.2:50000", "server", "192.0.2.1:40490"), [1, 1, 1, 0, 0])
        self.assertEqual([(f["name"], f["fails"]) for f in report("--judge", "server", path)[1]["findings"]],
                         [("bad_proc", False), ("transport_error", False)])

    def test_a_lax_server_and_one_that_refuses_a_sound_call_fail(self):
        self.assertEqual(self.statuses(self.exchange(wire.call(2, proc=9), wire.reply(2)), "server"), [1])
        self.assertEqual(self.statuses(self.exchange(wire.call(2), wire.frame(wire.error(2, wire.ERR_CHUNK))), "client", "server"), [0, 1])

    def test_without_the_handshake_the_client_is_who_called_first(self):
        path = self.exchange(wire.call(2), wire.reply(2, credit=0), handshake=False, hosts=("2001:db8::2", "2001:db8::1"))
        self.assertEqual(self.statuses(path, "client", "server", "2001:db8::1", "[2001:db8::2]:50000"), [0, 1, 1, 0])

    def test_an_address_that_is_no_end(self):
        capture = Capture()
        Tcp(capture).send(CLIENT, wire.call(1))
        for end in ("192.0.2.3", "192.0.2.1:2049"):
            self.assertRefused(run("--judge", end, capture.save(self.tmp / "a.pcap")), f"{end}, which is not an end of any connection")


if __name__ == "__main__":
    harness.main()
