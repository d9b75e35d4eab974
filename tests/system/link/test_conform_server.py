"""Tests conform --connect against rdm1link's own servers, other conforming servers, and faulty servers."""
import contextlib
import socket
import threading
import time

import peers
from mock_server import RIGHT, Call
from peers import ENCODINGS, named
from support import harness, wire

XDR_ONLY = ["empty_write_chunk", "long_call"]
GARBAGE_ARGS = 4


def each(*reactions):
    return lambda call: [react(call) for react in reactions]


def reply(*status, **how):
    return lambda call: call.reply(*status, **how)


def err_vers(low, high, version):
    return lambda call: call.refuse(wire.ERR_VERS, low, high, version=version)


def echo_rpc_xid(call):
    call.reply(rpc_xid=int.from_bytes(call.rpc[:4], "big"))


def long_reply(call):
    (handle, _, offset), (other, _, at) = call.reply_chunk
    call.reply(proc=wire.NOMSG, reply=[(handle, 24, offset), (other, 0, at)])


def in_window(react):
    """Waits for a full window of 8 calls, and then reacts to them together."""
    def valid(call):
        if len(call.server.seen[-1]) == 9:
            react(call.server.seen[-1][1:])
    return {"valid": valid}


# Each row: the case that must fail, a pattern for its "Received" text, and the server's behaviour.
FAULTY = [
    ("null_call", "ERR_CHUNK", {"valid": Call.refuse}),
    ("null_call", "zero_grant", {"valid": reply(credit=0)}),
    ("null_call", "was expected", {"valid": reply(xid=5)}),
    ("null_call", "one answer too many", {"valid": each(Call.reply, Call.reply)}),
    ("null_call", "mixed_encodings", {"valid": reply(encoding="compact")}),
    ("null_call", "no status", {"valid": lambda call: call.send(wire.frame(
        wire.message(call.xid, wire.words(call.xid, 1))))}),
    ("zero_credit", "zero_grant", {"zero_credit": reply(credit=0)}),
    ("full_window", "replies to 7 of 8", in_window(lambda calls: [call.reply() for call in calls[1:]])),
    ("full_window", "replies to 1 of 8", in_window(lambda calls: [calls[0].reply() for _ in calls])),
    ("split_frame", "closed|reset", {"whole_reads": True}),
    ("inline_1024", "closed", {"1024": Call.close}),
    ("xid_values", "nothing within", {"xid_0": Call.ignore}),
    ("xid_values", "0x7fffffff", {"xid_max": reply(xid=2**31 - 1)}),
    ("write_chunk", "chunk_mismatch", {"write": reply(writes=[])}),
    ("write_chunk", "0 segments", {"write": reply(writes=[[]])}),
    ("write_chunk", "8192 bytes", {"write": lambda call: call.reply(writes=call.writes)}),
    ("write_chunk", "chunk_mismatch", {"write": reply(writes=[[(0, 0, 0)] * 2])}),
    ("empty_write_chunk", "chunk_mismatch", {"empty_write": reply(writes=[])}),
    ("reply_chunk", "no chunks", {"reply_chunk": reply(reply=None)}),
    ("reply_chunk", "0 segments", {"reply_chunk": reply(reply=[])}),
    ("reply_chunk", "reply_chunk_in_msg", {"reply_chunk": lambda call: call.reply(reply=call.reply_chunk)}),
    ("read_chunk", "SUCCESS", {"read": Call.reply}),
    ("long_call", "nothing within", {"long": Call.ignore}),
    ("bad_version", "fault_accepted", {"version": Call.reply}),
    ("bad_version", "ERR_CHUNK", {"version": Call.refuse}),
    ("bad_version", "version 1", {"version": err_vers(1, 1, 1)}),
    ("bad_version", "versions 2 to 3", {"version": err_vers(2, 3, 7)}),
    ("bad_version", "versions 0 to 0", {"version": err_vers(0, 0, 7)}),
    ("bad_version", "closed", {"version": Call.close}),
    ("bad_proc", "fault_accepted", {"proc": Call.reply}),
    ("bad_proc", "one answer too many", {"proc": each(Call.refuse, Call.reply)}),
    ("empty_nomsg", "fault_accepted", {"empty": Call.reply}),
    ("empty_nomsg", "GARBAGE_ARGS", {"empty": reply(GARBAGE_ARGS)}),
    ("cut_list", "fault_accepted", {"cut": Call.reply}),
    ("cut_list", "closed", {"cut": Call.close}),
    ("xid_mismatch", "was expected", {"mismatch": lambda call: call.reply(xid=call.xid ^ 2**32 - 1)}),
    ("msgp", "SUCCESS", {"msgp": Call.reply}),
    ("short_message", "ERR_CHUNK", {"short12": Call.refuse}),
    ("short_message", "ERR_CHUNK", {"short24": Call.refuse}),
    ("short_message", "ERR_CHUNK", {"short24": each(lambda _: time.sleep(0.4), Call.refuse)}),
    ("done", "ERR_CHUNK", {"done": Call.refuse}),
    ("done", "valid call after it got nothing", {"valid": Call.ignore}),
    ("error_to_server", "ERR_CHUNK", {"error": Call.refuse}),
    ("bad_frame", "crash", {"magic": Call.crash}),
    ("bad_frame", "crash", {"half_frame": Call.crash}),
]

