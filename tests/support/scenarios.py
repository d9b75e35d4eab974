"""For each finding, traffic that raises it and nothing else, and a near miss that raises nothing.

A scenario is a function of a fresh connection and of `fault`, which says whether to cross the line. It returns the
number of the frame that the finding belongs to.
"""
from . import nfs
from .packets import ACK, CLIENT, FIN, RST, SERVER, Tcp
from .wire import (DONE, ERR_CHUNK, ERR_VERS, GARBAGE_ARGS, MSGP, NOMSG, call, error, frame, message, reply, rpc_call,
                   rpc_reply, words)

SCENARIOS = []
# The preferences under which the scenarios run.
THRESHOLD, MAX_FRAME, MAX_LATENCY_US = 1024, 4096, 500000
OPTIONS = ["-o", f"rfc8166.inline_threshold:{THRESHOLD}", "-o", f"rdm1.max_frame:{MAX_FRAME}",
           "-o", f"rfc8166.max_latency_us:{MAX_LATENCY_US}", "-o", "rfc8166.stall_ms:0"]
PROC_UNAVAIL = 3
OFFER = [(1, 100, 0x1000), (2, 100, 0x2000)]


def raises(name, also=()):
    """Registers a scenario. `also` names the findings that both the fault and its near miss raise."""
    def register(scenario):
        SCENARIOS.append((name, scenario, set(also)))
        return scenario
    return register


def greet(tcp, grant=8, **header):
    tcp.send(CLIENT, call(1, **header))
    tcp.send(SERVER, reply(1, credit=grant, **header))


def ask(tcp, request, answer=None, **greeting):
    """One healthy exchange, then this one; returns the frames of the request and of the answer."""
    greet(tcp, **greeting)
    return tcp.send(CLIENT, request), tcp.send(SERVER, answer or reply(2, **greeting))


def refused(tcp, request, **greeting):
    """Like `ask`, but the reply is an error, since a faulty call must not succeed. Returns the request's frame."""
    return ask(tcp, request, reply(2, status=PROC_UNAVAIL, **greeting), **greeting)[0]


def long_call(*reads):
    return frame(message(2, proc=NOMSG, reads=reads))


def returns(tcp, *segments):
    return ask(tcp, call(2, writes=[OFFER]), reply(2, writes=[list(segments)]))[1]


@raises("bad_magic")
def junk_between_frames(tcp, fault):
    return ask(tcp, b"RDM2" * fault + call(2))[0]


@raises("frame_too_long")
def a_length_over_the_limit(tcp, fault):
    greet(tcp)
    return tcp.send(CLIENT, b"RDM1" + words(MAX_FRAME + fault))


@raises("bad_header")
def a_presence_word_of_two(tcp, fault):
    return ask(tcp, frame(words(2, 1, 8, 0, 0, 1 + fault, 0, 0, 0) + rpc_call(2)), reply(2, status=PROC_UNAVAIL, writes=[[]]))[0]


@raises("bad_header")
def a_count_whose_size_wraps(tcp, fault):
    return ask(tcp, frame(words(2, 1, 8, 0, 0, 1, 2**28 * fault, 0, 0) + rpc_call(2)), reply(2, status=PROC_UNAVAIL, writes=[[]]))[0]


@raises("bad_header")
def a_payload_length_past_the_end(tcp, fault):
    return refused(tcp, frame(words(2, 1, 8, 0, 0, 0, 0, 40 + fault) + rpc_call(2)), encoding="compact")


@raises("bad_header")
def a_short_message_that_is_answered(tcp, fault):
    return refused(tcp, frame(words(2, 1)) if fault else call(2))


@raises("trailing_bytes")
def bytes_after_the_payload(tcp, fault):
    return ask(tcp, frame(message(2, rpc_call(2), encoding="compact") + b"tail" * fault), encoding="compact")[0]


@raises("compact_position_zero")
def a_long_call(tcp, fault):
    encoding = "compact" if fault else "xdr"
    return ask(tcp, frame(message(2, proc=NOMSG, reads=[(0, 0x1234, 96, 0)], encoding=encoding)), encoding=encoding)[0]


