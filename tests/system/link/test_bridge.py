"""The bridge between record-marked RPC and RDM1."""
import random
import socket
import threading

import peers
from peers import ENCODINGS, error, xid_of
from support import harness, wire
from support.wire import call, record, reply, rpc_call, rpc_reply, words


def system_err(xid):
    return words(xid, 1, 0, 0, 0, 5)


class Bridge(peers.Case):
    def bridge(self, side, *options, udp=False):
        """Returns the plain end and the RDM1 end of one bridged connection."""
        self.sock, port = self.bound(udp and side == "connect")
        self.child = self.listening("bridge", "--connect", port, "--rdm1", side, "--grant", 8, "--encoding", "xdr",
                                    *options, *["--udp"] * udp)
        near, far = self.dial(self.child.port), self.accept(self.sock)
        return (near, far) if side == "connect" else (far, near)

    def test_fragments_become_one_frame(self):
        data = random.Random(1).randbytes(1 << 20)
        rpc = rpc_call(7, 7, data)
        for encoding in ENCODINGS:
            plain, rdm1 = self.bridge("connect", "--encoding", encoding)
            plain.send(words(3), rpc[:3], words(0), words(len(rpc) - 3), rpc[3:], record(b""))
            self.assertEqual(rdm1.frame(), call(7, 7, data, encoding=encoding))
            rdm1.send(reply(7, data, encoding=encoding))
            self.assertEqual(plain.record(), rpc_reply(7, data))

    def test_a_listener_speaks_as_it_is_spoken_to_in_both_directions(self):
        for encoding, option in ENCODINGS, reversed(ENCODINGS):
            plain, rdm1 = self.bridge("listen", "--encoding", option)
            rdm1.send(call(7, writes=[[(1, 2, 3)]], reply=[(4, 5, 6)], encoding=encoding))
            self.assertEqual(plain.record(), rpc_call(7))
            plain.send(record(rpc_call(7, 1)))
            self.assertEqual(rdm1.frame(), call(7, 1, encoding=encoding))
            rdm1.send(reply(7, b"back", encoding=encoding))
            self.assertEqual(plain.record(), rpc_reply(7, b"back"))
            plain.send(record(rpc_reply(7)))
            self.assertEqual(rdm1.frame(), reply(7, writes=[[(1, 0, 3)]], reply=[(4, 0, 6)], encoding=encoding))

    def test_credits_are_obeyed_on_either_side(self):
        for side in "connect", "listen":
            plain, rdm1 = self.bridge(side)
            plain.send(*(record(rpc_call(xid)) for xid in range(1, 11)))
            for xids, grant in ([1], 3), ([2, 3, 4], 0), ([5], 99), ([6, 7, 8, 9, 10], 1):
                self.assertEqual([rdm1.frame() for _ in xids], [call(xid) for xid in xids])
                rdm1.send(reply(1000, credit=50))
                self.assertTrue(rdm1.quiet())
                rdm1.send(*(reply(xid, credit=grant) for xid in xids))
                self.assertEqual([plain.record() for _ in xids], [rpc_reply(xid) for xid in xids])

    def test_a_backchannel_reply_passes_calls_that_wait_for_credit(self):
        plain, rdm1 = self.bridge("connect")
        plain.send(record(rpc_call(1)), record(rpc_call(2)))
        self.assertEqual(rdm1.frame(), call(1))
        rdm1.send(call(1, 1))
        self.assertEqual(plain.record(), rpc_call(1, 1))
        plain.send(record(rpc_reply(1)))
        self.assertEqual(rdm1.frame(), reply(1))

    def test_a_transport_error_fails_the_call_and_frees_its_credit(self):
        for answer in error(1, wire.ERR_CHUNK), reply(1, writes=[[(1, 8, 0)]]):
            plain, rdm1 = self.bridge("connect")
            plain.send(record(rpc_call(1)), record(rpc_call(2)))
            rdm1.frame()
            rdm1.send(answer)
            self.assertEqual(plain.record(), system_err(1))
            self.assertEqual(rdm1.frame(), call(2))

    def test_a_faulty_reply_is_discarded_and_frees_nothing(self):
        for side in "connect", "listen":
            plain, rdm1 = self.bridge(side)
            plain.send(record(rpc_call(1)), record(rpc_call(2)))
            rdm1.frame()
            rdm1.send(*peers.to_discard(1))
            self.assertTrue(rdm1.quiet() and plain.quiet())
            rdm1.send(reply(1))
            self.assertEqual((plain.record(), rdm1.frame()), (rpc_reply(1), call(2)))

    def test_a_write_chunk_is_refused_unless_it_is_empty(self):
        plain, rdm1 = self.bridge("listen")
        rdm1.send(call(1, 6, writes=[[], [(1, 4096, 0)]]), call(2, 6, writes=[[]], reply=[(2, 4096, 0)]))
        self.assertEqual((rdm1.frame(), plain.record()), (error(1, wire.ERR_CHUNK), rpc_call(2, 6)))
        plain.send(record(rpc_reply(2, b"data")))
        self.assertEqual(rdm1.frame(), reply(2, b"data", writes=[[]], reply=[(2, 0, 0)]))

    def test_a_repeated_xid_takes_a_credit_and_one_reply_frees_each_copy(self):
        plain, rdm1 = self.bridge("connect")
        plain.send(*(record(rpc_call(xid)) for xid in (1, 1, 1, 1, 2, 3)))
        for xids in [1], [1, 1], [1, 2]:
            self.assertEqual([rdm1.frame() for _ in xids], [call(xid) for xid in xids])
            self.assertTrue(rdm1.quiet())
            rdm1.send(reply(1, credit=2))
        self.assertEqual(rdm1.frame(), call(3))

    def test_a_bad_header_is_refused_and_never_reaches_the_server(self):
        plain, rdm1 = self.bridge("listen")
        rdm1.send(call(1, version=2), call(2, reads=[(40, 1, 4, 0)]), call(3))
        self.assertEqual([rdm1.frame(), rdm1.frame()],
                         [error(1, wire.ERR_VERS, 1, 1, version=2), error(2, wire.ERR_CHUNK)])
        self.assertEqual(plain.record(), rpc_call(3))

    def test_a_message_too_large_for_a_frame_fails_alone(self):
        plain, rdm1 = self.bridge("listen", "--max-frame", 65536)
        rdm1.send(call(1))
        plain.record()
        plain.send(record(rpc_reply(1, bytes(65500))), record(rpc_call(2, 0, bytes(65480))))
        self.assertEqual(rdm1.frame(), error(1, wire.ERR_CHUNK))
        self.assertEqual(plain.record(), system_err(2))

    def test_what_is_not_rpc_closes_only_its_own_connection(self):
        valid, far = self.bridge("connect")
        for junk, cause in (call(1), "see --rdm1"), (b"\xff" * 4, "too large"), (record(words(1, 2)), "not an RPC"):
            plain, rdm1 = self.dial(self.child.port), self.accept(self.sock)
            plain.send(junk)
            self.assertTrue(plain.closed() and rdm1.closed())
            self.child.says(cause)
        valid.send(record(rpc_call(1)))
        self.assertEqual(far.frame(), call(1))

    def test_replies_still_come_after_the_client_has_finished_sending(self):
        plain, rdm1 = self.bridge("connect")
        plain.send(record(rpc_call(1)), record(rpc_call(2)))
        plain.sock.shutdown(socket.SHUT_WR)
        for xid in 1, 2:
            self.assertEqual(rdm1.frame(), call(xid))
            rdm1.send(reply(xid))
            self.assertEqual(plain.record(), rpc_reply(xid))
        self.assertTrue(plain.closed() and rdm1.closed())

    def test_the_last_reply_of_a_server_that_closes_is_delivered(self):
        plain, rdm1 = self.bridge("listen")
        rdm1.send(call(1), call(2))
        plain.record(), plain.record()
        plain.send(record(rpc_reply(1, bytes(1 << 20))))
        plain.sock.close()
        self.assertEqual(rdm1.frame(), reply(1, bytes(1 << 20)))
        self.assertTrue(rdm1.closed())

    def test_back_pressure_stops_a_sender_and_loses_nothing(self):
        one = record(rpc_call(1, 7, bytes(1 << 16)))
        plain, rdm1 = self.bridge("connect")
        for _ in range(plain.flood(one) // len(one)):
            self.assertEqual(rdm1.frame(), call(1, 7, bytes(1 << 16)))
            rdm1.send(reply(1, credit=1))

    def test_calls_that_wait_for_credit_are_bounded(self):
        plain, rdm1 = self.bridge("connect")
        plain.flood(b"".join(record(rpc_call(xid, 7, bytes(4096))) for xid in range(1, 100)))
        self.assertEqual(xid_of(rdm1.frame()), 1)
        self.assertTrue(rdm1.quiet())

    def test_errors_that_are_not_read_are_bounded(self):
        _, rdm1 = self.bridge("listen")
        self.assertGreater(rdm1.flood(call(1, version=2) * 1000), 0)

    def test_a_requester_far_beyond_its_grant_is_closed(self):
        _, rdm1 = self.bridge("listen")
        rdm1.send(*map(call, range(8 + 4096 + 1)))
        self.child.says("far more calls")

    def test_a_stall_inside_a_message_ends_at_the_timeout(self):
        for end, piece in enumerate([record(rpc_call(1))[:9], call(1)[:9]]):
            ends = self.bridge("connect", "--timeout", 50)
            self.assertTrue(ends[0].quiet())
            ends[end].send(piece)
            self.child.says("stopped inside a message")
            self.assertTrue(ends[1 - end].closed())

    def test_a_missing_server_closes_the_client(self):
        _, port = self.bound(listen=False)
        child = self.listening("bridge", "--connect", port, "--rdm1", "connect", "--connect-timeout", 50)
        self.assertTrue(self.dial(child.port).closed())
        child.says("cannot connect")

    def test_over_udp_a_lost_call_gives_its_credit_back(self):
        plain, rdm1 = self.bridge("connect", "--timeout", 100, udp=True)
        plain.send(record(rpc_call(1)), record(rpc_call(2)))
        self.assertEqual([rdm1.frame(), rdm1.frame()], [call(1), call(2)])
        rdm1.send(reply(1))
        self.assertEqual(plain.record(), rpc_reply(1))

    def test_many_clients_through_two_bridges(self):
        for udp in [], ["--udp"]:
            sock, port = self.bound()
            back = self.listening("bridge", "--connect", port, "--rdm1", "listen", *udp)
            front = self.listening("bridge", "--connect", back.port, "--rdm1", "connect", *udp)
            clients = [self.dial(front.port) for _ in range(20)]

            def echo():
                for server in [self.accept(sock) for _ in clients]:
                    server.send(record(rpc_reply(1, server.record()[40:])))

            thread = threading.Thread(target=echo)
            thread.start()
            for number, client in enumerate(clients):
                client.send(record(rpc_call(1, 1, words(number))))
            self.assertEqual([client.record() for client in clients], [rpc_reply(1, words(n)) for n in range(20)])
            thread.join()


if __name__ == "__main__":
    harness.main()
