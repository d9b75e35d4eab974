"""Tests each --fault: how serve answers it, and which finding rdm1check raises."""
import json
import re
import select
import socket
import subprocess

import peers
from mock_server import Call
from support import harness, tshark, wire

# The server's reaction to each fault; None if it does not react.
ERR_CHUNK, REPLY, CLOSE = "RDMA_ERROR, ERR_CHUNK", "reply, SUCCESS", "server: the peer"
REACTIONS = {
    "bad_magic": CLOSE, "frame_too_long": CLOSE, "bad_header": ERR_CHUNK, "trailing_bytes": "server: XID",
    "compact_position_zero": ERR_CHUNK, "compact_empty_write_chunk": ERR_CHUNK, "mixed_encodings": REPLY,
    "incomplete_frame": None, "bad_version": "ERR_VERS (versions 1 to 1)", "bad_proc": ERR_CHUNK,
    "retired_proc": ERR_CHUNK, "xid_mismatch": ERR_CHUNK, "empty_message": ERR_CHUNK, "unaligned_payload": ERR_CHUNK,
    "inline_too_large": REPLY, "credit_overrun": REPLY, "credit_starved": REPLY, "duplicate_xid": REPLY,
    "resent_call": None, "unmatched_reply": None, "unanswered_call": None, "transport_error": ERR_CHUNK,
    "bad_error_code": None, "error_from_requester": REPLY, "unaligned_position": ERR_CHUNK,
    "position_out_of_range": ERR_CHUNK, "position_zero_in_msg": ERR_CHUNK, "unaligned_chunk": ERR_CHUNK,
}
# Warnings that follow correctly from a fault. No fault may cause a second error.
CONSEQUENCES = {"resent_call": {"unanswered_call"}, "bad_error_code": {"unmatched_reply"}}


