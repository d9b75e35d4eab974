import peers
from peers import ENCODINGS, error
from support import harness, wire
from support.wire import ERR_CHUNK, ERR_VERS, call, frame, message, reply, rpc_call, words

XID = 0x11223344


class Answers(peers.Case):
    def setUp(self):
        super().setUp()
        self.server = self.listening("serve", "--grant", 8)

    def answer(self, sent):
        peer = self.dial(self.server.port)
        peer.send(sent)
        return peer.frame()

    def test_null_is_answered_in_the_encoding_of_the_call(self):
        for encoding in ENCODINGS:
            for xid in 0, 1, 40, XID:
                self.assertEqual(self.answer(call(xid, credit=99, encoding=encoding)), reply(xid, encoding=encoding))

    def test_rpc_errors(self):
        for rpc, expected in [(rpc_call(XID, 6), words(XID, 1, 0, 0, 0, 3)),
                              (words(XID, 0, 3) + bytes(28), words(XID, 1, 1, 0, 2, 2)),
                              (rpc_call(XID)[:36], words(XID, 1, 0, 0, 0, 4)),
                              (rpc_call(XID)[:28] + words(2**32 - 1, 0, 0), words(XID, 1, 0, 0, 0, 4))]:
            self.assertEqual(self.answer(frame(message(XID, rpc))), frame(message(XID, expected)))

    def test_write_chunks_and_the_reply_chunk_come_back_unused(self):
        for encoding in ENCODINGS:
            sent = call(XID, writes=[[(1, 100, 7), (2, 200, 8)], [(3, 4, 9)]], reply=[(4, 500, 0)], encoding=encoding)
            self.assertEqual(self.answer(sent),
                             reply(XID, writes=[[(1, 0, 7), (2, 0, 8)], [(3, 0, 9)]], reply=[(4, 0, 0)],
                                   encoding=encoding))

    def test_the_most_chunks_and_empty_ones_come_back(self):
        writes, chunk = [[(n, 0, n)] * 32 for n in range(1, 17)], [(n, 0, n) for n in range(512)]
        for offer in {"writes": writes, "reply": chunk}, {"writes": [[]], "reply": []}:
            self.assertEqual(self.answer(call(XID, **offer)), reply(XID, **offer))

    def test_err_vers_repeats_the_version(self):
        for version in 0, 2, 2**32 - 1:
            self.assertEqual(self.answer(call(XID, version=version)), error(XID, ERR_VERS, 1, 1, version=version))

    def test_err_chunk(self):
        for encoding in ENCODINGS:
            for name, body in {
                "unknown proc": message(XID, rpc_call(XID), proc=5, encoding=encoding),
                "RDMA_MSGP": message(XID, rpc_call(XID), proc=wire.MSGP),
                "no chunk": message(XID, proc=wire.NOMSG, encoding=encoding),
                "no payload": message(XID, encoding=encoding),
                "other XID": message(XID, rpc_call(7), encoding=encoding),
                "unaligned": message(XID, rpc_call(XID) + b"x", encoding=encoding),
                "cut list": message(XID, writes=[[(1, 2, 3)] * 2], encoding=encoding)[:40],
                "read chunk": message(XID, rpc_call(XID), reads=[(40, 1, 8, 0)], encoding=encoding),
                "long call": message(XID, proc=wire.NOMSG, reads=[(0, 1, 40, 0)], encoding=encoding),
                "17 chunks": message(XID, rpc_call(XID), writes=[[(1, 2, 3)]] * 17, encoding=encoding),
                "513 segments": message(XID, rpc_call(XID), reply=[(1, 2, 3)] * 513, encoding=encoding),
            }.items():
                with self.subTest(name, encoding=encoding):
                    peer = self.dial(self.server.port)
                    peer.send(frame(body), call(5, encoding=encoding))
                    self.assertEqual([peer.frame(), peer.frame()], [error(XID, ERR_CHUNK), reply(5, encoding=encoding)])

    def test_what_must_be_discarded_gets_no_answer(self):
        for sent in [frame(b""), frame(message(XID)[:27]), frame(words(XID, 1, 1, wire.DONE)), reply(XID),
                     error(XID, ERR_CHUNK), error(XID, ERR_VERS, 1, 1, version=2), error(XID, 9)]:
            self.assertEqual(self.answer(sent + call(5)), reply(5))

    def test_a_broken_stream_is_closed_with_the_cause(self):
        for sent, cause in (b"GET / HTTP/1.1\r\n", "not an RDM1 frame"), (b"RDM1\x01\0\0\1", "too large"):
            peer = self.dial(self.server.port)
            peer.send(sent)
            self.assertTrue(peer.closed())
            self.server.says(cause)

    def test_one_peer_cannot_flood_the_log(self):
        self.assertEqual(self.answer(frame(b"") * 1000 + call(5)), reply(5))
        self.server.stop()
        self.assertEqual(self.server.talk.count("dropped"), 10)


class ManyPeers(peers.Case):
    def served(self, peer):
        peer.send(call(XID))
        self.assertEqual(peer.frame(), reply(XID, credit=32))

    def test_stalled_and_rude_peers_harm_only_themselves(self):
        port = self.listening("serve").port
        self.dial(port).send(call(1)[:30])
        self.dial(port).flood(call(1) * 1000)
        rude = self.dial(port)
        rude.send(call(1) * 100)
        rude.reset()
        for peer in [self.dial(port) for _ in range(50)]:
            self.served(peer)

    def test_a_stalled_peer_is_closed_and_an_idle_one_is_not(self):
        server = self.listening("serve", "--timeout", 100)
        idle, stalled = self.dial(server.port), self.dial(server.port)
        stalled.send(call(1)[:30])
        self.assertTrue(stalled.closed())
        self.served(idle)

    def test_connections_beyond_the_limit_are_refused_until_one_ends(self):
        server = self.listening("serve", "--max-connections", 2)
        first, second, third = (self.dial(server.port) for _ in range(3))
        self.assertTrue(third.closed())
        server.says("the limit is 2")
        self.served(second)
        first.send(b"junk")
        self.assertTrue(first.closed())
        self.served(self.dial(server.port))

    def test_udp_peers_each_have_their_encoding_and_survive_junk(self):
        port = self.listening("serve", "--udp", "--grant", 8).port
        both = {encoding: self.dial(port, udp=True) for encoding in ENCODINGS}
        for junk in b"", b"junk", call(1)[:30], b"RDM1\xff\xff\xff\xff":
            for encoding, peer in both.items():
                peer.sock.send(junk)
                peer.send(call(XID, encoding=encoding))
            for encoding, peer in both.items():
                self.assertEqual(peer.frame(), reply(XID, encoding=encoding))

    def test_a_silent_udp_peer_makes_room_for_a_new_one(self):
        port = self.listening("serve", "--udp", "--max-connections", 1).port
        self.served(self.dial(port, udp=True))
        second = self.dial(port, udp=True)
        self.eventually(lambda: second.send(call(XID)) or not second.quiet())
        self.assertEqual(second.frame(), reply(XID, credit=32))


if __name__ == "__main__":
    harness.main()
