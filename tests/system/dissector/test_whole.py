"""On RDMA transports NFS is decoded once for each message, with the data of its chunks put back."""
import re

from support import harness, nfs, tshark
from support.packets import CLIENT, SERVER, Capture, Tcp
from support.wire import HANDLE, NOMSG, message, opaque, record, words
from support.workload import DATA, TRANSPORTS, Case, null, read, workload, write

NAMES = ["rpc.xid", "nfs.data", "_ws.malformed"]
WORKLOAD = dict(zip(NAMES, ([1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 2, 2], 3 * [DATA.hex()] + [bytes(3000).hex()], [])))
PASSES = ([], ["-2"])
SAMPLES = ("iwarp-nfs3.pcap.gz", "roce-nfs3.pcap.gz", "roce-nfs.pcapng")


def data_of(path, *options):
    """Returns the decoded data of each READ or WRITE, and where its message is cut."""
    got = tshark.fields(path, ["nfs.data", "rfc8166.reassembled.cut_after", "_ws.malformed"], *options)
    return tuple(got.values())


class Whole(Case):
    def assert_workload(self):
        for passes in PASSES:
            self.assertEqual(tshark.fields(self.save(), NAMES, *passes), WORKLOAD)

    def test_every_kind_of_chunk(self):
        def test(link):
            workload(link)
            self.assert_workload()
        self.each(test)
        self.each(test, ["iwarp"], markers=True, mss=101)

    def test_without_the_set_up(self):
        def test(link):
            workload(link)
            self.assert_workload()
        self.each(test, connect=False)

    def test_under_resends(self):
        def test(link):
            workload(link)
            packets, self.capture.packets = self.capture.packets, []
            for start in range(0, len(packets), 5):
                for frame in [self.capture.add(packet) for _, packet in packets[start:start + 5]]:
                    self.capture.resend(frame)
            self.assert_workload()
        self.each(test, ["roce2"])

    def test_when_one_tap_is_early(self):
        def test(link):
            workload(link)
            early = [(seconds - 0.0045 * (packet[15] == 1), packet) for seconds, packet in self.capture.packets]
            self.capture.packets = early[:5] + sorted(early[5:])
            for passes in PASSES:
                got = tshark.fields(self.save(), NAMES, *passes)
                self.assertEqual({name: sorted(got[name]) for name in NAMES}, {name: sorted(WORKLOAD[name]) for name in NAMES})
        self.each(test, ["roce2"])

    def test_chunks_in_the_middle_of_a_compound(self):
        def test(link):
            putfh, getattr_ = words(nfs.OP_PUTFH) + opaque(HANDLE), words(nfs.OP_GETATTR, 1, 16)
            head = nfs.compound_call(1, putfh, words(nfs.OP_WRITE) + bytes(24) + words(2, len(DATA)), b"")
            link.send(CLIENT, message(1, head + getattr_, reads=[(len(head), 1, 1000, 0), (len(head), 2, len(DATA) - 1000, 0)]))
            link.read(SERVER, 2, 0, DATA[1000:])
            link.read(SERVER, 1, 0, DATA[:1000])
            size = words(nfs.OP_GETATTR, 0, 1, 16, 8, 0, 77)
            link.send(SERVER, message(1, nfs.compound_reply(1, words(nfs.OP_PUTFH, 0), words(nfs.OP_WRITE, 0, len(DATA), 2, 0, 0), size)))
            asked = words(nfs.OP_READ) + bytes(24) + words(8192)
            link.send(CLIENT, message(2, nfs.compound_call(2, putfh, asked, getattr_), writes=[[(3, 8192, 0)]]))
            link.write(SERVER, 3, 0, DATA)
            link.send(SERVER, message(2, nfs.compound_reply(2, words(nfs.OP_PUTFH, 0), words(nfs.OP_READ, 0, 1, len(DATA)), size),
                                      writes=[[(3, len(DATA), 0)]]))
            want = {"nfs.data": 2 * [DATA.hex()], "nfs.opcode": 2 * [22, 38, 9] + 2 * [22, 25, 9], "nfs.fattr4.size": [77, 77],
                    "_ws.malformed": [], "rfc8166.finding": []}
            for passes in PASSES:
                self.assertEqual(tshark.fields(self.save(), list(want), *passes), want)
        self.each(test)

    def test_a_whole_message_links_to_the_packets_that_carried_it(self):
        def test(link):
            null(link, 1)
            (_, written, reply), (call, fetched, _) = read(link, 2), write(link, 3)
            names = ["nfs.data", "rfc8166.reassembled.send_in", "rfc8166.reassembled.data_in", "rfc8166.reassembled_in"]
            rows = [list(row.values()) for row in tshark.packets(self.save(), names, "-2")]
            self.assertEqual(rows[reply - 1][:3], [[DATA.hex()], [reply], list(range(written - 4, written + 1))])
            self.assertEqual(rows[fetched - 1][:3], [[DATA.hex()], [call], list(range(fetched - 4, fetched + 1))])
            self.assertEqual([rows[frame - 1][3] for frame in (written, call, fetched - 1)], [[reply], [fetched], [fetched]])
            self.assertIn("Reassembled RPC message (5076 bytes):", tshark.read(self.save(), "-x", "-Y", f"frame.number == {fetched}"))
            self.assertRegex(tshark.read(self.save(), "-Y", 'frame.protocols contains "rpc:nfs" && nfs.data'), "READ Reply.*\n.*WRITE Call")
        self.each(test)

    def test_a_hole_is_neither_closed_up_nor_filled_in(self):
        def test(link):
            null(link, 1)
            written, fetched = read(link, 2)[1], write(link, 3)[1]
            self.capture.lose(written - 2, fetched - 2)
            for passes in PASSES:
                self.assertEqual(data_of(self.save(), *passes), (2 * [DATA[:2048].hex()], [44 + 2048, 72 + 2048], []))
        self.each(test)

    def test_a_call_whose_data_never_comes_is_shown_when_the_connection_ends(self):
        def test(link):
            null(link, 1)
            rpc = nfs.write_call(2, DATA, inline=False)
            link.send(CLIENT, message(2, rpc, reads=[(len(rpc), 2, len(DATA), 0)]))
            closed = link.close()
            got = tshark.fields(self.save(), ["frame.number", "nfs.count3", "_ws.malformed"], "-Y", "nfs.procedure_v3 == 7")
            self.assertEqual(list(got.values()), [[closed], [len(DATA)], []])
        self.each(test)

    def test_a_hostile_length_is_only_a_number(self):
        def test(link):
            null(link, 1)
            rpc = nfs.write_call(2, DATA)[:200]
            link.send(CLIENT, message(2, proc=NOMSG, reads=[(0, handle, 2**32 - 4, 0) for handle in range(1, 100)]))
            link.read(SERVER, 1, 0, rpc)
            link.read(SERVER, 2, 2**32 - 100, bytes(96))
            link.send(SERVER, message(2, nfs.write_reply(2, 0)))
            self.assertEqual(data_of(self.save()), ([DATA[:128].hex()], [200], []))
        self.each(test)

    def test_the_limit_and_the_switch(self):
        def test(link):
            null(link, 1)
            read(link, 2)
            call = write(link, 3)[0]
            self.assertEqual(data_of(self.save(), "-o", "rfc8166.max_message:1500"), (2 * [DATA[:1500].hex()], [1544, 1572], []))
            rows = tshark.packets(self.save(), ["rpc.xid", "rfc8166.reassembled", "_ws.malformed"], "-o", "rfc8166.reassemble:FALSE")
            self.assertEqual([list(row.values()) for row in rows if any(row.values())], [[[xid], [], []] for xid in (1, 1, 2, 2, 3, 3)])
            self.assertEqual(rows[call - 1]["rpc.xid"], [3])
        self.each(test, TRANSPORTS[::3])

    def test_exported_messages_open_whole_without_the_plugin(self):
        def test(link):
            workload(link)
            exported = self.tmp / "rpc.pcapng"
            exported.write_bytes(tshark.read(self.save(), "-U", "RDM1", "-w", "-", text=False))
            self.assertEqual(tshark.fields(exported, NAMES, plugin=False), WORKLOAD)
        self.each(test)

    def test_statistics_are_those_of_the_same_messages_over_tcp(self):
        def counts(path):
            return re.findall(r"^ +\d+ +(\w+) +(\d+) ", tshark.read(path, "-q", "-z", "rpc,srt,100003,3"), re.M)

        def test(link):
            read(link, 1)
            write(link, 2)
            self.assertEqual(counts(self.save()), over_tcp)

        capture = Capture()
        tcp = Tcp(capture, (700, 2049))
        for pair in ((nfs.read_call(1, 8192), nfs.read_reply(1, DATA)), (nfs.write_call(2, DATA), nfs.write_reply(2, len(DATA)))):
            for side, rpc in enumerate(pair):
                tcp.send(side, record(rpc))
        over_tcp = counts(capture.save(self.tmp / "tcp.pcap"))
        self.assertEqual(over_tcp, [("READ", "1"), ("WRITE", "1")])
        self.each(test)