class Faults(peers.Case):
    def listed(self):
        """Returns {name: the transport or encoding that the fault is limited to}."""
        lines = self.run_to_end(0, "ping", "--list-faults").out.decode().splitlines()
        return {line.split()[0]: "".join(re.findall(r"\((\w+) only\)", line)) for line in lines}

    def provoke(self, port, name, *options):
        file = self.tmp / f"{name}.{len(list(self.tmp.iterdir()))}.pcapng"
        child = self.run_to_end(0, "ping", "--connect", port, "--fault", name, "--timeout", 60000, "-w", file, *options)
        return file, child.out.decode()

    def expect_named(self, files):
        done = subprocess.run([harness.command("rdm1check"), "--format", "json", "--inline-threshold", "4096", *files],
                              capture_output=True, text=True, timeout=800, check=False)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        reports = json.loads(done.stdout)["files"]
        self.assertEqual(len(reports), len(files))
        for file, report in zip(files, reports):
            name = file.name.split(".")[0]
            with self.subTest(file.name):
                self.assertIn(name, [finding["name"] for finding in report["findings"]])
                others = {finding["name"] for finding in report["findings"] if finding["severity"] != "note"}
                self.assertLessEqual(others, {name, "transport_error", *CONSEQUENCES.get(name, ())})

    def test_the_list_is_complete(self):
        self.assertEqual(list(self.listed()), list(REACTIONS))

    def test_over_tcp_in_each_encoding(self):
        port, files = self.listening("serve").port, []
        for name, only in self.listed().items():
            for encoding in [only] if only in peers.ENCODINGS else peers.ENCODINGS:
                file, out = self.provoke(port, name, "--encoding", encoding)
                files.append(file)
                self.assertEqual("server:" in out, REACTIONS[name] is not None, out)
                self.assertIn(REACTIONS[name] or f"sent {name}", out)
        self.expect_named(files)

    def test_no_fault_is_held_against_serve(self):
        port = self.listening("serve").port
        for name, only in self.listed().items():
            for encoding in [only] if only in peers.ENCODINGS else peers.ENCODINGS:
                with self.subTest(name, encoding=encoding):
                    file, _ = self.provoke(port, name, "--encoding", encoding)
                    for level in "error", "warning", "note":
                        status, report = peers.check(file, "--judge", "server", "--fail-on", level)
                        self.assertEqual((status, [item for item in report["findings"] if item["fails"]]), (0, []))

    def test_a_close_after_the_right_reaction_is_not_held_against_the_server(self):
        def refuse_and_close(call):
            call.refuse()
            call.close()

        for name, how in [("bad_proc", {"proc": refuse_and_close}), ("bad_error_code", {"short20": Call.close}),
                          ("error_from_requester", {"short20": Call.close})]:
            with self.subTest(name):
                file, out = self.provoke(self.mock_server(**how).port, name, "--encoding", "xdr")
                self.assertNotIn("a valid call afterwards", out)
                self.assertEqual(peers.check(file, "--judge", "server", "--fail-on", "warning")[0], 0)

    def test_a_lax_server_fails_by_fault_accepted(self):
        for encoding in peers.ENCODINGS:
            port = self.mock_server(encoding, **dict.fromkeys(["version", "proc", "cut", "empty"], Call.reply)).port
            for name in "bad_version", "bad_proc", "bad_header", "empty_message":
                status, report = peers.check(self.provoke(port, name, "--encoding", encoding)[0], "--judge", "server",
                                             "--fail-on", "warning")
                self.assertEqual((status, [item["name"] for item in report["findings"] if item["fails"]]),
                                 (1, ["fault_accepted"]))

    def test_the_fault_lies_between_two_valid_exchanges(self):
        file, _ = self.provoke(self.listening("serve").port, "bad_version")
        self.assertEqual(tshark.fields(file, ["rdm1.version", "rdm1.proc"]),
                         {"rdm1.version": [1, 1, 2, 2, 1, 1], "rdm1.proc": [0, 0, 0, wire.ERROR, 0, 0]})

    def test_over_udp(self):
        port = self.listening("serve", "--udp").port
        self.expect_named([self.provoke(port, name, "--udp")[0]
                           for name, only in self.listed().items() if only != "TCP"])

    def test_the_credit_faults_whatever_the_grant(self):
        ports = [self.listening("serve", "--grant", grant).port for grant in (1, 1000)]
        self.expect_named([self.provoke(port, name)[0]
                           for port in ports for name in ("credit_overrun", "credit_starved")])

    def test_a_relay_records_a_fault_that_it_passes_on(self):
        port, files = self.listening("serve").port, []
        for name in "bad_magic", "bad_version", "credit_overrun", "incomplete_frame":
            files.append(self.tmp / f"{name}.relay.pcapng")
            relay = self.listening("bridge", "--connect", port, "--rdm1", "both", "-w", files[-1])
            self.provoke(relay.port, name)
            # Once a later connection has finished, the relay has certainly seen the close.
            self.run_to_end(0, "ping", "--connect", relay.port)
            relay.stop()
        self.expect_named(files)

    def test_a_server_that_ignores_the_fault_is_described(self):
        sock, port = self.bound()
        child = self.start("ping", "--connect", port, "--fault", "bad_proc", "--encoding", "xdr", "--timeout", 1000)
        server = self.accept(sock)
        server.send(wire.reply(peers.xid_of(server.frame())))
        server.frame()
        server.send(wire.reply(peers.xid_of(server.frame())))
        self.assertEqual(child.wait(), 0)
        self.assertIn(b"server: no answer within 1000 ms\na valid call afterwards: answered\n", child.out)

    def fault(self, status, port, name, *options):
        return self.run_to_end(status, "ping", "--connect", port, "--fault", name, "--encoding", "xdr",
                               "--connect-timeout", 1000, *options)

    def test_a_server_that_dies_of_the_fault_exits_1(self):
        def stop_listening(call):
            call.server.listener.shutdown(socket.SHUT_RDWR)
            call.refuse()

        def close_then_die(call):
            call.close()
            select.select([call.server.listener], [], [], peers.WAIT_LIMIT)
            call.crash()

        for name, how in [("bad_proc", {"proc": Call.crash}), ("bad_proc", {"proc": stop_listening}),
                          ("bad_proc", {"proc": close_then_die}), ("bad_magic", {"magic": Call.crash}),
                          ("incomplete_frame", {"half_frame": Call.crash}), ("bad_error_code", {"short20": Call.crash}),
                          ("unanswered_call", {"valid": Call.crash}), ("resent_call", {"valid": Call.crash})]:
            with self.subTest(name, how=how):
                child = self.fault(1, self.mock_server(**how).port, name, "--timeout", 60000)
                self.assertIn(f"the server did not survive {name}: it accepts no connection", child.talk)

    def test_a_server_that_hangs_or_closes_every_connection_exits_1(self):
        for how in {"proc": Call.hang}, {"proc": Call.close, "busy": 600}:
            child = self.fault(1, self.mock_server(**how).port, "bad_proc", "--timeout", 1000)
            self.assertIn("did not survive bad_proc: it answers no new connection", child.talk)

    def test_a_server_that_only_closes_the_connection_has_survived(self):
        for busy in 0, 0.6:
            child = self.fault(0, self.mock_server(proc=Call.close, busy=busy).port, "bad_proc", "--timeout", 60000)
            self.assertTrue(child.out.endswith(b"a valid call on a new connection: answered\n"), child.out)

    def test_over_udp_a_closed_port_or_silence_is_a_death_and_one_lost_call_is_not(self):
        for status, ignored in (1, None), (1, 3), (0, 2):
            with self.subTest(ignored):
                sock, port = self.bound(udp=True)
                child = self.start("ping", "--connect", port, "--udp", "--fault", "bad_proc", "--encoding", "xdr",
                                   "--timeout", 1000, "--connect-timeout", 1000)
                call, sender = sock.recvfrom(1000)
                sock.sendto(wire.reply(peers.xid_of(call), credit=1), sender)
                for _ in range(1 + (ignored or 0)):
                    sock.recv(1000)
                if ignored is None:
                    sock.close()
                elif status == 0:
                    call, sender = sock.recvfrom(1000)
                    sock.sendto(wire.reply(peers.xid_of(call)), sender)
                self.assertEqual(child.wait(), status, child.talk)
                self.assertEqual("did not survive bad_proc: it answers no call" in child.talk, status == 1)

    def test_an_rpc_refusal_of_the_valid_call_is_no_answer(self):
        server = self.mock_server(first=lambda call: call.reply(1))
        child = self.fault(1, server.port, "bad_proc", "--timeout", 60000)
        self.assertIn(b"PROG_UNAVAIL (the server does not offer program 100003)", child.out)
        self.assertEqual([call.kind for call in server.seen[0]], ["first"])

    def test_no_fault_is_sent_to_a_server_that_fails_the_valid_call(self):
        sock, port = self.bound()
        child = self.start("ping", "--connect", port, "--fault", "bad_proc")
        server = self.accept(sock)
        server.send(peers.error(peers.xid_of(server.frame()), wire.ERR_CHUNK))
        self.assertEqual(child.wait(), 1)
        self.assertTrue(server.closed())


if __name__ == "__main__":
    harness.main()
