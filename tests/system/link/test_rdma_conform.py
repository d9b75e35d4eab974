"""Tests conform --rdma on the stand-in device: the cases with NULL calls, against conforming and faulty servers."""
import json

import rdma_case
import test_conform_server as rdm1
from peers import named
from rdma_case import LONG_TIMEOUT, TRANSPORTS, device
from rdma_server import SEND, SEND_INVALIDATE, UNPLUG, WRITE, Call
from support import harness, wire
from test_conform_server import each, reply

# Reuse the RDM1 faults, except those about RDM1's framing and encodings.
SHARED = [row for row in rdm1.FAULTY if row[0] not in ("split_frame", "bad_frame") and row[1] != "mixed_encodings"]


def null_reply(call, padding=0):
    return wire.message(call.xid, wire.rpc_reply(call.xid, bytes(padding)))


def write_to(segment_of, shift=0):
    def react(call):
        handle, _, offset = segment_of(call)
        call.link.put(WRITE, b"data", handle, offset + shift)
        call.reply()
    return react


def long_reply(rpc_of, claimed=None):
    return lambda call: call.reply(proc=wire.NOMSG, reply=call.push(call.reply_chunk, rpc_of(call), claimed))


# Each row: the case that must fail, a pattern for its "Received" text, and the server's behaviour.
FAULTY = [
    *SHARED,
    ("null_call", "inline_too_large", {"valid": lambda call: call.link.put(SEND, null_reply(call, 8000))}),
    ("null_call", "overflows the receive", {"valid": lambda call: call.link.put(SEND, null_reply(call, 17000))}),
    ("null_call", "device refused", {"valid": lambda call: call.link.put(SEND_INVALIDATE, null_reply(call))}),
    ("write_chunk", "ERR_CHUNK", {"write": Call.refuse}),
    ("write_chunk", "before the start of segment 2", {"write": write_to(lambda call: call.writes[0][1], -1)}),
    ("write_chunk", "no pending call has offered", {"write": write_to(lambda call: call.writes[0][1], 1 << 20)}),
    ("empty_write_chunk", "ERR_CHUNK", {"empty_write": Call.refuse}),
    ("reply_chunk", "ERR_CHUNK", {"reply_chunk": Call.refuse}),
    ("reply_chunk", "claims 24 bytes, of which the server has written 0", {"reply_chunk": rdm1.long_reply}),
    ("reply_chunk", "not an RPC reply with XID", {"reply_chunk": long_reply(lambda call: wire.rpc_reply(7))}),
    ("reply_chunk", "claims 32 bytes for an RPC reply of 24",
     {"reply_chunk": long_reply(lambda call: wire.rpc_reply(call.xid, bytes(8)))}),
    ("read_chunk", "SUCCESS", {"faults": ["pulls_anything"]}),
    # The broken connection that follows must not be mistaken for a refusal.
    ("read_chunk", "no pending call has offered", {"read": write_to(lambda call: call.reads[0][1:])}),
    ("long_call", "ERR_CHUNK", {"long": Call.refuse}),
    ("long_call", "closed", {"long": Call.close}),
    ("long_call", "GARBAGE_ARGS.*inline got SUCCESS", {"long": reply(wire.GARBAGE_ARGS)}),
    ("long_call_segments", "PROG_UNAVAIL", {"faults": ["first_segment_only"]}),
    ("long_call_segments", "ERR_CHUNK", {"long": lambda call: (Call.refuse if len(call.reads) > 8 else Call.serve)(call)}),
    ("reply_chunk_segments", "1 byte past the end of segment 1", {"faults": ["prefers_reply_chunk", "overruns"]}),
    ("reply_chunk_segments", "claims 112 bytes", {"faults": ["prefers_reply_chunk", "reply_claims_all"]}),
    ("reply_chunk_segments", "no pending call has offered", {"faults": ["prefers_reply_chunk", "one_handle"]}),
    ("unused_write_chunks", "RDMA Write to the first 8 bytes of Write chunk 2", {"faults": ["scribbles"]}),
    ("unused_write_chunks", "chunk_mismatch", {"write": lambda call: call.reply(writes=call.writes[:1])}),
    ("unused_write_chunks", "with 1 segment and", {"write": lambda call: call.reply(
        writes=[call.push(call.writes[0], b""), []])}),
    ("unaligned_position", "SUCCESS", {"unaligned": Call.reply}),
    ("unaligned_position", "closed", {"unaligned": Call.close}),
]

