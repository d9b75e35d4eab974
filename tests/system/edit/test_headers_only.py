"""Tests which bytes --headers-only cuts and zeroes. record/test_headers_only.py tests it in a live recording."""
from system.edit import cases, promises
from system.edit.edits import EditCase
from system.edit.planted import TRANSPORTS, Secrets
from support import harness, nfs, rdma, workload
from support.packets import CLIENT, SERVER, Capture, Tcp, Udp
from support.wire import call, frame, message, reply


class Cutting(EditCase):
    def test_every_packet_keeps_its_time_and_length_and_only_loses_bytes(self):
        for transport in "tcp", "roce2", "iwarp":
            with self.subTest(transport):
                frames = cases.Case(transport).frames(Secrets())[1]
                packets = self.cut(cases.save(self.original, cases.ETHERNET, frames)).packets
                self.assertEqual([(each.length, each.time) for each in packets],
                                 [(len(sent), cases.START * 10**9 + n * 10**5) for n, sent in enumerate(frames)])
                # Skip the checksums, which lie before byte 52 and in the last four bytes.
                self.assertTrue(all(byte in (0, was) for each, sent in zip(packets, frames) for byte,
                                    was in zip(each.data[52:], sent[52:-4])))

    def test_the_coverage_is_full(self):
        for transport in TRANSPORTS:
            with self.subTest(transport):
                cases.Case(transport).save(self.original)
                self.cut()
                self.assertNotIn("cut_packets", [limit["cause"] for limit in promises.report(self.out)["coverage"]["limits"]])

    def test_bulk_transfers_take_under_a_tenth(self):
        for transport, mtu in ("roce2", 4096), ("roce2", 1024), ("infiniband", 4096), ("iwarp", 1424):
            with self.subTest(transport, mtu=mtu):
                capture = Capture()
                link, data = rdma.connect(capture, transport, mtu=mtu), b"\xee" * (1 << 18)
                workload.null(link, 1)
                for xid in range(2, 10):
                    chunk = [[(xid, len(data), 0)]]
                    link.send(CLIENT, message(xid, nfs.read_call(xid, len(data)), writes=chunk))
                    link.write(SERVER, xid, 0, data)
                    link.send(SERVER, message(xid, nfs.read_reply(xid, data, inline=False), writes=chunk))
                self.assertCuttingKeepsTheReport(capture.save(self.original, rdma.link_of(transport)))
                self.assertLess(self.out.stat().st_size, self.original.stat().st_size / 10)

    def test_data_in_front_of_a_header_is_zeroed(self):
        capture = Capture()
        write = frame(message(1, nfs.write_call(1, b"\xee" * 500)))
        Tcp(capture).send(CLIENT, write + call(2) + write.replace(b"\0\0\0\1", b"\0\0\0\3", 1))
        self.assertEqual(self.cut(capture.save(self.original)).frames[3][54:54 + len(write) + len(call(2))],
                         write[:-500] + bytes(500) + call(2))
        self.assertNotIn(b"\xee" * 4, self.out.read_bytes())

    def test_other_traffic_keeps_its_headers_and_loses_its_contents(self):
        capture = Capture()
        Tcp(capture, (40000, 80)).send(CLIENT, b"GET /SECRET HTTP/1.1\r\n")
        Udp(capture, (53, 53)).send(SERVER, b"a SECRET name" * 3)
        rdma.QueuePairs(capture, private=(b"", b"")).send(CLIENT, b"SECRET" * 20)
        file = self.cut(capture.save(self.original))
        self.assertNotIn(b"SECRET", self.out.read_bytes())
        self.assertEqual([each[14:42] for each in file.frames], [packet[:28] for _, packet in capture.packets])

    def test_a_reply_that_cannot_wait_for_its_call_is_cut_and_not_zeroed(self):
        capture = Capture()
        link, data, chunk = rdma.QueuePairs(capture, mtu=4096), bytes(34 << 20), [[(7, 34 << 20, 0)]]
        workload.null(link, 1)
        late = link.send(CLIENT, message(2, nfs.read_call(2, 8), writes=[[(6, 8, 0)]]))
        link.send(CLIENT, message(3, nfs.read_call(3, len(data)), writes=chunk))
        link.write(SERVER, 6, 0, bytes(8))
        link.send(SERVER, message(2, nfs.read_reply(2, bytes(8), inline=False), writes=[[(6, 8, 0)]]))
        link.write(SERVER, 7, 0, data)
        # The client's tap is late by more packets than may be held, but by less than the order window.
        start, rest = capture.packets[:late - 1], [packet for _, packet in capture.packets[late - 1:]]
        client = rest[0][12:16]
        rest.sort(key=lambda packet: packet[12:16] == client)
        capture.packets = start + [(1 + n * 1e-6, packet) for n, packet in enumerate(rest)]
        self.cut(capture.save(self.original))
        self.assertEqual([promises.report(path)["verdict"] for path in (self.original, self.out)], ["pass", "pass"])

    def test_a_packet_waits_for_a_hole_only_so_long(self):
        """The start of the second reply arrives after its end has been cut. The other messages are unaffected."""
        capture = Capture()
        tcp = Tcp(capture)
        for xid in 1, 2, 3:
            tcp.send(CLIENT, call(xid))
            last = tcp.send(SERVER, reply(xid), mss=40)
            if xid == 2:
                late = capture.packets.pop(last - 2)[1]
                capture.now += 1
                capture.add_ip(*rdma.HOSTS, 1, b"time passes")
                capture.add(late)
        sizes = [each.length - len(each.data) for each in self.cut(capture.save(self.original)).packets if each.data[23] == 6]
        self.assertEqual([size for size in sizes if size], [len(reply(2)) - 40])


harness.main()
