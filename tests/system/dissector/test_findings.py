"""Every finding: raised by its fault, in the right frame, and not by a near miss."""
import re

from support import harness, scenarios, tshark
from support.packets import ACK, CLIENT, FIN, SERVER, Capture, Tcp, Udp
from support.wire import call, reply

# Tested in test_native.py, test_link.py, test_stream.py, check/test_limits.py and unit/analysis/rules.
TESTED_ELSEWHERE = {"rdma_out_of_bounds", "chunk_length_mismatch", "chunk_incomplete", "capture_gap", "bad_invalidate",
                    "over_default_threshold", "connection_rejected", "connection_unanswered", "rdma_refused",
                    "receiver_not_ready", "retries_exhausted", "hung_call", "stalled_call", "mtu_mismatch", "congestion",
                    "truncated", "limit_reached", "long_operation", "retry_loop", "nfs_on_tcp", "pause_frames", "lossy_class",
                    "sync_writes", "small_transfers", "malformed_rpc"}
FINDINGS = ["rdm1.finding", "rfc8166.finding"]


def expert_items():
    """{finding: the filter of its expert item}, from the plugin itself."""
    rows = [line.split("\t") for line in tshark.run("-G", "fields").splitlines()]
    names = {row[2]: row for row in rows if row[0] == "F" and row[3] == "FT_NONE" and row[4] in ("rdm1", "rfc8166")}
    structure = {"segment", "read_list", "read", "write_list", "write", "reply_chunk", "reassembled", "link_trouble", "resent",
                 "psn_gap", "no_reply", "not_kept"}
    return {name.split(".")[1]: name for name in names if name.split(".")[1] not in structure}


class Scenarios(harness.Case):
    @classmethod
    def setUpClass(cls):
        """One capture holds all the scenarios, each between hosts of its own."""
        capture, cls.runs = Capture(), []
        for number, (name, scenario, also) in enumerate(scenarios.SCENARIOS):
            for fault in (True, False):
                first = len(capture.packets) + 1
                frame = scenario(Tcp(capture, hosts=(f"192.0.2.{number + 1}", f"198.51.100.{1 + fault}")), fault)
                cls.runs.append((scenario.__name__, fault, range(first, len(capture.packets) + 1), also,
                                 [(name, frame)] if fault else []))
        cls.path = capture.save(harness.public_folder() / "all.pcap")

    def assert_found(self, found):
        for title, fault, frames, also, want in self.runs:
            with self.subTest(title, fault=fault):
                here = [(name, frame) for name, frame in found if frame in frames]
                self.assertEqual([finding for finding in here if finding[0] not in also], want)
                self.assertLessEqual(also, {name for name, _ in here})

    def test_the_report(self):
        self.assert_found([(f["name"], f["frame"]) for f in tshark.report(self.path, *scenarios.OPTIONS)["findings"]])

    def test_fields_and_expert_items(self):
        items = expert_items()
        rows = tshark.packets(self.path, FINDINGS + ["rfc8166.finding_in", *items.values()], "-2", *scenarios.OPTIONS)
        # An unanswered call shows its finding too, with a link to the frame that it lies on.
        rows = [dict.fromkeys(row, []) if row["rfc8166.finding_in"] else row for row in rows]
        self.assert_found([(name, frame) for frame, row in enumerate(rows, 1) for field in FINDINGS for name in row[field]])
        self.assert_found([(name, frame) for frame, row in enumerate(rows, 1) for name, item in items.items() for _ in row[item]])

    def test_no_finding_lacks_a_scenario(self):
        self.assertEqual({name for name, _, _ in scenarios.SCENARIOS} | TESTED_ELSEWHERE, expert_items().keys())

    def test_each_has_its_severity(self):
        severities = {f["name"]: f["severity"] for f in tshark.report(self.path, *scenarios.OPTIONS)["findings"]}
        for row in tshark.packets(self.path, FINDINGS + ["rfc8166.severity"], *scenarios.OPTIONS):
            self.assertCountEqual(row["rfc8166.severity"], [severities[name] for field in FINDINGS for name in row[field]])

    def test_each_says_what_happened_and_where_the_rule_is(self):
        texts = tshark.fields(self.path, ["_ws.expert.message"], *scenarios.OPTIONS)["_ws.expert.message"]
        for pattern in (r"credit_overrun: 3 calls are in flight, but frame \d+ granted 1 \(RFC 8166 3\.3\.1, 3\.3\.3\)",
                        r"bad_header: the payload needs 41 bytes at byte 32, but the message has only 40 left",
                        r"bad_header: a presence word of the write list, at byte 20, is 2 and not 0 or 1",
                        r"chunk_overflow: segment 1 of write chunk 1 comes back with 101 bytes, but the call offered 100"):
            self.assertTrue([text for text in texts if re.match(pattern, text)], pattern)


