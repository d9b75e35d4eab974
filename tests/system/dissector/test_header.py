"""The fields of the RDM1 frame and the RPC-over-RDMA header, in both encodings."""
import random
import xml.etree.ElementTree as ElementTree

from support import harness, tshark
from support.packets import CLIENT, SERVER, Capture, Tcp
from support.wire import (DONE, ERR_CHUNK, ERR_VERS, MSG, MSGP, NOMSG, call, error, frame, message, reply, rpc_call,
                          words)

LISTS = {"reads": [(40, 1, 100, 0x10), (40, 2, 3, 2**63), (200, 3, 8, 0x30)],
         "writes": [[(4, 4096, 0x40), (5, 4, 0x50)], [(6, 512, 0x60)]], "reply": [(7, 1024, 0x70)]}


class Header(harness.Case):
    def stream(self, *frames, name="a.pcap"):
        capture = Capture()
        tcp = Tcp(capture)
        for data in frames:
            tcp.send(CLIENT, data, mss=60000)
        return capture.save(self.tmp / name)

    def test_random_chunk_lists(self):
        for encoding in ("compact", "xdr"):
            rng, frames, want = random.Random(encoding), [], {}

            def chunk():
                return [(rng.getrandbits(32), rng.getrandbits(32), rng.getrandbits(64)) for _ in range(rng.randint(1, 5))]

            def expect(name, *values):
                want.setdefault(f"rdm1.{name}", []).extend(values)

            def expect_segments(kind, segments):
                for index, name in enumerate(("handle", "length", "offset")):
                    expect(f"{kind}.{name}", *(s[index] for s in segments))

            for number in range(80):
                xid = rng.choice([36, 40, 44, 1, rng.getrandbits(32)])  # some look like a payload length
                reads = [(4 * rng.randint(1, 9), *s) for s in chunk()[1:]]
                writes, reply_chunk = [chunk() for _ in range(rng.randint(0, 2))], rng.choice([None, chunk()])
                body = message(xid, rpc_call(xid), credit=number, reads=reads, writes=writes, reply=reply_chunk,
                               encoding=encoding)
                frames.append(frame(body))
                for name, value in (("length", len(body)), ("encoding", encoding), ("xid", xid), ("version", 1),
                                    ("credit", number), ("proc", MSG), ("payload_length", 40)):
                    expect(name, value)
                expect("read.position", *(entry[0] for entry in reads))
                expect_segments("read", [entry[1:] for entry in reads])
                expect("write.segments", *map(len, writes))
                expect_segments("write", sum(writes, []))
                expect("reply.segments", *([len(reply_chunk)] if reply_chunk else []))
                expect_segments("reply", reply_chunk or [])
            expect("finding")
            path = self.stream(*frames)
            for passes in ([], ["-2"]):
                with self.subTest(encoding=encoding, passes=passes):
                    self.assertEqual(tshark.fields(path, list(want), *passes), want)

    def test_every_proc_and_error_body(self):
        path = self.stream(call(1, encoding="compact"), frame(message(2, proc=NOMSG, reply=[(1, 8, 0)], encoding="compact")),
                           frame(message(3, rpc_call(3), proc=MSGP)), frame(words(4, 1, 8, DONE)),
                           frame(error(5, ERR_VERS, 2, 3)), frame(error(6, ERR_CHUNK)))
        want = {"rdm1.proc": [0, 1, 2, 3, 4, 4], "rdm1.align": [4096], "rdm1.threshold": [1024],
                "rdm1.error.code": [1, 2], "rdm1.error.low": [2], "rdm1.error.high": [3], "rpc.xid": [1, 3],
                "rdm1.finding": [], "_ws.malformed": []}
        self.assertEqual(tshark.fields(path, list(want)), want)

    def test_each_list_is_summed_up(self):
        tree = tshark.read(self.stream(call(1, **LISTS), call(2)), "-O", "rdm1")
        for line in ("Read list: 2 chunks, 3 segments, 111 bytes", "Read chunk at position 40: 2 segments, 103 bytes",
                     "Write list: 2 chunks, 3 segments, 4612 bytes", "Write chunk 2: 1 segment, 512 bytes",
                     "Reply chunk: 1 segment, 1024 bytes", "Read list: empty", "Reply chunk: absent"):
            self.assertIn(line + "\n", tree)

    def test_every_byte_is_highlighted_by_a_field(self):
        frames = [call(1, **LISTS), call(1, **LISTS, encoding="compact"), frame(message(3, rpc_call(3), proc=MSGP)),
                  frame(error(5, ERR_VERS, 2, 3)), frame(error(6, ERR_CHUNK) + b"tail"), frame(b"abc"),
                  frame(message(7, version=2)), frame(message(8, **LISTS)[:70]), frame(message(8, **LISTS)[:130]),
                  frame(message(9, proc=NOMSG, reads=[(0, 1, 8, 0)], encoding="compact")),
                  frame(message(9, proc=NOMSG, writes=[[]], reply=[]))]
        protocols = ElementTree.fromstring(tshark.read(self.stream(*frames), "-T", "pdml")).findall(".//proto[@name='rdm1']")
        self.assertEqual([int(p.get("size")) for p in protocols], [len(f) for f in frames])

        def span(node):
            return range(int(node.get("pos")), int(node.get("pos")) + int(node.get("size")))

        for protocol in protocols:
            leaves = [f for f in protocol.iter("field") if len(f) == 0 and f.get("name").startswith("rdm1.")]
            self.assertEqual(sorted(byte for leaf in leaves for byte in span(leaf)), list(span(protocol)))

    def test_the_preference_forces_an_encoding(self):
        path = self.stream(call(1, encoding="compact"), call(2))
        names = ["rdm1.encoding", "rdm1.finding"]
        self.assertEqual(tshark.fields(path, names), dict(zip(names, (["compact", "xdr"], ["mixed_encodings"]))))
        self.assertEqual(tshark.fields(path, names, "-o", "rdm1.encoding:compact"),
                         dict(zip(names, (["compact", "compact"], ["trailing_bytes"]))))
        self.assertEqual(tshark.fields(path, names, "-o", "rdm1.encoding:xdr"), dict(zip(names, (["xdr", "xdr"], []))))

    def test_lossy_forms_show_what_the_sender_meant(self):
        path = self.stream(frame(message(1, proc=NOMSG, reads=[(0, 5, 96, 0), (0, 6, 4, 0)], encoding="compact")),
                           call(2, writes=[[], [(7, 8, 0)]], encoding="compact"))
        want = {"rdm1.read.position": [0, 0], "rdm1.read.handle": [5, 6], "rdm1.write.segments": [0, 1], "rpc.xid": [2],
                "rdm1.finding": ["compact_position_zero", "compact_empty_write_chunk"]}
        self.assertEqual(tshark.fields(path, list(want)), want)

    def test_a_frame_of_maximal_chunk_lists_is_listed_in_part(self):
        capture = Capture()
        tcp = Tcp(capture)
        tcp.send(CLIENT, call(1, writes=[[(1, 4, 0)] * 300000]), mss=60000)
        tcp.send(SERVER, reply(1, writes=[[]]))
        got = tshark.fields(capture.save(self.tmp / "a.pcap"), ["rdm1.xid", "rdm1.write.segments", "_ws.expert.message"])
        self.assertEqual(got["rdm1.xid"], [1, 1])
        self.assertEqual(got["rdm1.write.segments"], [300000, 0])
        self.assertFalse([text for text in got["_ws.expert.message"] if "bug" in text])


if __name__ == "__main__":
    harness.main()
