"""Tests conform --listen against rdm1link's own clients, other conforming clients, and faulty clients."""
import contextlib
import json
import re
import socket
import sys
import threading
from pathlib import Path

import peers
from peers import ENCODINGS, named
from support import harness, wire

CLIENT = (sys.executable, "-S", Path(__file__).with_name("mock_client.py"))
WAITS = ["reply_version", "reply_short", "reply_undecodable", "reply_retired", "stray_reply"]

# Each row: the case that must fail, a pattern for its text, and the client's quirks.
FAULTY = [
    ("calls", "xid_mismatch", "mismatch"),
    ("calls", "bad_magic", "junk"),
    ("calls", "30 bytes of a frame", "half"),
    ("calls", "not a call: RDMA_ERROR|error_from_requester", "reply=refuse"),
    ("first_credit", "credit_overrun", "assumes=2"),
    ("first_credit", "credit_overrun", "flood"),
    ("grant", "3 calls are in flight", "extra=1"),
    ("lowered_grant", "credit_overrun", "never_lowers"),
    ("reply_version", "before any valid reply: call", "version=take"),
    ("reply_version", "before any valid reply: RDMA_ERROR", "version=refuse"),
    ("reply_version", "crash: .* signal 6", "version=crash"),
    ("reply_short", "before any valid reply", "short=take"),
    ("reply_undecodable", "Sent: a reply with proc 5\\.", "proc=take"),
    ("reply_undecodable", "Sent: a reply whose Write chunk", "cut=take"),
    ("reply_undecodable", "Sent: RDMA_ERROR with code 9", "code=take"),
    ("reply_retired", "Sent: a reply as RDMA_MSGP\\.", "msgp=take"),
    ("reply_retired", "Sent: RDMA_DONE", "done=take"),
    ("stray_reply", "credit_overrun", "stray=take"),
    ("error_final", "again", "err_chunk=resend"),
]


class Case(peers.Case):
    def against(self, status, quirks, *options):
        return self.conform(status, "--listen", 0, "--connect-timeout", 60000, *options, "--", *CLIENT, *quirks.split())

    def expect(self, cases, skipped=()):
        self.assertEqual([case for case in cases.values() if case["result"] == "fail"], [])
        self.assertEqual((len(cases), named(cases, "skip")), (10, list(skipped)))


class Correct(Case):
    def test_ping_and_the_recording_of_it(self):
        for encoding, window in zip(ENCODINGS, (1, 32)):
            file = self.tmp / f"{encoding}.pcapng"
            script = f'exec "$0" ping --connect "$RDM1_ADDRESS" --encoding {encoding} --window {window} --timeout 60000'
            self.expect(self.conform(0, "--listen", 0, "--timeout", 30000, "-w", file, "--", "sh", "-c", script,
                                     harness.command("rdm1link")))
            self.assertEqual(peers.check(file, "--judge", "client", "--fail-on", "warning")[0], 0)

    def test_a_bridge_whose_every_connection_takes_the_next_case(self):
        for encoding in ENCODINGS:
            child = self.listening("conform", "--format", "json", "--timeout", 30000)
            bridge = self.listening("bridge", "--connect", child.port, "--rdm1", "connect", "--encoding", encoding)

            def call_until_closed(port=bridge.port):
                for _ in range(10):
                    plain = self.dial(port)
                    plain.send(*(wire.record(wire.rpc_call(xid)) for xid in range(1, 200)))
                    with contextlib.suppress(ConnectionError):
                        while plain.sock.recv(1 << 16):
                            pass

            thread = threading.Thread(target=call_until_closed)
            thread.start()
            self.assertEqual(child.wait(), 0, child.out)
            thread.join()
            self.expect({case["name"]: case for case in json.loads(child.out)["cases"]})

    def test_other_lawful_clients(self):
        closes = " ".join(f"{kind}=close" for kind in ("version", "short", "proc", "msgp", "stray", "err_chunk"))
        for quirks, skipped in [("offer=chunks encoding=compact err_chunk=discard", []), ("offer=read", []),
                                (closes, [*WAITS, "error_final"]), ("one_xid window=1", ["error_final"])]:
            with self.subTest(quirks):
                self.expect(self.against(0, quirks, "--timeout", 30000), skipped)

    def test_one_call_is_too_few_to_tell(self):
        cases = self.against(2, "count=1", "--timeout", 30000)
        self.assertEqual((named(cases, "pass"), named(cases, "fail")), (["calls"], []))
        self.assertIn("too few calls", cases["grant"]["text"])
        self.expect_no_verdict("the client let only calls be judged, of 2 cases", "--listen", 0, "--only",
                               "calls,grant,stray_reply", "--skip", "stray_reply", "--timeout", 30000, "--", *CLIENT,
                               "count=1")
        for choice in ("--only", "calls"), ("--only", "calls,grant", "--skip", "grant"):
            self.against(0, "count=1", *choice, "--timeout", 30000)

    def test_a_client_that_stops_connecting_has_no_verdict(self):
        for connections in 1, 2:
            child = self.listening("conform", "--format", "json", "--connect-timeout", 3000, "--timeout", 30000)
            for _ in range(connections):
                peer = self.dial(child.port)
                for xid in 0x5001, 0x5002:
                    peer.send(wire.call(xid))
                    if xid == 0x5001:
                        peer.frame()
                peer.sock.shutdown(socket.SHUT_WR)
            self.assertEqual(child.wait(), 2)
            report = json.loads(child.out)
            self.assertEqual((report["verdict"], report["reason"]), ("none", "no client connected"))
            self.assertEqual([case["result"] for case in report["cases"]].count("pass"), connections)

    def test_what_follows_conforms_own_close_is_not_judged(self):
        self.against(0, "aborts_at_close", "--only", "grant", "--timeout", 30000)