# Conforming servers that react differently from rdm1link serve.
CORRECT = [
    {"grant": 1, **dict.fromkeys(["short12", "short24", "done", "error", "read", "long"], Call.close),
     **{kind: each(RIGHT[kind], Call.close) for kind in ("version", "proc", "empty", "cut", "msgp")},
     **dict.fromkeys(["write", "empty_write", "reply_chunk"], Call.refuse), "mismatch": Call.reply},
    {"grant": 2**32 - 1, "read": reply(GARBAGE_ARGS), "long": reply(GARBAGE_ARGS), "1024": reply(GARBAGE_ARGS),
     "valid": reply(1), "mismatch": echo_rpc_xid, "reply_chunk": long_reply, "version": err_vers(1, 2, 7),
     "magic": lambda call: call.send(b"what?\n"), "busy": 0.03,
     "first": each(lambda call: call.send(wire.call(9, encoding=call.server.encoding)), Call.reply)},
]


class Correct(peers.Case):
    def expect_all_pass(self, port, encoding, *options):
        cases = self.conform(0, "--connect", port, "--encoding", encoding, "--timeout", 30000, *options)
        self.assertEqual([case for case in cases.values() if case["result"] == "fail"], [])
        self.assertEqual((len(cases), named(cases, "skip")), (21, XDR_ONLY * (encoding == "compact")))

    def test_serve_and_the_recording_of_it(self):
        for encoding, grant in zip(ENCODINGS * 2, (32, 32, 1, 1)):
            file = self.tmp / f"{encoding}{grant}.pcapng"
            self.expect_all_pass(self.listening("serve", "--grant", grant).port, encoding, "-w", file)
            for level in "error", "warning", "note":
                self.assertEqual(peers.check(file, "--judge", "server", "--fail-on", level)[0], 0)
            self.assertEqual(peers.check(file, "--judge", "client")[0], 1)

    def test_a_bridge_before_a_plain_server(self):
        sock, port = self.bound()

        def serve():
            with contextlib.suppress(OSError):
                while True:
                    with sock.accept()[0] as accepted, contextlib.suppress(AssertionError, ConnectionError):
                        plain = peers.Peer(accepted)
                        while True:
                            plain.send(wire.record(wire.rpc_reply(int.from_bytes(plain.record()[:4], "big"))))

        thread = threading.Thread(target=serve)
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(sock.shutdown, socket.SHUT_RDWR)
        for encoding in ENCODINGS:
            self.expect_all_pass(self.listening("bridge", "--connect", port, "--rdm1", "listen").port, encoding)

    def test_other_lawful_reactions(self):
        for encoding in ENCODINGS:
            for number, how in enumerate(CORRECT):
                with self.subTest(number, encoding=encoding):
                    self.expect_all_pass(self.mock_server(encoding, **how).port, encoding)

    def test_the_recording_of_a_server_that_closes_wherever_it_may(self):
        file = self.tmp / "a.pcapng"
        self.expect_all_pass(self.mock_server(**CORRECT[0]).port, "xdr", "-w", file)
        status, report = peers.check(file, "--judge", "server", "--fail-on", "warning")
        self.assertEqual((status, [finding for finding in report["findings"] if finding["fails"]]), (0, []))

    def test_what_rdm1check_needs_allowed_in_a_lawful_servers_recording(self):
        for number, (allow, how) in enumerate([
            ([], {"1024": reply(GARBAGE_ARGS), "read": reply(GARBAGE_ARGS), "long": reply(GARBAGE_ARGS)}),
            ([], dict.fromkeys(["short12", "short24", "done", "error"], Call.close)),
            (["rpc_error"], {"valid": reply(5)}),
            (["unanswered_call"], {"busy": 0.5}),
            (["bad_magic"], {"magic": lambda call: call.send(b"what?\n")}),
        ]):
            with self.subTest(allow):
                file = self.tmp / f"{number}.pcapng"
                cases = "null_call,msgp" if "busy" in how else \
                    "null_call,inline_1024,read_chunk,long_call,short_message,done,error_to_server,bad_frame"
                self.conform(0, "--connect", self.mock_server(**how).port, "--encoding", "xdr", "--timeout", 30000,
                             "--only", cases, "-w", file)
                findings = peers.check(file, "--judge", "server")[1]["findings"]
                self.assertEqual(sorted({finding["name"] for finding in findings if finding["fails"]}), allow)

    def test_replies_in_any_order(self):
        server = self.mock_server(**in_window(lambda calls: [call.reply() for call in reversed(calls)]))
        self.conform(0, "--connect", server.port, "--encoding", "xdr", "--only", "full_window", "--timeout", 30000)

    def test_each_case_sends_what_it_says_after_a_valid_call_on_a_new_connection(self):
        for encoding in ENCODINGS:
            server = self.mock_server(encoding, grant=40)
            self.expect_all_pass(server.port, encoding, "--program", 7, "--program-version", 9)
            xdr = encoding == "xdr"
            self.assertEqual([" ".join(call.kind for call in calls[1:]) for calls in server.seen], [
                "valid", "zero_credit", " ".join(["valid"] * 32), "valid", "1024", "xid_0 valid xid_max",
                "write", *["empty_write"] * xdr, "reply_chunk", "read", *["long"] * xdr, "version", "proc", "empty",
                "cut", "mismatch", "msgp", "short12 valid", "short24 valid", "done valid", "error valid",
                "magic", "half_frame", ""])
            for first, *_ in server.seen:
                self.assertEqual((first.kind, first.rpc), ("first", wire.rpc_call(first.xid, program=7, version=9)))