CORRECT = [
    {},
    {"announces": b"", "grant": 1, "faults": ["prefers_reply_chunk"], "versions": (4,),
     "read": lambda call: call.link.put(SEND, wire.message(call.xid, wire.words(call.xid, 1, 0, wire.GARBAGE_ARGS))),
     **{kind: each(rdm1.RIGHT[kind], Call.close) for kind in ("version", "proc", "empty", "cut", "msgp")}},
]


class Conform(rdma_case.Case):
    def test_right_servers_pass_and_the_cases_on_files_are_left_out(self):
        on_files = [name for name, line in self.listed().items() if "--export" in line]
        for kind, how in zip(TRANSPORTS * 2, CORRECT + CORRECT[::-1]):
            with self.subTest(kind, how=list(how)):
                cases = self.against(0, self.rdma_server(**how), *LONG_TIMEOUT, on=kind)
                self.assertEqual([case for case in cases.values() if case["result"] == "fail"], [])
                self.assertEqual((list(cases), named(cases, "skip")), (list(self.listed()), on_files))
                self.assertEqual((len(cases), len(on_files)), (32, 9))

    def test_each_fault_fails_the_case_that_is_named_for_it(self):
        for number, (name, received, how) in enumerate(FAULTY):
            # A fault that shows as silence costs one timeout; the others get a long timeout, to suit a slow machine.
            silent = "nothing" in received or "7 of 8" in received
            with self.subTest(name, received=received):
                self.expect_failure(name, received, self.rdma_server(**how), *([] if silent else LONG_TIMEOUT),
                                    on=TRANSPORTS[number % 2])

    def test_every_case_has_a_faulty_server(self):
        self.assertEqual({name for name, line in self.listed().items() if "--export" not in line},
                         {row[0] for row in FAULTY})

    def test_the_chunks_have_the_shapes_that_the_cases_say(self):
        server = self.rdma_server()
        self.against(0, server, *LONG_TIMEOUT, "--only", "long_call_segments,reply_chunk_segments,unused_write_chunks")
        three, sixteen, small, unused = (call for calls in server.seen for call in calls[1:])
        self.assertEqual([entry[2] for entry in three.reads], [13, 13, 14])
        self.assertEqual((len(sixteen.reads), len(small.reply_chunk), list(map(len, unused.writes))), (16, 16, [1, 16]))

    def test_a_server_may_take_only_one_write_chunk(self):
        cases = self.against(0, self.rdma_server(faults=["one_write_chunk"]), *LONG_TIMEOUT, *rdma_case.EXPORT, "--only",
                             "null_call,write_chunk,unused_write_chunks,two_reads")
        self.assertEqual(named(cases, "skip"), ["unused_write_chunks", "two_reads"])
        self.assertIn("RFC 8267 6.4.2", cases["two_reads"]["text"])

    def test_memory_is_revoked_with_the_reply(self):
        def read_the_earlier_call_too(call):
            call.link.read(*call.server.seen[-1][1].reads[0][1:])
            call.serve()

        server = self.rdma_server(long=read_the_earlier_call_too)
        self.expect_failure("long_call_segments", "no pending call has offered", server, *LONG_TIMEOUT)
        self.assertEqual([len(call.reads) for call in server.seen[0]], [0, 3, 16])

    def test_a_failure_of_this_host_is_not_blamed_on_the_server(self):
        for kind in TRANSPORTS:
            server = self.rdma_server(proc=lambda call: call.link.put(UNPLUG))
            cases = self.against(2, server, *LONG_TIMEOUT, "--only", "null_call,bad_proc,msgp", on=kind)
            self.assertEqual([case["result"] for case in cases.values()], ["pass", "skip", "skip"])
            self.assertIn("this host's RDMA device was reset", cases["bad_proc"]["text"])
        child = self.run_to_end(2, "conform", "--rdma", "--connect", 1, "--format", "json", *LONG_TIMEOUT, **device(memlock=1 << 16))
        self.assertIn("ulimit -l", json.loads(child.out)["reason"])

    def test_a_crash_fails_its_case_and_skips_the_rest(self):
        cases = self.against(1, self.rdma_server(done=Call.crash), "--connect-timeout", 2000, "--timeout", 60000,
                             "--only", "null_call,done,long_call_segments")
        self.assertEqual([case["result"] for case in cases.values()], ["pass", "fail", "skip"])
        self.assertIn("answers no new connection", cases["done"]["text"])


if __name__ == "__main__":
    harness.main()