class Faulty(Case):
    def test_each_fault_fails_the_case_that_is_named_for_it(self):
        for name, text, quirks in FAULTY:
            for encoding in ENCODINGS:
                with self.subTest(name, quirks=quirks, encoding=encoding):
                    status = int(name != "error_final")
                    case = self.against(status, f"{quirks} encoding={encoding}", "--only", name)[name]
                    self.assertEqual(case["result"], "fail")
                    self.assertRegex(case["text"], text)
                    self.assertNotRegex(case["text"], r"frame \d")

    def test_every_case_has_a_faulty_client(self):
        listed = self.run_to_end(0, "conform", "--list", "--listen", 0).out.decode().splitlines()
        self.assertEqual([line.split()[0] for line in listed], list(dict.fromkeys(row[0] for row in FAULTY)))

    def test_one_fault_fails_one_case_and_names_its_frame(self):
        file = self.tmp / "a.pcapng"
        cases = self.against(1, "never_lowers", "--timeout", 30000, "-w", file)
        self.assertEqual((named(cases, "fail"), named(cases, "skip")), (["lowered_grant"], []))
        first = next(item for item in peers.check(file, "--judge", "client", "--fail-on", "warning")[1]["findings"]
                     if item["fails"])
        self.assertTrue(cases["lowered_grant"]["text"].endswith(f"(frame {first['frame']})."))

    def test_the_result_is_the_same_whether_calls_arrive_together_or_apart(self):
        for arrival in "batch", "pause=0.01":
            with self.subTest(arrival):
                cases = self.against(1, f"extra=5 {arrival}", "--timeout", 30000)
                self.assertEqual((named(cases, "fail"), named(cases, "skip")), (["grant", "lowered_grant"], []))
                self.against(0, f"assumes=2 {arrival}", "--only", "grant", "--timeout", 30000)

    def test_a_slow_client_that_reuses_its_xid_is_not_said_to_resend(self):
        case = self.against(2, "one_xid window=1 pause_after_reply=0.6", "--only", "error_final", "--timeout", 30000)
        self.assertIn("also reuses an XID after a reply", case["error_final"]["text"])

    def test_a_basic_fault_skips_the_rest_and_a_crash_does_not(self):
        for quirks, passed, failed in [("mismatch", [], "calls"), ("flood", ["calls"], "first_credit"),
                                       ("err_chunk=crash", None, "error_final"),
                                       ("short=crash", ["calls", "first_credit", "grant", "lowered_grant",
                                                        "reply_version", *WAITS[2:], "error_final"], "reply_short")]:
            with self.subTest(quirks):
                cases = self.against(1, quirks, "--timeout", 30000, *["--only", failed] * (passed is None))
                self.assertEqual((named(cases, "pass"), named(cases, "fail")), (passed or [], [failed]))

    def test_a_faulty_first_call_fails_even_a_should(self):
        self.assertEqual(self.against(1, "junk", "--only", "error_final")["error_final"]["level"], "must")

    def test_a_client_that_pauses_between_calls_is_watched_for_longer(self):
        cases = self.against(1, "pause=0.4 count=2 version=take", "--only", "calls,reply_version", "--timeout", 30000)
        self.assertEqual(named(cases, "fail"), ["reply_version"])


class Command(Case):
    def test_it_starts_afresh_prints_to_standard_error_and_leaves_nothing_behind(self):
        child = self.run_to_end(0, "conform", "--listen", 0, "--only", "calls,first_credit,grant", "--format", "json",
                                "--timeout", 30000, "--", "sh", "-c", '"$@" & wait', "sh", *CLIENT, "stubborn")
        self.assertEqual([case["result"] for case in json.loads(child.out)["cases"]], ["pass"] * 3)
        pids = set(re.findall(r"client (\d+)", child.talk))
        self.assertEqual(len(pids), 3)
        self.assertEqual([pid for pid in pids if Path("/proc", pid).exists()], [])

    def test_without_a_client_nothing_is_judged(self):
        for cause, *command in [("no client connected",), ("has exited", "--", "false"),
                                ("cannot run", "--", self.tmp / "missing")]:
            self.assertIn(cause, self.run_to_end(2, "conform", "--listen", 0, "--connect-timeout", 1000, *command).talk)

    def test_a_mute_client_costs_one_case(self):
        cases = self.against(2, "mute", "--timeout", 100)
        self.assertEqual(len(named(cases, "skip")), 10)
        self.assertIn("sends nothing", cases["first_credit"]["text"].partition("Skipped")[2])

    def test_a_crash_before_it_connects_fails(self):
        cases = self.conform(1, "--listen", 0, "--connect-timeout", 60000, "--", "sh", "-c", "kill -KILL $$")
        self.assertIn("signal 9", cases["calls"]["text"])

    def test_an_interrupted_run_has_no_verdict_and_ends_the_command(self):
        child = self.start("conform", "--listen", 0, "--timeout", 60000, "--", *CLIENT, "mute")
        pid = child.says(r"client (\d+)")[1]
        self.assertEqual(child.stop(), 2)
        self.assertIn(b"NO VERDICT", child.out)
        self.assertFalse(Path("/proc", pid).exists())


if __name__ == "__main__":
    harness.main()