@raises("compact_empty_write_chunk")
def an_empty_write_chunk(tcp, fault):
    chunks = [OFFER[:not fault], OFFER]
    return ask(tcp, call(2, writes=chunks, encoding="compact"), reply(2, writes=[OFFER[:1], OFFER], encoding="compact"),
               encoding="compact")[0]


@raises("mixed_encodings")
def the_other_encoding(tcp, fault):
    return ask(tcp, call(2, encoding="compact" if fault else "xdr"))[0]


@raises("incomplete_frame")
def closing_inside_a_call(tcp, fault):
    greet(tcp)
    tcp.send(CLIENT, call(2)[:30])
    return fault and tcp.close()


@raises("incomplete_frame")
def resetting_inside_a_reply(tcp, fault):
    ask(tcp, call(2), reply(2)[:30 if fault else None])
    return tcp.segment(SERVER, flags=RST | ACK)


@raises("skipped_bytes")
def a_lost_call(tcp, fault):
    greet(tcp)
    tcp.seq[CLIENT] += len(call(3)) * fault
    tcp.send(CLIENT, call(2))
    return tcp.send(SERVER, reply(2) + reply(3) * fault)


@raises("bad_version")
def version_two(tcp, fault):
    return refused(tcp, call(2, version=1 + fault))


@raises("bad_version", also=["transport_error"])
def err_vers_with_a_version_of_its_own(tcp, fault):
    return ask(tcp, call(2), frame(error(2, ERR_VERS, 2, 2, version=1 + fault)))[1]


@raises("bad_proc")
def proc_five(tcp, fault):
    return refused(tcp, call(2, proc=5 * fault))


@raises("retired_proc")
def a_padded_message(tcp, fault):
    return ask(tcp, call(2, proc=MSGP * fault))[0]


@raises("retired_proc")
def done_after_a_reply(tcp, fault):
    greet(tcp)
    return fault and tcp.send(CLIENT, frame(words(1, 1, 8, DONE)))


@raises("xid_mismatch")
def another_xid_in_the_payload(tcp, fault):
    return ask(tcp, frame(message(2, rpc_call(2 + fault))))[0]


@raises("empty_message")
def nomsg_without_a_chunk(tcp, fault):
    return refused(tcp, long_call(*[(0, 1, 40, 0)][fault:]))


@raises("empty_message")
def msg_without_a_payload(tcp, fault):
    return ask(tcp, call(2), frame(message(2, rpc_reply(2) * (not fault))))[1]


@raises("unaligned_payload")
def one_byte_more(tcp, fault):
    return ask(tcp, call(2, arguments=bytes(1 if fault else 4)))[0]


@raises("inline_too_large")
def over_the_threshold(tcp, fault):
    return ask(tcp, call(2, arguments=bytes(THRESHOLD + 8 - len(call(2)) + 4 * fault)))[0]


@raises("zero_grant")
def granting_nothing(tcp, fault):
    return ask(tcp, call(2, credit=0), reply(2, credit=not fault))[1]


@raises("credit_overrun")
def two_calls_on_a_new_connection(tcp, fault):
    tcp.send(CLIENT, call(1))
    if not fault:
        tcp.send(SERVER, reply(1, credit=2**32 - 1))
    return tcp.send(CLIENT, call(2))


@raises("credit_overrun", also=["credit_starved"])
def a_lowered_grant_that_crosses_calls(tcp, fault):
    greet(tcp, grant=3)
    tcp.send(CLIENT, call(2))
    tcp.send(SERVER, reply(2, credit=1))
    return [tcp.send(CLIENT, call(xid)) for xid in range(3, 5 + fault)][-1]


@raises("credit_overrun", also=["credit_starved", "skipped_bytes"])
def an_overrun_that_a_lost_call_leaves_certain(tcp, fault):
    greet(tcp, grant=2)
    tcp.seq[CLIENT] += len(call(2))
    tcp.send(CLIENT, call(3))
    tcp.send(SERVER, reply(2, credit=2) + reply(3, credit=2))
    return [tcp.send(CLIENT, call(xid)) for xid in range(4, 6 + fault)][-1]