class Faulty(peers.Case):
    def against(self, status, *options, encoding="xdr", **how):
        return self.conform(status, "--connect", self.mock_server(encoding, **how).port, "--encoding", encoding,
                            "--connect-timeout", 1000, *options)

    def test_each_fault_fails_the_case_that_is_named_for_it(self):
        for name, received, how in FAULTY:
            with self.subTest(name, received=received):
                case = self.against(int(name != "msgp"), "--only", name, **how)[name]
                self.assertEqual(case["result"], "fail")
                self.assertRegex(case["text"], f"^Sent: .* Passes: .* Received: .*({received})")
                self.assertNotRegex(case["text"], r"frame \d")

    def test_every_case_has_a_faulty_server(self):
        listed = self.run_to_end(0, "conform", "--list", "--connect", 1).out.decode().splitlines()
        self.assertEqual([line.split()[0] for line in listed], list(dict.fromkeys(row[0] for row in FAULTY)))

    def test_a_lax_server_fails_only_those_cases_and_its_recording_shows_it(self):
        for encoding in ENCODINGS:
            file = self.tmp / f"{encoding}.pcapng"
            cases = self.against(1, "-w", file, encoding=encoding,
                                 **dict.fromkeys(["version", "proc", "empty", "cut"], Call.reply))
            self.assertEqual(named(cases, "fail"), ["bad_version", "bad_proc", "empty_nomsg", "cut_list"])
            status, report = peers.check(file, "--judge", "server", "--fail-on", "warning")
            failing = [finding for finding in report["findings"] if finding["fails"]]
            self.assertEqual((status, [finding["name"] for finding in failing]), (1, ["fault_accepted"] * 4))
            for name, finding in zip(named(cases, "fail"), failing):
                self.assertRegex(cases[name]["text"],
                                 rf"\(frame {finding['frame'] - 1}\)\. Passes: .*\(frame {finding['frame']}\)\.$")

    def test_the_frame_is_that_of_the_message_at_fault_among_several(self):
        def answer(calls):
            calls[0].send(b"".join(wire.reply(xid) for xid in (calls[0].xid, 77, calls[1].xid)))

        file = self.tmp / "a.pcapng"
        text = self.against(1, "--only", "full_window", "-w", file, **in_window(answer))["full_window"]["text"]
        stray, = (item for item in peers.check(file)[1]["findings"] if item["name"] == "unmatched_reply")
        self.assertTrue(text.endswith(f"(frame {stray['frame']})."), text)

    def test_junk_and_floods_cost_one_case(self):
        for received, react in [("bad_magic", lambda call: call.flood(b"\xff" * 65536)),
                            ("frame_too_long", lambda call: call.flood(b"RDM1\x7f\0\0\0" * 8192)),
                            ("was expected", lambda call: call.flood(wire.reply(1) * 1000)),
                            ("credit_overrun", lambda call: call.flood(wire.call(1) * 1000)),
                            ("30 bytes of a frame", lambda call: call.send(wire.reply(call.xid)[:30]))]:
            with self.subTest(received):
                file = self.tmp / f"{received}.pcapng"
                cases = self.against(1, "--only", "bad_proc,cut_list", "-w", file, proc=react)
                self.assertEqual((named(cases, "fail"), named(cases, "pass")), (["bad_proc"], ["cut_list"]))
                self.assertIn(received, cases["bad_proc"]["text"])
                self.assertLess(file.stat().st_size, 1 << 20)

    def test_a_crash_fails_its_own_case_even_a_should_and_skips_the_rest(self):
        for name, how in [("done", {"done": Call.crash}), ("read_chunk", {"read": Call.crash}),
                          ("short_message", {"short12": Call.crash}), ("cut_list", {"cut": Call.hang}),
                          ("msgp", {"msgp": each(Call.refuse, Call.crash)})]:
            with self.subTest(name):
                cases = self.against(1, "--only", f"null_call,{name},bad_frame", **how)
                self.assertEqual([case["result"] for case in cases.values()], ["pass", "fail", "skip"])
                self.assertEqual(cases[name]["level"], "must")
                self.assertIn("answers no new connection", cases[name]["text"])

    def test_a_server_that_fails_the_valid_call_is_tested_no_further(self):
        for react in Call.ignore, Call.close, Call.refuse, lambda call: call.send(b"HTTP/1.1 400\r\n"):
            cases = self.against(1, "--timeout", 500, first=react)
            self.assertEqual((named(cases, "fail"), named(cases, "pass")), (["null_call"], []))
            self.assertIn("Sent: a valid NULL call", cases["null_call"]["text"])
            self.against(1, "--timeout", 500, "--only", "msgp", first=react)

    def test_a_server_that_serves_one_connection_does_not_pass(self):
        def last_connection(call):
            call.server.listener.shutdown(socket.SHUT_RDWR)
            call.reply()

        cases = self.against(1, first=last_connection)
        self.assertEqual((named(cases, "fail"), named(cases, "pass")), (["null_call"], []))


if __name__ == "__main__":
    harness.main()
