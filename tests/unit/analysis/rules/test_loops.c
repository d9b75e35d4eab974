/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static uint32_t next_xid;

static uint32_t ask(struct peers *p, struct bytes question, struct bytes answer)
{
    uint32_t xid = ++next_xid, frame = call(p, xid, .rpc = question);

    reply(p, xid, .rpc = answer);
    return frame;
}

static struct bytes failed_at(uint32_t operation, uint32_t status)
{
    return rpc_reply(WORDS(status, 0, 1, operation, status));
}

static struct bytes lookup(const char *name)
{
    return COMPOUND(op_putfh(),
                    JOIN(WORDS(OP_LOOKUP), opaque(bytes_of((const uint8_t *)name, (uint32_t)strlen(name)))));
}

static struct bytes found(void)
{
    return COMPOUND_REPLY(WORDS(OP_PUTFH, 0), WORDS(OP_LOOKUP, 0));
}

/* Returns the frame of the first call. */
static uint32_t repeat(struct peers *p, uint32_t count, int64_t ms, struct bytes question,
                       struct bytes answer)
{
    uint32_t frame = ask(p, question, answer);

    for (uint32_t n = 1; n < count; n++) {
        pause_ms(ms);
        ask(p, question, answer);
    }
    return frame;
}

CASE_ON(EVERY_TRANSPORT, grace_lasts_up_to_the_success_and_lies_on_the_first_call)
{
    struct peers *p = granted(transport);
    uint32_t frame = repeat(p, 3, 4000, lookup("a"), failed_at(OP_LOOKUP, RDM1_NFS4ERR_GRACE));

    assert_quiet();
    pause_ms(4000);
    ask(p, lookup("a"), found());
    assert_only(RULE_RETRY_LOOP, frame, SERVER);
    assert_says(RULE_RETRY_LOOP,
                "NFSv4 LOOKUP was refused with NFS4ERR_GRACE 3 times in 12.0 s, and then succeeded");
    assert_contains(diagnosis_line(RDM1_LINE_CAUSE), "grace period");
    options.analysis.stall_ms = 13000;
    assert_quiet();
}

CASE_ON(RELIABLE, a_loop_goes_on_across_a_reconnection_and_beside_other_work)
{
    struct bytes jukebox = rpc_reply(WORDS(RDM1_NFS3ERR_JUKEBOX, 0));

    for (int n = 0; n < 3; n++) {
        struct peers *p = granted(transport);
        ask(p, read3(100), jukebox);
        exchange(p, ++next_xid);
        disconnect(p, CLIENT);
        pause_ms(5000);
    }
    assert_says(RULE_RETRY_LOOP, "NFS3ERR_JUKEBOX 3 times in 10.0 s, and the loop was still going on");
}

CASE(requests_that_loop_together_are_one_finding)
{
    struct peers *p = granted(RDM1_ROCE);

    for (int n = 0; n < 12; n++) {
        for (int file = 0; file < 100; file++)
            ask(p, lookup(scratch_printf("%d", file)), failed_at(OP_LOOKUP, RDM1_NFS4ERR_GRACE));
        pause_ms(1000);
    }
    assert_count(RULE_RETRY_LOOP, 1);
    assert_says(RULE_RETRY_LOOP, "other requests looped in the same way");
}

CASE(errors_alone_are_no_loop)
{
    struct peers *p = granted(RDM1_ROCE);

    repeat(p, 60, 1000, lookup("awaited"), failed_at(OP_LOOKUP, RDM1_NFSERR_NOENT));
    for (int n = 0; n < 30; n++) {
        ask(p, lookup("busy"), failed_at(OP_LOOKUP, RDM1_NFS4ERR_DELAY));
        ask(p, lookup("busy"), found());
        ask(p, lookup(scratch_printf("%d", n)), failed_at(OP_LOOKUP, RDM1_NFS4ERR_DELAY));
        pause_ms(1000);
    }
    assert_quiet();
}

/* Sends the refused calls of one session recovery, and then a call that succeeds. */
static void lose_session(struct peers *p, uint32_t status)
{
    repeat(p, 8, 1, COMPOUND(op_sequence(), op_putfh()), failed_at(OP_SEQUENCE, status));
    ask(p, lookup("a"), found());
}

CASE(a_recovery_now_and_then_is_no_loop)
{
    struct peers *p = granted(RDM1_ROCE);

    for (int n = 0; n < 10; n++) {
        lose_session(p, n % 2 ? RDM1_NFS4ERR_BADSESSION : RDM1_NFS4ERR_SEQ_MISORDERED);
        pause_ms(12000);
    }
    assert_quiet();
}

static void give_owner(struct peers *p)
{
    ask(p,
        COMPOUND(JOIN(WORDS(RDM1_OP_EXCHANGE_ID, 0, p->end[CLIENT].host), opaque(TEXT("one owner")),
                      WORDS(0, 0, 0))),
        failed_at(RDM1_OP_EXCHANGE_ID, RDM1_NFSERR_NOENT));
}

CASE(a_session_that_is_lost_again_and_again_names_a_host_with_the_same_owner)
{
    struct peers *p = granted(RDM1_ROCE), *rival = peers_new(RDM1_ROCE);

    give_owner(p);
    for (int n = 0; n < 7; n++) {
        lose_session(p, RDM1_NFS4ERR_BADSESSION);
        pause_ms(2000);
    }
    assert_says(RULE_RETRY_LOOP, "NFSv4 SEQUENCE was refused with NFS4ERR_BADSESSION");
    assert_lacks(finding(RULE_RETRY_LOOP)->text, "same client owner");
    rival->end[CLIENT].host = 9;
    give_owner(set_up(rival));
    lose_session(p, RDM1_NFS4ERR_BADSESSION);
    assert_says(RULE_RETRY_LOOP, "192.0.2.9 gives the server the same client owner");
}

