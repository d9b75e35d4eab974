import re
import signal
import time

import peers
from peers import ENCODINGS, error, xid_of
from support import harness, wire
from support.wire import call, reply


class Ping(peers.Case):
    def ping(self, *options, udp=False):
        """Returns a running ping, and the scripted server that it talks to."""
        sock, port = self.bound(udp)
        child = self.start("ping", "--connect", port, "--encoding", "xdr", *options, *["--udp"] * udp)
        return child, self.accept(sock)

    def calls(self, server, count):
        xids = [xid_of(server.frame()) for _ in range(count)]
        self.assertTrue(server.quiet())
        return xids

    def test_against_serve(self):
        for udp in [], ["--udp"]:
            port = self.listening("serve", "--grant", 4, *udp).port
            for encoding in ENCODINGS:
                out = self.run_to_end(0, "ping", "--connect", port, "--count", 500, "--window", 16, "--size", 1000,
                                      "--encoding", encoding, *udp).out.decode()
                self.assertIn("500 sent, 500 answered, 0 failed", out)
                self.assertRegex(out, r"rate: \d+ calls/s")
                self.assertIn("4 granted, at most 4 in flight", out)

    def test_large_calls_in_a_wide_window_do_not_deadlock(self):
        port = self.listening("serve", "--grant", 4096, "--sndbuf", 4096).port
        for options in ("--count", 8, "--size", 4 << 20), ("--count", 10000, "--sndbuf", 4096):
            self.run_to_end(0, "ping", "--connect", port, "--window", 4096, "--timeout", 60000, *options)

    def test_the_call_has_the_chosen_size_and_encoding(self):
        for encoding in ENCODINGS:
            _, server = self.ping("--size", 101, "--window", 3, "--encoding", encoding)
            sent = server.frame()
            self.assertEqual(sent, call(xid_of(sent), 0, bytes(64), credit=3, encoding=encoding))

    def test_credits_are_obeyed_as_they_change(self):
        child, server = self.ping("--count", 11, "--window", 5, "--timeout", 60000)
        pending = self.calls(server, 1)
        for grant, expected in (3, 3), (1, 1), (0, 1), (99, 5):
            server.send(*(reply(xid, credit=grant) for xid in pending))
            pending = self.calls(server, expected)
        server.send(*map(reply, pending))
        self.assertEqual(child.wait(), 0)
        self.assertIn("granted 0", child.talk)

    def test_the_grant_of_a_stray_reply_is_ignored(self):
        _, server = self.ping("--window", 5, "--timeout", 60000)
        server.send(reply(self.calls(server, 1)[0] + 1, credit=5))
        self.assertTrue(server.quiet())

    def test_a_faulty_reply_is_discarded_and_its_call_waits_on(self):
        child, server = self.ping("--count", 2, "--window", 5, "--timeout", 60000)
        xid, = self.calls(server, 1)
        server.send(*peers.to_discard(xid))
        self.assertTrue(server.quiet())
        server.send(reply(xid))
        server.send(reply(xid_of(server.frame())))
        self.assertEqual(child.wait(), 0)
        self.assertEqual(child.talk.count(f"discarded a reply to XID {xid:#010x}"), len(peers.to_discard(xid)))
        self.assertIn("the version is 7", child.talk)

    def test_percentiles_single_out_the_slow_reply(self):
        child, server = self.ping("--count", 10, "--timeout", 60000)
        for number in range(10):
            xid = xid_of(server.frame())
            time.sleep(0.3 if number == 4 else 0)
            server.send(reply(xid))
        self.assertEqual(child.wait(), 0)
        times = {name: float(value) for name, value in re.findall(r"(min|p[\d.]+|max) ([\d.]+)", child.out.decode())}
        self.assertEqual(list(times.values()), sorted(times.values()))
        self.assertEqual(times["p99"], times["max"])
        self.assertLess(times["p90"], times["max"])
        self.assertGreaterEqual(times["max"], 300000)

    def test_udp_loss_repeats_and_disorder_are_counted(self):
        child, server = self.ping("--count", 5, "--window", 4, "--timeout", 2000, udp=True)
        server.send(reply(xid_of(server.frame())))
        first, second, third, _ = (xid_of(server.frame()) for _ in range(4))
        for datagram in reply(second), reply(first), b"junk", reply(third), reply(third), reply(first):
            server.send(datagram)
        self.assertEqual(child.wait(), 1)
        self.assertIn(b"5 sent, 4 answered, 0 failed, 1 lost, 2 repeated, 1 reordered, 0 late", child.out)

    def test_a_lost_call_gives_its_credit_back(self):
        child, server = self.ping("--count", 2, "--timeout", 1000, udp=True)
        first, second = xid_of(server.frame()), xid_of(server.frame())
        server.send(reply(first), reply(second))
        self.assertEqual(child.wait(), 1)
        self.assertIn(b"2 sent, 1 answered, 0 failed, 1 lost, 0 repeated, 0 reordered, 1 late", child.out)

    def test_a_udp_server_that_never_answers_ends_the_run_early(self):
        child, _ = self.ping("--count", 100000, "--timeout", 10, udp=True)
        self.assertEqual(child.wait(), 1)
        self.assertIn(b"10 sent, 0 answered", child.out)

    def test_each_way_of_failing_is_named(self):
        for cause, misbehave in {
            "ERR_CHUNK": lambda server, xid: server.send(error(xid, wire.ERR_CHUNK)),
            "contents of a write chunk": lambda server, xid: server.send(reply(xid, writes=[[(1, 8, 0)]])),
            "not an RDM1 frame": lambda server, xid: server.send(b"HTTP/1.1 400"),
            "too large": lambda server, xid: server.send(b"RDM1\x7f\0\0\0"),
            "closed the connection": lambda server, xid: server.sock.close(),
            "reset": lambda server, xid: server.reset(),
            "interrupted": lambda server, xid: child.process.send_signal(signal.SIGINT),
        }.items():
            with self.subTest(cause):
                child, server = self.ping("--count", 1, "--timeout", 60000)
                misbehave(server, xid_of(server.frame()))
                self.assertEqual(child.wait(), 1)
                self.assertIn(cause, child.talk)
                self.assertIn(b"1 sent, 0 answered", child.out)

    def test_an_rpc_refusal_is_a_failure_and_is_put_in_words(self):
        accepted = (0, 2, 5, 0x61626364, 0x65000000)  # with a verifier of five bytes
        for body, words in [
            ((*accepted, 1), "PROG_UNAVAIL (the server does not offer program 100003)"),
            ((*accepted, 2, 4, 5),
             "PROG_MISMATCH (the server does not offer version 3 of program 100003, only versions 4 to 5)"),
            ((*accepted, 2, 4), "PROG_MISMATCH (the server does not offer version 3 of program 100003)"),
            ((*accepted, 3), "PROC_UNAVAIL (the server has no NULL procedure in program 100003)"),
            ((*accepted, 4), "GARBAGE_ARGS (the server could not decode the call's arguments)"),
            ((*accepted, 5), "SYSTEM_ERR (the server had an internal error)"),
            ((*accepted, 6), "an unknown status (RFC 5531 does not define it)"),
            ((1, 0, 3, 4), "RPC_MISMATCH (the server does not speak RPC version 2, only versions 3 to 4)"),
            ((1, 1, 5), "AUTH_ERROR (the server rejected the AUTH_NONE credential, as AUTH_TOOWEAK)"),
            ((1, 1, 8), "AUTH_ERROR (the server rejected the AUTH_NONE credential, with auth_stat 8)"),
            ((1, 1), "AUTH_ERROR (the server rejected the AUTH_NONE credential)"),
            (accepted, "no status (the RPC reply is cut short)"),
        ]:
            for udp in False, True:
                with self.subTest(words, udp=udp):
                    child, server = self.ping("--count", 3, "--timeout", 60000, udp=udp)
                    for answer in body, (*accepted, 0), body:
                        xid = xid_of(server.frame())
                        server.send(wire.frame(wire.message(xid, wire.words(xid, 1, *answer))))
                    self.assertEqual(child.wait(), 1)
                    self.assertIn(b"3 sent, 1 answered, 2 failed", child.out)
                    self.assertEqual(child.talk, f"rdm1link: 2 calls failed with {words}\n")

    def test_a_silent_server_times_out(self):
        child, _ = self.ping("--timeout", 50)
        self.assertEqual(child.wait(), 1)
        self.assertIn("no reply within 50 ms", child.talk)

    def test_the_server_may_start_later(self):
        for udp in [], ["--udp"]:
            sock, port = self.bound(bool(udp))
            sock.close()
            self.assertIn("refused", self.run_to_end(1, "ping", "--connect", port, "--connect-timeout", 100, *udp).talk)
            child = self.start("ping", "--connect", port, "--connect-timeout", 60000, *udp)
            time.sleep(0.2)
            self.listening("serve", *udp, listen=port)
            self.assertEqual(child.wait(), 0, child.talk)


if __name__ == "__main__":
    harness.main()