@raises("credit_starved")
def the_last_credit(tcp, fault):
    greet(tcp, grant=2 - fault)
    return tcp.send(CLIENT, call(2))


@raises("duplicate_xid")
def a_pending_xid_again(tcp, fault):
    greet(tcp)
    tcp.send(CLIENT, call(2))
    again = tcp.send(CLIENT if fault else SERVER, call(2))
    tcp.send(SERVER, reply(2) * (1 + fault))
    return again


@raises("resent_call")
def a_call_again_after_reconnecting(tcp, fault):
    tcp.send(CLIENT, call(1))
    return Tcp(tcp.capture, (tcp.ports[0] + 1, tcp.ports[1]), tcp.hosts).send(CLIENT, call(1 if fault else 2))


@raises("unmatched_reply")
def a_reply_to_nothing(tcp, fault):
    return ask(tcp, call(2), reply(2 + fault, credit=not fault))[1]


@raises("unanswered_call")
def closing_with_a_call_pending(tcp, fault):
    tcp.send(CLIENT, call(1))
    first = tcp.segment(CLIENT, flags=FIN | ACK)
    if not fault:
        tcp.send(SERVER, reply(1))
    tcp.segment(SERVER, flags=FIN | ACK)
    return first


@raises("unanswered_call")
def nothing_follows_the_requesters_fin(tcp, fault):
    tcp.send(CLIENT, call(1))
    closed = fault and tcp.segment(CLIENT, flags=FIN | ACK)
    tcp.capture.now += 1
    return closed


@raises("transport_error")
def err_chunk_ends_the_exchange(tcp, fault):
    answer = ask(tcp, call(2, writes=[OFFER]), frame(error(2, ERR_CHUNK)) if fault else reply(2, writes=[[]]))[1]
    tcp.close()
    return answer


@raises("bad_error_code")
def error_code_three(tcp, fault):
    answer = ask(tcp, call(2), fault and frame(error(2, 3)))[1]
    tcp.close()
    return answer


@raises("error_from_requester")
def an_error_for_ones_own_call(tcp, fault):
    return ask(tcp, call(2) + frame(error(2, ERR_CHUNK)) * fault)[0]


@raises("read_list_in_reply")
def a_reply_with_a_read_list(tcp, fault):
    reads = [(24, 1, 8, 0)]
    return ask(tcp, call(2, reads=reads), reply(2, reads=reads * fault))[1]


@raises("unaligned_position")
def position_thirty_eight(tcp, fault):
    return ask(tcp, call(2, reads=[(40 - 2 * fault, 1, 7, 3)]))[0]


@raises("position_out_of_range")
def beyond_the_earlier_chunks(tcp, fault):
    return ask(tcp, call(2, reads=[(36, 1, 3, 0), (36, 2, 2, 0), (48 + 4 * fault, 3, 8, 0)]))[0]


@raises("position_out_of_range")
def beyond_a_long_call(tcp, fault):
    return ask(tcp, long_call((0, 1, 96, 0), (96 + 4 * fault, 2, 8, 0)))[0]


@raises("position_zero_in_msg")
def position_zero_with_a_payload(tcp, fault):
    return ask(tcp, call(2, reads=[(0 if fault else 4, 1, 8, 0)]))[0]


@raises("unaligned_chunk")
def a_long_call_without_its_padding(tcp, fault):
    return ask(tcp, long_call((0, 1, 101, 0), (0, 2, 3 - fault, 0)))[0]


@raises("unaligned_chunk")
def a_long_reply_without_its_padding(tcp, fault):
    return ask(tcp, call(2, reply=OFFER[:1]), frame(message(2, proc=NOMSG, reply=[(1, 92 + fault, 0x1000)])))[1]


@raises("chunk_mismatch")
def another_handle(tcp, fault):
    return returns(tcp, OFFER[0], (2 + fault, 13, 0x2000))


