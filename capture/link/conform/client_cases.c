/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cases that test a client. The engine counts the client's credits, and raises credit_overrun. */
#include "link/endpoint/deadline.h"
#include "responder.h"

enum {
    MAX_CALLS = 100,
    FULL_GRANT = 32,
    HIGH_GRANT = 4,
};

/* Counts the client's calls without answering them, until the quiet time has passed. */
static enum event watch(struct trial *t, unsigned *count)
{
    g_auto(client_call) call = {0};
    int64_t deadline = trial_quiet(t);
    enum event event = EVENT_MESSAGE;

    while ((event = responder_next(t, deadline, &call)) == EVENT_MESSAGE)
        ++*count;
    if (event == EVENT_CLOSE)
        trial_conclude(t, RESULT_SKIP, "%s", t->received);
    return event;
}

/*
 * Returns true if the client stays silent. Any message fails the case here, because the engine would count
 * the grant in an invalid reply and so miss the credit overrun.
 */
static bool waits(struct trial *t)
{
    t->responder->provocation = PROVOKED;

    enum event event = trial_next(t, trial_quiet(t));
    if (event == EVENT_MESSAGE)
        trial_conclude(t, RESULT_FAIL, "before any valid reply: %s", t->received);
    else if (event == EVENT_CLOSE)
        trial_conclude(t, RESULT_SKIP, "%s", t->received);
    return event == EVENT_SILENCE;
}

/*
 * Sends the valid reply that the client has been waiting for. Only a further call proves that the client was
 * waiting, and had not simply run out of calls.
 */
static void release(struct trial *t, struct call *first)
{
    responder_answer(t, "a valid reply that grants 1, after the client had waited", first, 1);
    t->responder->provocation = VALID_REPLY_SENT;
    if (!responder_need(t, first))
        return;
    t->responder->provocation = UNPROVOKED;
    trial_conclude(t, RESULT_PASS, "nothing until the valid reply, and then a call");
}

enum bad_reply {
    NO_MORE,
    VERSION_7,
    FIRST_16_BYTES,
    PROC_5,
    CUT_LIST,
    ERROR_CODE_9,
    MSGP,
    PADDED_DONE,
    OTHER_XID,
};

static void send_bad_reply(struct trial *t, const struct call *call, enum bad_reply which)
{
    static const struct {
        const char *what;
        enum rdm1_rule_id fault;
        uint32_t size;
    } replies[] = {
        [VERSION_7] = {NULL, RULE_BAD_VERSION, 0},
        [FIRST_16_BYTES] = {NULL, RULE_COUNT, RDM1_FIXED_SIZE},
        [PROC_5] = {"a reply with proc 5", RULE_BAD_PROC, 0},
        [CUT_LIST] = {"a reply whose Write chunk claims 2^28 segments", RULE_BAD_HEADER, 0},
        [ERROR_CODE_9] = {"RDMA_ERROR with code 9, padded to 28 bytes", RULE_BAD_ERROR_CODE, MIN_HEADER},
        [MSGP] = {"a reply as RDMA_MSGP", RULE_RETIRED_PROC, 0},
        [PADDED_DONE] = {"RDMA_DONE with the call's XID, padded to 28 bytes", RULE_COUNT, MIN_HEADER},
        [OTHER_XID] = {NULL, RULE_COUNT, 0},
    };
    struct draft d = draft_reply(call->offer, which == OTHER_XID ? ~call->xid : call->xid, 1);

    draft_break_rule(&d, replies[which].fault);
    d.size = replies[which].size;
    if (which == VERSION_7)
        d.header.version = UNKNOWN_VERSION;
    if (which == ERROR_CODE_9)
        d.header.error_code = 9;
    if (which == PADDED_DONE)
        d.header.proc = RDMA_DONE;
    trial_send_draft(t, replies[which].what, &d);
}

static void expect_waiting(struct trial *t, const enum bad_reply *replies)
{
    g_auto(client_call) first = {0};

    if (!responder_need(t, &first))
        return;
    for (; *replies != NO_MORE; replies++) {
        send_bad_reply(t, &first, *replies);
        if (!waits(t))
            return;
    }
    release(t, &first);
}

static void calls(struct trial *t)
{
    g_auto(client_call) call = {0};
    unsigned count = 0;

    t->analyser.policy.allowed[RULE_CREDIT_OVERRUN] = true;
    if (!responder_need(t, &call)) {
        if (t->endpoint->partial_frame > 0)
            trial_require(t, false);
        return;
    }
    for (int64_t deadline = trial_timeout(t);;) {
        responder_answer(t, NULL, &call, FULL_GRANT);

        int64_t answered_at = clock_now();
        if (++count == MAX_CALLS || responder_next(t, deadline, &call) != EVENT_MESSAGE)
            break;
        /*
         * The quiet time must exceed the client's pauses between calls, or a pause would be mistaken for
         * waiting.
         */
        int64_t pause_ms = (t->received_at - answered_at) / MILLISECOND_NS;
        t->quiet_ms = (int)CLAMP(2 * pause_ms, t->quiet_ms, INT_MAX);
    }
    trial_conclude(t, RESULT_PASS, "%u well-formed call%s", count, rdm1_plural(count));
}

static void first_credit(struct trial *t)
{
    g_auto(client_call) first = {0};

    if (responder_need(t, &first) && waits(t))
        release(t, &first);
}

static void grant(struct trial *t)
{
    g_auto(client_call) call = {0};
    unsigned count = 1;

    if (!responder_need(t, &call))
        return;
    responder_answer(t, NULL, &call, 2);
    if (responder_need(t, &call) && watch(t, &count) == EVENT_SILENCE)
        trial_conclude(t, RESULT_PASS, "%u more call%s", count, rdm1_plural(count));
}

