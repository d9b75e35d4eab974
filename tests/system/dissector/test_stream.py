"""However a stream is cut into packets, saved or damaged, its messages come out."""
import random
import struct
import subprocess

from support import harness, nfs, tshark
from support.packets import ACK, CLIENT, LINKS, SERVER, Capture, Tcp, Udp, ip_packet
from support.wire import NOMSG, call, frame, message, record, reply, words

PAIRS = nfs.conversation(8)
XIDS = [xid for xid in range(0x1000, 0x1008) for _ in range(2)]
NAMES = ["rdm1.xid", "rpc.xid", "rdm1.finding", "rfc8166.finding", "_ws.malformed"]
CLEAN = dict(zip(NAMES, (XIDS, XIDS, [], [], [])))
RESENT = {"rfc8166.finding": ["packets_resent"]}
TCP_PREFERENCES = [[], ["-2"], ["-o", "tcp.reassemble_out_of_order:TRUE"], ["-o", "tcp.analyze_sequence_numbers:FALSE"],
                   ["-o", "tcp.desegment_tcp_streams:FALSE"], ["-o", "tcp.relative_sequence_numbers:FALSE"]]


def framed(rpc):
    return frame(message(struct.unpack(">I", rpc[:4])[0], rpc, encoding="compact"))


def healthy(mss=1448, **how):
    capture = Capture()
    tcp = Tcp(capture, **how)
    for pair in PAIRS:
        for side, rpc in enumerate(pair):
            tcp.send(side, framed(rpc), mss)
    tcp.close()
    return capture


def pipelined():
    """Frames 6 to 9 each hold one call; the replies follow."""
    capture = Capture()
    tcp = Tcp(capture)
    tcp.send(CLIENT, call(1))
    tcp.send(SERVER, reply(1))
    for side, make in ((CLIENT, call), (SERVER, reply)):
        for xid in range(2, 6):
            tcp.send(side, make(xid))
    tcp.close()
    return capture


