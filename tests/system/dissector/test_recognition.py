"""RDM1 is found on any port, and nothing else is taken for it."""
from support import harness, nfs, tshark
from support.packets import CLIENT, SERVER, Capture, Tcp, Udp
from support.wire import ERR_VERS, call, error, frame, record, reply, words

# The ports of NFS, iWARP, rsync, HTTP, DNS, RoCE, TFTP, IPX, SCTP and VXLAN.
PORTS = (40490, 2049, 20049, 873, 80, 53, 4791, 69, 213, 9899, 4789)


class Recognition(harness.Case):
    def xids(self, capture, *options):
        return tshark.fields(capture.save(self.tmp / "a.pcap"), ["rdm1.xid"], *options)["rdm1.xid"]

    def test_any_port_at_either_end(self):
        capture, want = Capture(), []
        for transport in (Tcp, Udp):
            for ports in [pair for port in PORTS for pair in ((50000, port), (port, 50001))]:
                flow = transport(capture, ports)
                for xid in (len(want) + 1, len(want) + 2):
                    flow.send(CLIENT, call(xid))
                    flow.send(SERVER, reply(xid))
                    want += [xid, xid]
        for options in ([], ["-2"]):
            self.assertEqual(self.xids(capture, *options), want)

    def test_a_first_frame_that_is_faulty(self):
        capture = Capture()
        for port, first in enumerate((call(1, version=2), call(2, proc=9), b"junk"), 50000):
            tcp = Tcp(capture, (port, 40490))
            tcp.send(CLIENT, first)
            tcp.send(SERVER, frame(error(1, ERR_VERS, 1, 1, version=2)) if port == 50000 else reply(2))
        counts = tshark.report(capture.save(self.tmp / "a.pcap"))["counts"]
        self.assertEqual(counts, {"bad_version": 1, "transport_error": 1, "bad_proc": 1, "fault_accepted": 1, "bad_magic": 1})

    def test_the_user_can_turn_it_off_or_choose(self):
        capture = Capture()
        Tcp(capture).send(CLIENT, call(1))
        Udp(capture).send(CLIENT, call(2))
        off = ["--disable-heuristic", "rdm1_tcp", "--disable-heuristic", "rdm1_udp"]
        self.assertEqual(self.xids(capture, *off), [])
        self.assertEqual(self.xids(capture, "--disable-protocol", "rdm1"), [])
        self.assertEqual(self.xids(capture, "-d", "tcp.port==40490,telnet", "-d", "udp.port==40490,syslog"), [])
        self.assertEqual(self.xids(capture, *off, "-d", "tcp.port==40490,rdm1", "-d", "udp.port==40490,rdm1"), [1, 2])

    def test_decode_as_takes_what_the_heuristic_would_not(self):
        capture = Capture()
        Tcp(capture, handshake=False).send(CLIENT, frame(words(5, 7, 7, 7)))
        self.assertEqual(self.xids(capture), [])
        self.assertEqual(self.xids(capture, "-d", "tcp.port==40490,rdm1"), [5])

    def test_other_traffic_decodes_as_without_the_plugin(self):
        capture, frames = Capture(), call(1) * 40
        for port, handshake in ((700, True), (701, False)):
            tcp = Tcp(capture, (port, 2049), handshake=handshake)
            tcp.send(CLIENT, record(nfs.write_call(9, frames)), mss=len(call(1)))
            tcp.send(SERVER, record(nfs.write_reply(9, len(frames))))
        web = Tcp(capture, (50002, 80))
        web.send(CLIENT, b"POST / HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % len(frames))
        web.send(CLIENT, frames)
        for port, data in enumerate((b"RDM1 is the name of the room\r\n", b"RDM1" + words(16, 3, 9, 27, 81), b"RDM", b"R"), 50003):
            Tcp(capture, (port, 40490)).send(CLIENT, data)
            Udp(capture, (port, 40490)).send(CLIENT, data)
        path = capture.save(self.tmp / "a.pcap")
        shown = tshark.packets(path, ["frame.number", "rfc8166.finding", "rfc8166.connection"], "-2", "-Y", "rdm1 || rfc8166")
        self.assertEqual([list(row.values()) for row in shown], [[[4], ["nfs_on_tcp"], []]])
        for options in (["-V", "-P", "-Y", "frame.number != 4"], ["-V", "-P", "-Y", "frame.number != 4", "-2"]):
            self.assertEqual(tshark.read(path, *options), tshark.read(path, *options, plugin=False))


if __name__ == "__main__":
    harness.main()
