"""The same analysis on RoCE, InfiniBand and iWARP: constructed packets, and the Linux kernel's own."""
import struct
import subprocess

from support import harness, nfs, rdma, tshark
from support.packets import CLIENT, SERVER, Capture, ip_packet
from support.wire import ERR_CHUNK, NOMSG, error, message, rpc_call, rpc_reply
from support.workload import DATA, TRANSPORTS, Case, long_exchange, null, read, workload, write

NOTES = {"capture_gap", "chunk_incomplete", "resent_call", "credit_starved", "truncated", "packets_resent"}


class Constructed(Case):
    def test_healthy_traffic(self):
        def test(link):
            workload(link)
            link.close()
            report = self.assert_findings(messages=12)
            self.assertEqual({p["procedure"]: p["count"] for p in report["procedures"]}, {"NFSv3 NULL": 2, "NFSv3 READ": 1, "NFSv3 WRITE": 3})
            self.assertEqual([c["transport"] for c in report["connections"]], [self.transport.rstrip("12")])
            self.assert_findings(messages=12, snaplen=300 if self.transport == "iwarp" else 400)
        self.each(test)

    def test_roce_over_ipv6_and_on_any_link(self):
        def test(link):
            workload(link)
            for name in ("vlan", "sll", "sll2", "raw"):
                self.assertEqual(tshark.report(self.capture.save(self.tmp / "a.pcap", name))["messages"], 12)
        self.each(test, ["roce2"], hosts=("2001:db8::2", "2001:db8::1"))

    def test_iwarp_with_markers_and_in_small_segments(self):
        def test(link):
            workload(link)
            self.assert_findings(messages=12)
        for how in ({"markers": True}, {"mss": 7}, {"markers": True, "mss": 101}):
            self.each(test, ["iwarp"], **how)

    def test_private_data_sets_each_directions_threshold(self):
        def test(link):
            overhead = len(message(1, rpc_call(1)))
            link.send(CLIENT, message(1, rpc_call(1, 0, bytes(2048 - overhead))))
            link.send(SERVER, message(1, rpc_reply(1, bytes(3000))))
            over = link.send(CLIENT, message(2, rpc_call(2, 0, bytes(2052 - overhead))))
            self.assert_findings(("inline_too_large", over))
            names = ["rfc8166.private.send_size", "rfc8166.private.receive_size"]
            self.assertEqual(list(tshark.fields(self.save(), names).values()), [[4096, 8192], [3072, 2048]])
            self.assertEqual(len(tshark.read(self.save(), "-Y", "rfc8166.private.invalidate == 1").splitlines()), 1)
        self.each(test, private=(rdma.private_data(4096, 3072), rdma.private_data(8192, 2048, False)))

    def test_without_private_data_the_defaults_hold(self):
        def test(link):
            null(link, 1)
            invalidating = read(link, 2)[2]
            long = link.send(CLIENT, message(3, nfs.write_call(3, bytes(2000))))
            link.send(CLIENT, message(4, nfs.write_call(4, bytes(2000))))
            self.assert_findings(("bad_invalidate", invalidating), ("over_default_threshold", long))
        self.each(test, private=(b"", b""))

    def test_operations_link_to_their_call_and_segment(self):
        def test(link):
            null(link, 1)
            first, second = read(link, 2), write(link, 3)
            names = ["rfc8166.rdma.call_in", "rfc8166.rdma.chunk", "rfc8166.rdma.start", "rfc8166.rdma.length",
                     "rfc8166.chunks.moved", "rfc8166.chunks.offered", "rfc8166.chunks.time"]
            rows = [list(row.values()) for row in tshark.packets(self.save(), names, "-2")]
            self.assertEqual(rows[first[0] - 1], [[], [], [], [], [], [8192], []])
            self.assertEqual(rows[first[2] - 1][4:6], [[5001], [8192]])
            self.assertEqual(rows[first[1] - 1][:4], [[first[0]], ["write chunk 1"], [4096], [905]])
            self.assertEqual(rows[second[1] - 1][:4], [[second[0]], ["read chunk at position 72"], [4096], [905]])
            self.assertAlmostEqual(float(rows[second[2] - 1][-1][0]), 0.005, places=6)
        self.each(test)

    def test_out_of_bounds(self):
        def test(link):
            null(link, 1)
            read(link, 2, bytes(8192), claimed=8192, data=bytes(8192))
            past = read(link, 3, bytes(4), at=0x1000 + 8189)[1]
            stranger = read(link, 4, bytes(4), handle=77)[1]
            stale = link.write(SERVER, 2, 0x1000, bytes(4))
            greedy = write(link, 5, DATA + b"x")[1] - 5
            self.assert_findings(*(("rdma_out_of_bounds", frame) for frame in (past, stranger, stale, greedy)))
        self.each(test)

    def test_a_reply_may_return_less_than_was_written_but_not_more(self):
        def test(link):
            null(link, 1)
            more = read(link, 2, written=DATA[:-1])[2]
            read(link, 3, written=DATA + bytes(100))
            self.assert_findings(("chunk_length_mismatch", more))
        self.each(test)

    def test_a_pad_segment_that_calls_share(self):
        def test(link):
            null(link, 1)
            for xid in (2, 3):
                link.send(CLIENT, message(xid, nfs.read_call(xid, 5), writes=[[(xid, 5, 0), (9, 4, 0)]]))
            for xid in (3, 2):
                link.write(SERVER, xid, 0, bytes(5))
            for xid in (2, 3):
                link.send(SERVER, message(xid, nfs.read_reply(xid, bytes(5), False), writes=[[(xid, 5, 0), (9, 0, 0)]]))
            self.assert_findings()
        self.each(test)

    def test_sends_that_wireshark_declines_are_checked(self):
        def test(link):
            null(link, 1)
            frames = [link.send(CLIENT, data) for data in (message(2, rpc_call(3)), message(4, version=2), message(5, proc=9))]
            refusal = link.send(SERVER, error(5, ERR_CHUNK))
            long_exchange(link, 6, inner=7)
            report = tshark.report(self.save())
            self.assertEqual([(f["name"], f["frame"]) for f in report["findings"][:-1]],
                             [*zip(("xid_mismatch", "bad_version", "bad_proc"), frames), ("transport_error", refusal)])
            self.assertEqual((report["findings"][-1]["name"], report["findings"][-1]["xid"]), ("xid_mismatch", 6))
        self.each(test, private=(b"", b""))

    def test_credit_overrun_and_unanswered_calls(self):
        def test(link):
            null(link, 1, grant=1)
            last, over = (link.send(CLIENT, message(xid, rpc_call(xid))) for xid in (2, 3))
            link.send(SERVER, message(2, rpc_reply(2)))
            self.assert_findings(("credit_starved", last), ("credit_overrun", over), ("unanswered_call", link.close()))
            self.assertEqual(tshark.fields(self.save(), ["frame.number"], "-2", "-Y", "rfc8166.credit_overrun"), {"frame.number": [over]})
        self.each(test)

    def test_a_lost_data_packet_is_a_note(self):
        def test(link):
            null(link, 1)
            first, second = read(link, 2), write(link, 3)
            self.capture.lose(first[1] - 2, second[1] - 2)
            counts = tshark.report(self.save())["counts"]
            self.assertEqual(counts, {"chunk_incomplete": 2})
        self.each(test)

    def test_no_lost_or_swapped_packet_is_blamed_on_a_peer(self):
        """Each connection of one capture loses or swaps another packet, with a grant that leaves no room."""
        for self.transport, how in (("roce2", {}), ("roce2", {"acknowledge": False}), ("iwarp", {})):
            self.capture = Capture()
            for number in range(1, 70):
                for third, damage in ((1, Capture.lose), (2, lambda c, n: c.swap(n, n + 1))):
                    capture = Capture()
                    link = rdma.connect(capture, self.transport, hosts=(f"192.0.2.{number}", f"198.51.100.{third}"), **how)
                    null(link, 50, grant=1)
                    null(link, 51, grant=1)
                    workload(link)
                    link.close()
                    # With no acknowledgement, a swap or the loss of the very last call is just what a fault looks like.
                    if number < len(capture.packets) - 4 * bool(how) and (damage is Capture.lose or not how):
                        damage(capture, number)
                    for _, packet in capture.packets:
                        self.capture.add(packet)
            with self.subTest(self.transport, **how):
                report = tshark.report(self.save())
                self.assertEqual([f for f in report["findings"] if f["name"] not in NOTES], [])
                self.assertIn("capture_gap", report["counts"])

    def test_retransmissions_count_once(self):
        def test(link):
            workload(link)
            packets = self.capture.packets
            self.capture.packets = [p for n in range(0, len(packets), 4) for p in 2 * packets[n:n + 4]]
            self.assert_findings(messages=12)
            self.assertEqual(tshark.fields(self.save(), ["rfc8166.chunks.moved"])["rfc8166.chunks.moved"][:2], [5001, 5001])
        self.each(test, TRANSPORTS[:3])

    def test_a_packet_lost_on_the_link_and_sent_again_leaves_every_check_on(self):
        def test(link):
            null(link, 1, grant=1)
            last = link.send(CLIENT, message(2, nfs.write_call(2, bytes(3000))))
            packets = self.capture.packets
            self.capture.packets = packets[:last - 2] + packets[last - 1:last]
            self.capture.add(packets[last - 2][1])
            self.capture.resend(last - 1)
            over = link.send(CLIENT, message(3, rpc_call(3)))
            link.send(SERVER, message(2, nfs.write_reply(2, 3000)))
            link.send(SERVER, message(3, rpc_reply(3)))
            report = self.assert_findings(("packets_resent", last), ("credit_starved", last), ("credit_overrun", over))
            self.assertEqual(report["coverage"]["limits"], [])
        self.each(test, ["roce2"])

    def test_several_queue_pairs_between_two_hosts(self):
        for connect in (True, False):
            self.transport, self.capture = "roce2", Capture()
            links = [rdma.QueuePairs(self.capture, qpn=(0x11 + n, 0x13 - n), psn=(1000 * n, 5000 * n), connect=connect) for n in range(3)]
            calls = [link.send(CLIENT, message(1, rpc_call(1))) for link in links]
            for link in reversed(links):
                link.send(SERVER, message(1, rpc_reply(1)))
            for link in links:
                workload(link, 10)
            report = self.assert_findings(messages=42)
            self.assertEqual([(c["messages"], c["start_seen"], c["ends"]) for c in report["connections"]],
                             [(14, connect, [f"192.0.2.2 QP {0x11 + n:#x}", f"192.0.2.1 QP {0x13 - n:#x}"]) for n in range(3)])
            self.assertEqual(tshark.fields(self.save(), ["rfc8166.call_in"])["rfc8166.call_in"][:3], calls[::-1])

    def test_starting_after_set_up(self):
        def test(link):
            link.write(SERVER, 99, 0, DATA)
            link.send(SERVER, message(99, rpc_reply(99)))
            workload(link)
            report = tshark.report(self.save())
            self.assertEqual((report["messages"], report["connection_count"]), (13, 1))
            self.assertLessEqual(report["counts"].keys(), NOTES)
            self.assertEqual(sum(p["count"] for p in report["procedures"]), 6)
        self.each(test, connect=False)
        self.each(test, ["roce2"], connect=False, acknowledge=False)

    def test_reconnecting_with_the_same_queue_pairs(self):
        def test(old):
            null(old, 1)
            old.send(CLIENT, message(2, rpc_call(2)))
            closed = old.disconnect_request()
            old.disconnect_reply()
            new = rdma.QueuePairs(self.capture, self.transport, psn=(50, 60), ids=(7, 8))
            old.disconnect_reply()
            resent = null(new, 2)[0]
            null(new, 3)
            self.assert_findings(("unanswered_call", closed), ("resent_call", resent), messages=7)
        self.each(test, TRANSPORTS[:3])

    def test_rdma_that_is_not_rpc_raises_nothing(self):
        def test(link):
            for data in (bytes(64), b"\1" * 3000, message(1, proc=NOMSG), error(1, ERR_CHUNK)):
                link.send(CLIENT, data)
                link.write(SERVER, 5, 0, DATA)
                link.read(SERVER, 5, 0, DATA)
            self.capture.lose(12)
            link.close()
            self.assertEqual(self.assert_findings(messages=0)["connections"], [])
            self.assertEqual(tshark.read(self.save(), "-Y", "rfc8166"), "")
        self.each(test, TRANSPORTS[:3], private=(b"", b""))
        self.each(test, ["iwarp"], private=(b"", b""), ports=(50000, 4420))

    def test_data_that_looks_like_a_packet_of_the_same_hosts(self):
        """As when a capture file is copied. Wireshark takes data that opens with an EtherType and two zeros for IP."""
        def test(link):
            null(link, 1)
            inner = b"\x08\x00\x00\x00" + ip_packet(*rdma.HOSTS[::-1], 17, struct.pack(">4H", 49152, 4791, 40, 0) + bytes(32))
            read(link, 2, inner, claimed=len(inner), data=inner)
            self.assert_findings(messages=4)
            got = tshark.fields(self.save(), ["nfs.data", "rfc8166.chunks.moved", "_ws.malformed"])
            self.assertEqual(list(got.values()), [[inner.hex()], [len(inner)], []])
        self.each(test)