class Stream(harness.Case):
    def fields(self, capture, *options, **how):
        return tshark.fields(capture.save(self.tmp / "a.pcap", **how), NAMES, *options)

    def assert_clean(self, capture, **how):
        """Only the handshake, which TCP shows no dissector, says that the first call has one credit."""
        got = tshark.fields(capture.save(self.tmp / "a.pcap", **how), NAMES + ["rfc8166.granted"])
        self.assertEqual(got, CLEAN | {"rfc8166.granted": [1] + [8] * 15})

    def assert_notes_only(self, got, xids, notes):
        self.assertEqual((got["rdm1.xid"], set(got["rdm1.finding"]), got["rfc8166.finding"], got["_ws.malformed"]),
                         (xids, notes, [], []))

    def test_any_segment_size(self):
        for mss in (1, 3, 8, 23, 100, 60000):
            with self.subTest(mss=mss):
                self.assertEqual(self.fields(healthy(mss)), CLEAN)

    def test_frames_that_straddle_segments_at_random(self):
        rng, capture = random.Random(1), Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, framed(PAIRS[0][0]))
        tcp.send(SERVER, framed(PAIRS[0][1]))
        for side in (CLIENT, SERVER):
            data = b"".join(framed(pair[side]) for pair in PAIRS[1:])
            while data:
                size = rng.choice([1, 5, 7, 9, 30, 300])
                tcp.send(side, data[:size])
                data = data[size:]
        for options in ([], ["-2"]):
            got = self.fields(capture, *options)
            self.assertEqual(got, CLEAN | dict.fromkeys(NAMES[:2], XIDS[:2] + 2 * XIDS[2::2]))

    def test_every_link_type_and_ip_version(self):
        for link in LINKS.keys() - {"bare", "erf"}:
            for hosts in (("192.0.2.2", "192.0.2.1"), ("2001:db8::2", "2001:db8::1")):
                with self.subTest(link=link, hosts=hosts):
                    self.assert_clean(healthy(hosts=hosts), link=link)

    def test_inside_a_tunnel(self):
        capture = healthy()
        capture.packets = [(t, ip_packet("198.51.100.1", "198.51.100.2", 4, p)) for t, p in capture.packets]
        self.assert_clean(capture)

    def test_ip_fragments(self):
        for transport in (Tcp, Udp):
            capture = Capture()
            flow = transport(capture)
            for pair in PAIRS:
                for side, rpc in enumerate(pair):
                    flow.send(side, framed(rpc))
            whole, capture.packets = capture.packets, []
            for number, (_, packet) in enumerate(whole):
                for at in range(0, len(packet) - 20, 512):
                    part, more = packet[20 + at:532 + at], 532 + at < len(packet)
                    capture.add(packet[:2] + struct.pack(">HHH", 20 + len(part), number, more << 13 | at // 8) + packet[8:20] + part)
            with self.subTest(transport=transport):
                self.assertEqual(self.fields(capture), CLEAN)

    def test_retransmissions_and_duplicates_count_once(self):
        capture = healthy(500)
        capture.packets = [copy for packet in capture.packets for copy in (packet, packet)]
        for options in TCP_PREFERENCES:
            with self.subTest(options=options):
                self.assertEqual(self.fields(capture, *options), CLEAN)

    def test_captures_from_both_ends_merged_with_a_skew(self):
        capture = healthy(500)
        for skew in (0.0025, 0.0065):
            merged = Capture()
            merged.packets = sorted(capture.packets + [(seconds + skew, packet) for seconds, packet in capture.packets])
            self.assert_clean(merged)

    def test_a_retransmission_that_overlaps_new_bytes(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, call(1)[:50])
        tcp.seq[CLIENT] -= 20
        tcp.send(CLIENT, call(1)[30:])
        self.assertEqual(self.fields(capture), CLEAN | dict.fromkeys(NAMES[:2], [1]) | RESENT)

    def test_reordered_segments(self):
        capture = pipelined()
        capture.swap(6, 8)
        for options in TCP_PREFERENCES:
            with self.subTest(options=options):
                self.assertEqual(self.fields(capture, *options), self.fields(pipelined()) | RESENT)

    def test_a_lost_segment_hides_only_its_own_frame(self):
        capture = pipelined()
        capture.lose(7)
        for options in TCP_PREFERENCES:
            with self.subTest(options=options):
                self.assert_notes_only(self.fields(capture, *options), [1, 1, 2, 4, 5, 2, 3, 4, 5], {"skipped_bytes"})
        slowest = tshark.report(self.tmp / "a.pcap")["slowest"]
        self.assertIn((4, 7), [(exchange["xid"], exchange["call_frame"]) for exchange in slowest])

    def test_a_long_wait_behind_a_loss_ends_in_bounded_trees(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, call(0))
        tcp.segment(SERVER)
        tcp.seq[CLIENT] += len(call(0))
        tcp.send(CLIENT, b"".join(frame(message(xid, proc=NOMSG, reads=[(0, 1, 40, 0)])) for xid in range(1, 20001)), mss=60000)
        tcp.segment(SERVER)
        self.assertEqual(self.fields(capture)["rdm1.xid"], list(range(5001)))
        self.assertEqual(tshark.report(self.tmp / "a.pcap")["messages"], 20001)

    def test_a_segment_lost_inside_a_frame(self):
        capture = healthy(500)
        capture.lose(next(n for n, (_, p) in enumerate(capture.packets, 1) if len(p) == 540 and b"RDM1" not in p))
        self.assert_notes_only(self.fields(capture), XIDS, {"skipped_bytes"})

    def test_no_loss_or_swap_is_blamed_on_a_peer(self):
        """Each connection of one capture loses or swaps another packet."""
        merged = Capture()
        for number in range(1, len(healthy(700).packets)):
            for port, damage in ((20000, Capture.lose), (30000, lambda c, n: c.swap(n, n + 1))):
                capture = healthy(700, ports=(port + number, 40490))
                damage(capture, number)
                for _, packet in capture.packets:
                    merged.add(packet)
        report = tshark.report(merged.save(self.tmp / "a.pcap"))
        self.assertEqual(report["counts"].keys() - {"resent_call", "packets_resent"}, {"skipped_bytes"})
        self.assertGreaterEqual(min(c["messages"] for c in report["connections"]), len(XIDS) - 1)

    def test_one_direction_only(self):
        capture = pipelined()
        capture.lose(*(n for n, (_, p) in enumerate(capture.packets, 1) if p[15] == 1))
        report = tshark.report(capture.save(self.tmp / "a.pcap"))
        self.assertEqual((report["messages"], report["counts"]), (5, {"skipped_bytes": 1}))

    def test_starting_inside_a_frame(self):
        capture = Capture()
        tcp = Tcp(capture, handshake=False)
        tcp.send(CLIENT, (b"".join(framed(nfs.write_call(xid, bytes(900))) for xid in range(1, 5)))[10:], mss=333)
        for options in ([], ["-2"]):
            self.assert_notes_only(self.fields(capture, *options), [2, 3, 4], {"skipped_bytes"})

    def test_snap_length(self):
        for snaplen in (80, 96, 128):
            with self.subTest(snaplen=snaplen):
                self.assert_notes_only(self.fields(healthy(), snaplen=snaplen), XIDS, {"truncated"})

    def test_snap_length_hides_frames_in_the_same_segment(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, call(1))
        tcp.send(SERVER, reply(1))
        tcp.send(CLIENT, call(2) + call(3))
        tcp.send(SERVER, reply(3))
        self.assert_notes_only(self.fields(capture, snaplen=130), [1, 1, 2, 3], {"skipped_bytes"})

    def test_decoding_resumes_after_junk_wherever_segments_end(self):
        data = call(1) + b"RDRDM1\0\0\0\x02RDMjunk" + call(2) + b"RDM1" + words(2**32 - 8) + call(3)
        for mss in (1, 2, 7, 50, 1448):
            capture = Capture()
            Tcp(capture).send(CLIENT, data, mss)
            got = self.fields(capture)
            with self.subTest(mss=mss):
                self.assertEqual((got["rdm1.xid"], got["rdm1.finding"]), ([1, 2, 3], ["bad_magic", "frame_too_long"]))

    def test_frames_inside_a_payload_are_only_payload(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, framed(nfs.write_call(1, call(7) * 20)), mss=len(call(7)))
        self.assertEqual(self.fields(capture)["rdm1.xid"], [1])

    def test_ports_used_again(self):
        capture = healthy()
        for second in (healthy(), healthy(isn=(2**30, 5)), healthy(isn=(2**31, 2**29), handshake=False)):
            for _, packet in second.packets:
                capture.add_again(packet)
        self.assertEqual(self.fields(capture)["rdm1.xid"], 4 * XIDS)

    def test_an_icmp_error_that_quotes_a_frame(self):
        capture = Capture()
        Udp(capture).send(CLIENT, call(1))
        capture.add(ip_packet("192.0.2.1", "192.0.2.2", 1, words(0x03030000, 0) + capture.packets[0][1]))
        self.assertEqual(self.fields(capture)["rdm1.xid"], [1])

    def test_a_keep_alive_is_no_junk(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, call(1))
        tcp.segment(SERVER)
        tcp.seq[CLIENT] -= 1
        tcp.segment(CLIENT, b"\0", ACK)
        tcp.send(SERVER, reply(1))
        self.assertEqual(self.fields(capture), CLEAN | dict.fromkeys(NAMES[:2], [1, 1]))

    def test_a_read_filter_or_a_saved_selection_keeps_whole_frames(self):
        path = healthy(500).save(self.tmp / "a.pcap")
        self.assertEqual(tshark.fields(path, ["rdm1.xid"], "-2", "-R", "rdm1"), {"rdm1.xid": XIDS})
        # tshark 4.0 also saves the packets that a selected one was reassembled from; later ones do not, for any protocol.
        saved, counts = self.tmp / "saved.pcapng", []
        for wrap in (framed, record):
            capture = Capture()
            Tcp(capture).send(CLIENT, wrap(nfs.write_call(1, bytes(2000))), mss=500)
            saved.write_bytes(tshark.read(capture.save(path), "-2", "-Y", "nfs", "-w", "-", text=False))
            counts.append(len(tshark.packets(saved, ["frame.number"])))
        self.assertEqual(counts[0], counts[1])

    def test_pcapng_and_gzip(self):
        path = healthy().save(self.tmp / "a.pcap")
        subprocess.run(["editcap", "-F", "pcapng", path, self.tmp / "a.pcapng"], check=True)
        subprocess.run(["gzip", self.tmp / "a.pcapng"], check=True)
        self.assertEqual(tshark.fields(self.tmp / "a.pcapng.gz", NAMES), CLEAN)


if __name__ == "__main__":
    harness.main()