@raises("chunk_mismatch")
def another_offset(tcp, fault):
    return returns(tcp, (1, 0, 0x1000 + fault), (2, 0, 0x2000))


@raises("chunk_mismatch")
def fewer_segments(tcp, fault):
    return returns(tcp, *OFFER[:fault])


@raises("chunk_mismatch")
def a_chunk_left_out(tcp, fault):
    return ask(tcp, call(2, writes=[OFFER] * fault))[1]


@raises("chunk_overflow")
def more_than_was_offered(tcp, fault):
    return returns(tcp, (1, 100 + fault, 0x1000), (2, 0, 0x2000))


@raises("segment_order")
def the_second_segment_before_the_first_is_full(tcp, fault):
    return returns(tcp, (1, 100 - fault, 0x1000), (2, 1, 0x2000))


@raises("slow_reply")
def over_the_latency_limit(tcp, fault):
    tcp.send(CLIENT, frame(message(1, nfs.getattr_call(1))))
    tcp.capture.now += MAX_LATENCY_US / 1e6 - 0.001 + 1e-6 * fault
    return tcp.send(SERVER, frame(message(1, nfs.getattr_reply(1))))


def read_exchange(tcp, length, returned, offered=100, count=100):
    data = bytes(length)
    return ask(tcp, frame(message(2, nfs.read_call(2, count), writes=[[(1, offered, 0)]])),
               frame(message(2, nfs.read_reply(2, data, inline=not returned), writes=[[(1, returned, 0)]])))


def write_call(shift=0, more=0):
    rpc = nfs.write_call(2, bytes(10), inline=False)
    return frame(message(2, rpc, reads=[(len(rpc) + shift, 1, 10 + more, 0)]))


@raises("ineligible_item")
def a_name_in_a_read_chunk(tcp, fault):
    rpc = nfs.lookup_call(2, b"name")
    return refused(tcp, frame(message(2, rpc[:-4], reads=[(len(rpc) - 4, 1, 4, 0)]) if fault else message(2, rpc)))


@raises("misplaced_chunk")
def a_chunk_at_the_length_word(tcp, fault):
    return refused(tcp, write_call(shift=-4 * fault))


@raises("item_length_mismatch")
def more_than_the_padding(tcp, fault):
    return refused(tcp, write_call(more=2 + 4 * fault))


@raises("padding_written")
def a_returned_length_with_the_padding(tcp, fault):
    return read_exchange(tcp, 5, 8 if fault else 5)[1]


@raises("write_chunk_ignored")
def data_inline_beside_its_chunk(tcp, fault):
    return read_exchange(tcp, 5 * fault, 0)[1]


@raises("no_room_for_reply")
def a_count_above_the_write_chunk(tcp, fault):
    return read_exchange(tcp, 5, 5, count=100 + fault)[0]


@raises("reply_chunk_in_msg")
def a_reply_both_inline_and_by_chunk(tcp, fault):
    return ask(tcp, call(2, reply=OFFER[:1]), reply(2, reply=[(1, 24 * fault, 0x1000)]))[1]


@raises("reply_chunk_omitted")
def a_reply_chunk_left_out(tcp, fault):
    return ask(tcp, call(2, reply=OFFER[:1]), reply(2, reply=None if fault else [(1, 0, 0x1000)]))[1]


@raises("fault_accepted", also=["bad_proc"])
def success_to_an_unknown_proc(tcp, fault):
    return ask(tcp, call(2, proc=5), reply(2, status=0 if fault else PROC_UNAVAIL))[1]


@raises("rpc_error")
def garbage_args_from_nfs(tcp, fault):
    return ask(tcp, frame(message(2, rpc_call(2, 2, program=100003 if fault else 100227))), reply(2, status=GARBAGE_ARGS))[1]


@raises("packets_resent")
def a_resend_and_not_a_mirrors_copy(tcp, fault):
    sent = tcp.send(CLIENT, call(1))
    again = tcp.capture.resend(sent) if fault else tcp.capture.add(tcp.capture.packets[sent - 1][1])
    tcp.send(SERVER, reply(1))
    return again