class Linux(harness.Case):
    def test_the_kernels_traffic_is_healthy(self):
        for sample, messages, notes, slowest in (("roce-nfs3.pcap.gz", 76, {}, [121, 123]),
                                                 ("iwarp-nfs3.pcap.gz", 46, {"packets_resent": 1}, [39, 126])):
            report = tshark.report(harness.SAMPLES / sample)
            self.assertEqual((report["messages"], report["counts"]), (messages, notes))
            self.assertEqual([report["slowest"][0][key] for key in ("call_frame", "reply_frame")], slowest)
            self.assertEqual(report["connections"][0]["directions"][0]["inline_threshold"], 4096)

    def test_cut_late_or_short_it_still_is(self):
        for sample in ("roce-nfs3.pcap.gz", "iwarp-nfs3.pcap.gz"):
            for edit in (["-s", "128"], ["-s", "200"], ["1-41"], ["1-90"]):
                before, after = (edit, []) if edit[0] == "-s" else ([], edit)
                subprocess.run(["editcap", *before, harness.SAMPLES / sample, self.tmp / "a.pcapng", *after], check=True)
                report = tshark.report(self.tmp / "a.pcapng")
                with self.subTest(sample, edit=edit):
                    self.assertLessEqual(report["counts"].keys(), NOTES)
                    self.assertGreater(report["messages"], 10)


if __name__ == "__main__":
    harness.main()
