"""Why a link failed or was slow, as Wireshark shows it, and the fields that cut out a bug report."""
from support import harness, nfs, rdma, tshark
from support.failures import FAILURES, greeted
from support.packets import CLIENT, SERVER, Capture, Tcp, pcapng
from support.wire import call, frame, message, reply
from support.workload import Case, null, read, write


class Link(Case):
    def test_each_failure_is_an_expert_item_in_its_frame(self):
        for name, failure in FAILURES.items():
            with self.subTest(name):
                capture = Capture()
                frame_number = failure(capture)
                path, shown = capture.save(self.tmp / "a.pcap"), ["-Y", f"rfc8166.{name} && rfc8166.link_trouble"]
                self.assertEqual(tshark.fields(path, ["frame.number"], "-2", *shown), {"frame.number": [frame_number]})
                self.assertIn(f"[{name}]", tshark.read(path, "-2", *shown))
                self.assertIn(name, tshark.read(path, "-2", "-q", "-z", "rfc8166,findings"))
                self.assertEqual(tshark.report(path)["cause"] is None, name == "congestion")
                # Only the end of this capture shows that its request got no answer.
                self.assertEqual(len(tshark.read(path, *shown).splitlines()), name != "connection_unanswered")

    def test_resends_are_marked(self):
        path = harness.SAMPLES / "mount-reconnects.pcapng"
        for passes in ([], ["-2"]):
            self.assertEqual(tshark.fields(path, ["frame.number"], "-Y", "rfc8166.resent", *passes), {"frame.number": list(range(37, 43))})
            self.assertEqual(tshark.read(path, *passes).count("[Sent again]"), 6)

    def test_the_stall_time_is_a_preference(self):
        capture = Capture()
        FAILURES["stalled_call"](capture)
        path = capture.save(self.tmp / "a.pcap")
        self.assertEqual([tshark.report(path, "-o", f"rfc8166.stall_ms:{ms}")["counts"] for ms in (11000, 11100)],
                         [{"stalled_call": 1}, {}])

    def test_the_ports_mtu_meets_the_set_up(self):
        capture = Capture()
        null(rdma.QueuePairs(capture, mtu=4096), 1)
        for mtu, frames in ((b"1024", [1]), (b"4096", [])):
            (self.tmp / "a.pcapng").write_bytes(pcapng(capture.packets, b"verbs/1 device=rxe0 port=1 mtu=" + mtu))
            self.assertEqual(tshark.fields(self.tmp / "a.pcapng", ["frame.number"], "-Y", "rfc8166.mtu_mismatch"), {"frame.number": frames})

    def test_recorded_drops_do_not_excuse_a_hang_that_later_packets_prove(self):
        capture = Capture()
        FAILURES["hung_call"](capture)
        for dropped, last in (([], None), ([0], 0), ([2, 5], 5)):
            (self.tmp / "a.pcapng").write_bytes(pcapng(capture.packets, dropped=dropped))
            for passes in ([], ["-2"]):
                report = tshark.report(self.tmp / "a.pcapng", *passes)
                self.assertEqual((report["coverage"]["dropped_packets"], report["counts"]), (last, {"hung_call": 1}))

    def test_every_packet_has_its_connection_once(self):
        def test(link):
            null(link, 1)
            read(link, 2)
            write(link, 3)
            link.close()
            for passes in ([], ["-2"]):
                rows = tshark.packets(self.save(), ["rfc8166.connection"], *passes)
                self.assertEqual(rows, len(self.capture.packets) * [{"rfc8166.connection": [1]}])
        self.each(test)

    def test_every_packet_of_an_exchange_has_its_xid(self):
        self.capture = Capture()
        link = greeted(self.capture)
        link.acknowledge = False
        start = len(self.capture.packets)
        last = link.send(CLIENT, message(2, nfs.write_call(2, bytes(3000))))
        link.nak(SERVER, rdma.RNR_NAK)
        self.capture.resend(last)
        link.send(SERVER, message(2, nfs.write_reply(2, 3000)))
        middle = len(self.capture.packets)
        write(link, 3)
        rows = tshark.packets(self.capture.save(self.tmp / "a.pcap"), ["rfc8166.xid"])
        self.assertEqual([row["rfc8166.xid"] for row in rows[start:]], (middle - start) * [[2]] + (len(rows) - middle) * [[3]])

    def test_on_rdm1_the_second_pass_knows_the_handshake_too(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, frame(message(7, nfs.write_call(7, bytes(900)))), mss=400)
        tcp.send(SERVER, reply(7))
        tcp.send(CLIENT, call(8))
        tcp.close()
        rows = tshark.packets(capture.save(self.tmp / "a.pcap"), ["rfc8166.connection", "rfc8166.xid"], "-2")
        self.assertEqual([list(row.values()) for row in rows], [[[1], xids] for xids in 3 * [[]] + 4 * [[7]] + [[8]] + 3 * [[]]])


if __name__ == "__main__":
    harness.main()