static void recall(struct peers *holder, struct bytes answer)
{
    uint32_t xid = ++next_xid;

    send_message(holder, SERVER,
                 CALL(xid, .rpc = rpc_call(CALLBACK, 1, 1,
                                           JOIN(WORDS(0, 0, 0, 1, RDM1_OP_CB_RECALL, 1), TEXT("a delegation"),
                                                WORDS(0, 0)))));
    send_message(holder, CLIENT, REPLY(xid, .rpc = answer));
}

CASE(delay_says_whether_a_recall_is_outstanding_or_was_refused)
{
    struct peers *p = granted(RDM1_ROCE);
    struct bytes delay = failed_at(OP_LOOKUP, RDM1_NFS4ERR_DELAY);

    recall(p, COMPOUND_REPLY(WORDS(RDM1_OP_CB_RECALL, 0)));
    repeat(p, 12, 1000, lookup("a"), delay);
    assert_says(RULE_RETRY_LOOP, "is outstanding");
    recall(p, WORDS(0, 1, 1, 1, 1));
    ask(p, lookup("a"), delay);
    assert_says(RULE_RETRY_LOOP, "was refused");
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "holds the delegation");
}

CASE(a_recall_that_was_answered_by_delegreturn_explains_nothing)
{
    struct peers *p = granted(RDM1_ROCE);

    recall(p, COMPOUND_REPLY(WORDS(RDM1_OP_CB_RECALL, 0)));
    ask(p, COMPOUND(op_putfh(), JOIN(WORDS(RDM1_OP_DELEGRETURN, 1), TEXT("a delegation"))),
        COMPOUND_REPLY(WORDS(OP_PUTFH, 0), WORDS(RDM1_OP_DELEGRETURN, 0)));
    repeat(p, 12, 1000, lookup("a"), failed_at(OP_LOOKUP, RDM1_NFS4ERR_DELAY));
    assert_lacks(finding(RULE_RETRY_LOOP)->text, "recall");
}

CASE(one_stale_handle_loops_whatever_is_asked_of_it)
{
    struct peers *p = granted(RDM1_ROCE);

    for (int n = 0; n < 6; n++) {
        ask(p, n % 2 ? getattr3() : read3(1), rpc_reply(WORDS(RDM1_NFSERR_STALE, 0)));
        pause_ms(2500);
    }
    assert_says(RULE_RETRY_LOOP, "NFS3ERR_STALE 6 times");
}

CASE(a_stateid_that_is_refused_or_tested_in_vain_is_the_clients)
{
    struct peers *p = granted(RDM1_ROCE);
    uint32_t frame =
        repeat(p, 12, 1000, COMPOUND(JOIN(WORDS(RDM1_OP_TEST_STATEID, 1, 1), TEXT("some stateid"))),
               COMPOUND_REPLY(WORDS(RDM1_OP_TEST_STATEID, 0, 1, RDM1_NFS4ERR_STALE_STATEID)));

    assert_only(RULE_RETRY_LOOP, frame, CLIENT);
    assert_says(RULE_RETRY_LOOP,
                "TEST_STATEID answered for the same stateid with NFS4ERR_STALE_STATEID 12 times");
    start_afresh();
    frame = repeat(granted(RDM1_ROCE), 12, 1000, COMPOUND(op_putfh(), op_read(4)),
                   failed_at(OP_READ, RDM1_NFS4ERR_BAD_STATEID));
    assert_only(RULE_RETRY_LOOP, frame, CLIENT);
}

static void write_and_commit(uint32_t offset_step, uint32_t commit_verifier)
{
    struct peers *p = granted(RDM1_ROCE);

    for (uint32_t n = 0; n < 12; n++) {
        ask(p, nfs3(NFS3_WRITE, WORDS(0, n * offset_step, 4, RDM1_NFS_UNSTABLE, 4, 0)),
            rpc_reply(WORDS(0, 0, 0, 4, RDM1_NFS_UNSTABLE, 0, 7)));
        ask(p, nfs3(RDM1_NFS3_COMMIT, WORDS(0, 0, 0)), rpc_reply(WORDS(0, 0, 0, 0, commit_verifier)));
        pause_ms(1000);
    }
}

CASE(the_same_bytes_written_again_for_another_verifier)
{
    write_and_commit(0, 7);
    assert_quiet();
    write_and_commit(4, 8);
    assert_quiet();
    start_afresh();
    write_and_commit(0, 8);
    assert_says(RULE_RETRY_LOOP, "a different write verifier from WRITE's for the same 4 bytes 12 times");
}

CASE(the_idle_time_of_a_loop_is_not_the_clients)
{
    repeat(granted(RDM1_ROCE), 30, 1000, lookup("a"), failed_at(OP_LOOKUP, RDM1_NFS4ERR_GRACE));
    assert_contains(json_of(report()), "\"bottleneck\":null");
}

CASE(an_error_stands_under_the_operation_that_failed)
{
    ask(granted(RDM1_ROCE), COMPOUND(op_sequence(), op_putfh(), op_read(4)),
        failed_at(OP_SEQUENCE, RDM1_NFS4ERR_BADSESSION));

    const GPtrArray *procedures = report()->procedures.sorted;
    for (guint i = 0; i < procedures->len; i++) {
        const struct rdm1_procedure_totals *totals = procedures->pdata[i];
        assert_int_equal(totals->errors->len, totals->procedure.operation == OP_SEQUENCE);
        assert_int_equal(totals->times.count, totals->procedure.operation != OP_SEQUENCE);
    }
    assert_int_equal(procedures->len, 3);
}