class Linux(harness.Case):
    def test_every_message_is_decoded_once_and_none_is_malformed(self):
        for sample, passes in ((sample, passes) for sample in SAMPLES for passes in PASSES):
            with self.subTest(sample, passes=passes):
                path = harness.SAMPLES / sample
                got = tshark.fields(path, ["rpc.msgtyp", "rfc8166.reply", "_ws.malformed"], *passes, "-Y", "rfc8166 || _ws.malformed")
                self.assertEqual((len(got["rpc.msgtyp"]), got["_ws.malformed"]), (tshark.report(path)["messages"], []))

    def test_wiresharks_own_fields_stay(self):
        names = [line.split("\t")[2] for line in tshark.run("-G", "fields").splitlines()
                 if re.match(r"F\t.*?\t(rpcordma\.(?!fragment|reassembled)|infiniband\.(bth|reth|aeth)\.|iwarp_ddp\.)", line)]
        for sample in SAMPLES:
            with self.subTest(sample):
                ours = tshark.packets(harness.SAMPLES / sample, names)
                self.assertGreater(sum(len(row["rpcordma.xid"]) for row in ours), 30)
                self.assertEqual(ours, tshark.packets(harness.SAMPLES / sample, names, plugin=False))

    def test_turning_the_plugin_off_gives_the_stock_dissection(self):
        for sample in SAMPLES[:2]:
            stock = tshark.read(harness.SAMPLES / sample, "-V", "-P", plugin=False)
            for undo in (["-o", "rfc8166.native:FALSE"], ["--disable-protocol", "rfc8166"], ["--disable-protocol", "rdm1"]):
                with self.subTest(sample, undo=undo):
                    self.assertEqual(tshark.read(harness.SAMPLES / sample, "-V", "-P", *undo), stock)


if __name__ == "__main__":
    harness.main()