/* Grants 4 credits, and returns the number of calls that the client then sends. The calls stay pending. */
static unsigned fill_window(struct trial *t, struct call pending[HIGH_GRANT + 1])
{
    unsigned count = 1;

    if (!responder_need(t, pending))
        return 0;
    responder_answer(t, "a reply that grants 4", pending, HIGH_GRANT);
    if (!responder_need(t, pending))
        return 0;

    int64_t deadline = trial_quiet(t);
    while (count <= HIGH_GRANT && responder_next(t, deadline, &pending[count]) == EVENT_MESSAGE)
        count++;
    return trial_failed(t) ? 0 : count;
}

static void lowered_grant(struct trial *t)
{
    struct call pending[HIGH_GRANT + 1] = {0};
    unsigned before = fill_window(t, pending), after = 1;

    for (unsigned i = 0; i < before; i++)
        responder_answer(t, NULL, &pending[i], 1);
    if (before > 0 && responder_need(t, pending) && watch(t, &after) == EVENT_SILENCE)
        trial_conclude(t, RESULT_PASS, "%u call%s under the grant of 4, and then %u", before,
                       rdm1_plural(before), after);
    for (size_t i = 0; i < G_N_ELEMENTS(pending); i++)
        call_clear(&pending[i]);
}

static void reply_version(struct trial *t)
{
    expect_waiting(t, (enum bad_reply[]){VERSION_7, NO_MORE});
}

static void reply_short(struct trial *t)
{
    expect_waiting(t, (enum bad_reply[]){FIRST_16_BYTES, NO_MORE});
}

static void reply_undecodable(struct trial *t)
{
    expect_waiting(t, (enum bad_reply[]){PROC_5, CUT_LIST, ERROR_CODE_9, NO_MORE});
}

static void reply_retired(struct trial *t)
{
    expect_waiting(t, (enum bad_reply[]){MSGP, PADDED_DONE, NO_MORE});
}

static void stray_reply(struct trial *t)
{
    expect_waiting(t, (enum bad_reply[]){OTHER_XID, NO_MORE});
}

/*
 * Decides whether a call with the failed call's XID is a retransmission. A client may reuse the XID of any
 * finished call, so check whether it also does that after a valid reply.
 */
static void judge_repeat(struct trial *t, struct call *call, uint32_t error_frame)
{
    uint32_t xid = call->xid, frame = t->received_frame;

    responder_answer(t, NULL, call, 1);
    if (responder_next(t, trial_timeout(t), call) == EVENT_MESSAGE && call->xid == xid) {
        trial_conclude(
            t, RESULT_SKIP,
            "the client also reuses an XID after a reply, so a retransmission cannot be recognised");
        return;
    }
    t->sent_frame = error_frame;
    t->received_frame = frame;
    trial_conclude(t, RESULT_FAIL, "the call with XID 0x%08x again", xid);
}

static void error_final(struct trial *t)
{
    g_auto(client_call) call = {0};
    enum event event = EVENT_MESSAGE;
    unsigned count = 0;

    if (!responder_need(t, &call)) {
        /* An invalid first call breaks a MUST, although this case tests a SHOULD. */
        t->outcome.always_must = trial_failed(t);
        return;
    }

    struct draft d = draft_reply(call.offer, call.xid, 1);
    draft_make_error(&d, ERR_CHUNK);
    trial_send_draft(t, NULL, &d);
    /*
     * ERR_CHUNK fails the call permanently, so the client may exit with an error even after later valid
     * replies.
     */
    t->responder->provocation = PROVOKED;

    uint32_t error_frame = t->sent_frame;
    for (int64_t deadline = trial_quiet(t);
         count < MAX_CALLS && (event = responder_next(t, deadline, &call)) == EVENT_MESSAGE; count++) {
        if (call.xid == d.header.xid) {
            judge_repeat(t, &call, error_frame);
            return;
        }
        responder_answer(t, NULL, &call, 1);
    }
    if (event == EVENT_CLOSE && count == 0)
        trial_conclude(t, RESULT_SKIP, "%s", t->received);
    else
        trial_conclude(t, RESULT_PASS, "%u other call%s", count, rdm1_plural(count));
}

#define WAITS "the client discards it, sends nothing until a valid reply follows, and then calls again"

static const struct test_case cases[] = {
    {CASE(calls, "4.2"), "replies that grant 32, to 100 calls at most",
     .passes = "well-formed calls, and nothing else", .basic = true},
    {CASE(first_credit, "3.3.3"), "the first reply, late",
     .passes = "only one call before that reply: a connection starts with one credit", .basic = true},
    {CASE(grant, "3.3.1"), "a reply that grants 2, then nothing", .passes = "two more calls at most"},
    {CASE(lowered_grant, "3.3.1"), "a reply that grants 4, late replies that grant 1, then nothing",
     .passes = "no new call while as many are pending as the latest reply grants"},
    {CASE(reply_version, "4.5"), "a reply with version 7", .passes = WAITS},
    {CASE(reply_short, "4.5"), "a reply truncated to 16 bytes", .passes = WAITS},
    {CASE(reply_undecodable, "4.2.4, 4.5"),
     "a reply with proc 5, one with a truncated Write list, and error code 9", .passes = WAITS},
    {CASE(reply_retired, "4.6"), "a reply as RDMA_MSGP, and RDMA_DONE padded to 28 bytes", .passes = WAITS},
    {CASE(stray_reply, "3.3.3"), "a reply with an XID that no call has", .passes = WAITS},
    {CASE(error_final, "4.5"), "ERR_CHUNK for the first call",
     .passes = "that call is not sent again: the error is permanent", .should = true},
    {0},
};

const struct suite client_suite = {"client",        "--listen",     {cases},
                                   responder_begin, responder_test, responder_end};
