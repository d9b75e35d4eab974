/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

/* Returns the frame of the answer. */
static uint32_t answered(enum rdm1_transport transport, struct bytes question, struct bytes answer)
{
    struct peers *p = granted(transport);

    send_message(p, CLIENT, question);

    uint32_t frame = send_message(p, SERVER, answer);
    exchange(p, 2);
    return frame;
}

#define ANSWER(name, question, answer, want)                                                                 \
    CASE_ON(EVERY_TRANSPORT, name)                                                                           \
    {                                                                                                        \
        answered(transport, question, answer);                                                               \
        assert_string_equal(blame_anywhere(), want);                                                         \
    }
#define ACCEPTED(fault) fault ":client, fault_accepted:server"

CASE_ON(EVERY_TRANSPORT, garbage_args_gives_the_status_and_the_procedure)
{
    uint32_t frame = answered(transport, CALL(1), REPLY(1, .rpc = rpc_failure(4)));

    assert_only(RULE_RPC_ERROR, frame, SERVER);
    assert_says(RULE_RPC_ERROR, "GARBAGE_ARGS to the NFSv3 GETATTR");
    assert_false(finding(RULE_RPC_ERROR)->provoked_by_peer);
}

ANSWER(system_err, CALL(1), REPLY(1, .rpc = rpc_failure(5)), "rpc_error:server")
ANSWER(rpc_mismatch, CALL(1), REPLY(1, .rpc = WORDS(0, 1, 1, 0, 2, 2)), "rpc_error:server")
ANSWER(a_probe_for_a_version_is_no_error, CALL(1), REPLY(1, .rpc = JOIN(rpc_failure(2), WORDS(4, 4))), "")
ANSWER(a_refused_credential_is_no_error, CALL(1), REPLY(1, .rpc = WORDS(0, 1, 1, 1, 5)), "")
ANSWER(an_nfs_error_is_no_rpc_error, CALL(1), REPLY(1, .rpc = rpc_reply(WORDS(70))), "")
ANSWER(garbage_args_to_another_program_is_no_error, CALL(1, .rpc = rpc_call(NFSACL, 3, 2, NO_BYTES)),
       REPLY(1, .rpc = rpc_failure(4)), "")

ANSWER(err_chunk_ends_the_exchange, CALL(1), err_chunk(1), "transport_error:server")
ANSWER(err_vers_repeats_the_refused_version, CALL(1, .version = 2), err_vers(1, 2),
       "bad_version:client, transport_error:server")
ANSWER(another_error_code, CALL(1), WORDS(1, 1, GRANT, RDMA_ERROR, 3), "bad_error_code:server")

ANSWER(success_to_another_version, CALL(1, .version = 2), REPLY(1), ACCEPTED("bad_version"))
ANSWER(success_to_an_unknown_proc, CALL(1, .proc = 5), REPLY(1), ACCEPTED("bad_proc"))
ANSWER(success_to_a_bad_header, CALL(1, .writes = WORDS(2)), REPLY(1), ACCEPTED("bad_header"))
ANSWER(success_to_an_empty_message, CALL(1, .rpc = NO_BYTES), REPLY(1), ACCEPTED("empty_message"))
ANSWER(success_to_an_ineligible_item,
       CALL(1, .reads = read_entry(56, 7, 6), .rpc = nfs3(NFS3_LOOKUP, WORDS(6))), REPLY(1),
       ACCEPTED("ineligible_item"))
ANSWER(a_responder_may_ignore_the_rpc_xid, patched(CALL(1), 28, WORDS(9)), REPLY(1), "xid_mismatch:client")
ANSWER(a_responder_may_carry_out_msgp, CALL(1, .proc = RDMA_MSGP), REPLY(1), "retired_proc:client")
ANSWER(a_responder_may_carry_out_a_misplaced_chunk, CALL(1, .reads = read_entry(68, 7, 5), .rpc = write3(5)),
       REPLY(1), "misplaced_chunk:client")
ANSWER(only_success_accepts_a_fault, CALL(1, .proc = 5), REPLY(1, .rpc = rpc_failure(4)), "bad_proc:client")

CASE_ON(EVERY_TRANSPORT, garbage_args_to_a_call_that_the_capture_lost_is_no_finding)
{
    struct peers *p = granted(transport);

    UNSEEN(call(p, 1));
    reply(p, 1, .rpc = rpc_failure(4));
    exchange(p, 2);
    assert_quiet();
}

CASE_ON(NATIVE, the_status_may_come_in_the_reply_chunk)
{
    struct peers *p = granted(transport);

    call(p, 1, .reply = chunk(7, 100));
    rdma_write(p, 7, 0, with_xid(1, rpc_failure(5)));

    uint32_t frame = reply(p, 1, .proc = RDMA_NOMSG, .reply = chunk(7, 24));
    assert_only(RULE_RPC_ERROR, frame, SERVER);
}

CASE(garbage_args_to_a_call_that_was_cut_ahead_of_its_program_is_a_limit)
{
    struct peers *p = granted(RDM1_TCP);

    CUT_AT(TCP_PAYLOAD_AT + 8 + 28 + 12, call(p, 1));
    reply(p, 1, .rpc = rpc_failure(4));
    assert_quiet();
    assert_true(is_off(RULE_RPC_ERROR, RDM1_CUT_PACKETS));
}

CASE_ON(EVERY_TRANSPORT, garbage_args_to_a_faulty_call_is_provoked)
{
    answered(transport, CALL(1, .reads = read_entry(68, 7, 5), .rpc = write3(5)),
             REPLY(1, .rpc = rpc_failure(4)));
    assert_true(finding(RULE_RPC_ERROR)->provoked_by_peer);
}

CASE_ON(EVERY_TRANSPORT, garbage_args_to_a_null_call_with_arguments_is_provoked)
{
    answered(transport, CALL(1, .rpc = rpc_call(NFS, 3, 0, zeros(8))), REPLY(1, .rpc = rpc_failure(4)));
    assert_true(finding(RULE_RPC_ERROR)->provoked_by_peer);
}

CASE_ON(EVERY_TRANSPORT, under_krb5i_the_operation_is_named_and_its_error_counted)
{
    struct bytes arguments = after(COMPOUND(op_putfh(), op_read(4)), CALL_HEADER_SIZE);
    struct bytes results = JOIN(WORDS(RDM1_NFSERR_STALE, 0, 1), WORDS(OP_PUTFH, RDM1_NFSERR_STALE));

    answered(
        transport,
        CALL(1, .rpc = with_gss(2, rpc_call(NFS, 4, 1, JOIN(opaque(JOIN(WORDS(77), arguments)), WORDS(0))))),
        REPLY(1, .rpc = rpc_reply(JOIN(opaque(JOIN(WORDS(77), results)), WORDS(0)))));
    assert_healthy();
    assert_contains(json_of(report()), "\"procedure\":\"NFSv4 READ\"");
    assert_contains(json_of(report()), "\"NFS4ERR_STALE\":1");
}