class Accounts(harness.Case):
    def test_links_times_and_credits_in_both_directions(self):
        capture = Capture()
        tcp = Tcp(capture)
        for side, data in ((CLIENT, call(1)), (SERVER, reply(1, credit=4)), (CLIENT, call(2)), (CLIENT, call(3)),
                           (SERVER, call(2)), (SERVER, reply(3, credit=5)), (CLIENT, reply(2, credit=2)), (SERVER, reply(2))):
            tcp.send(side, data)
        path = capture.save(self.tmp / "a.pcap")
        want = {"rfc8166.call_in": [4, 7, 8, 6], "rfc8166.reply_in": [5, 11, 9, 10],
                "rfc8166.time": ["0.001000000", "0.002000000", "0.002000000", "0.005000000"],
                "rfc8166.inflight": [1, 0, 1, 2, 1, 1, 0, 0], "rfc8166.granted": [1, 4, 4, 4, 1, 5, 2, 8],
                "rfc8166.finding": []}
        self.assertEqual(tshark.fields(path, list(want), "-2"), want)
        self.assertEqual(tshark.fields(path, ["frame.number"], "-Y", "rfc8166.backchannel == 1"), {"frame.number": [8, 10]})

    def test_a_single_pass_shows_a_closing_finding_once_it_is_certain(self):
        capture = Capture()
        tcp = Tcp(capture)
        sent = tcp.send(CLIENT, call(1))
        first, second = tcp.segment(CLIENT, flags=FIN | ACK), tcp.segment(SERVER, flags=FIN | ACK)
        path, names = capture.save(self.tmp / "a.pcap"), ["frame.number", "rfc8166.finding_in"]
        self.assertEqual(list(tshark.fields(path, names, "-Y", "rfc8166.unanswered_call").values()), [[second], [first]])
        self.assertEqual(list(tshark.fields(path, names, "-2", "-Y", "rfc8166.unanswered_call").values()), [[sent, first], [first]])

    def test_a_late_start_and_udp_judge_only_what_is_certain(self):
        capture = Capture()
        late, udp = Tcp(capture, handshake=False), Udp(capture, hosts=("192.0.2.3", "192.0.2.4"))
        for flow in (late, udp):
            flow.send(SERVER, reply(9, credit=1))
            for xid in (1, 2, 3, 3):
                flow.send(CLIENT, call(xid))
        report = tshark.report(capture.save(self.tmp / "a.pcap"))
        self.assertEqual([(f["name"], f["frame"]) for f in report["findings"]], [("credit_starved", 2), ("duplicate_xid", 5)])

    def test_a_datagram_that_ends_inside_a_frame(self):
        capture = Capture()
        udp = Udp(capture)
        for data in (call(1) + call(2), call(3)[:-4], call(4)):
            udp.send(CLIENT, data)
        self.assertEqual(tshark.fields(capture.save(self.tmp / "a.pcap"), ["rdm1.xid", "rdm1.finding"]),
                         {"rdm1.xid": [1, 2, 4], "rdm1.finding": ["incomplete_frame"]})


if __name__ == "__main__":
    harness.main()
