/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cases that test a server. */
#include "server_cases.h"

#include "export.h"
#include "requester.h"

enum {
    BYTE_GAP_MS = 2,
    /* The inline threshold that every receiver must support (RFC 8166 section 3.3.3). */
    DEFAULT_THRESHOLD = 1024,
};

static struct draft faulty_call(struct trial *t, enum rdm1_rule_id rule)
{
    struct draft d = requester_call(t);

    draft_break_rule(&d, rule);
    return d;
}

static void expect_err_chunk(struct trial *t, enum rdm1_rule_id rule)
{
    struct draft d = faulty_call(t, rule);

    requester_ask(t, NULL, &d, GOT_ERR_CHUNK);
}

/*
 * Sends a message that must get no answer, and then a valid call. The pause between them lets a server that
 * grants one credit release it. An answer after the pause still fails the case.
 */
static void expect_silence(struct trial *t, const char *what, struct draft *d)
{
    trial_send_draft(t, what, d);

    uint32_t frame = t->sent_frame;
    unsigned got = requester_await(t, trial_quiet(t));
    if (got != GOT_SILENCE) {
        trial_require(t, got == GOT_CLOSE);
        return;
    }

    struct draft next = requester_call(t);
    trial_send_draft(t, what, &next);
    t->sent_frame = frame;
    got = requester_await(t, trial_timeout(t));
    if (got == GOT_SILENCE)
        trial_conclude(t, RESULT_FAIL, "no answer, but the valid call after it got %s", t->received);
    else if (got == GOT_CLOSE || ((got & GOT_REPLY) && t->arrival.message.xid == next.header.xid))
        trial_conclude(t, RESULT_PASS, "no answer, and after a valid call: %s", t->received);
    else
        trial_require(t, false);
}

static void null_call(struct trial *t)
{
    struct draft d = requester_call(t);

    requester_ask(t, NULL, &d, GOT_REPLY);
}

static void zero_credit(struct trial *t)
{
    struct draft d = requester_call(t);

    d.header.credit = 0;
    if (requester_ask(t, NULL, &d, GOT_REPLY | GOT_ERR_CHUNK))
        trial_require(t, t->arrival.message.credit > 0);
}

static void full_window(struct trial *t)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    uint32_t first = t->requester->next_xid, count = MIN(t->requester->grant, REQUESTED_CREDITS), replies = 0;
    bool answered[REQUESTED_CREDITS] = {false};

    while (t->requester->next_xid - first < count) {
        struct draft d = requester_call(t);
        g_ptr_array_add(calls, draft_build(&d));
    }
    trial_send(t, NULL, (GByteArray **)calls->pdata, calls->len);
    for (; replies < count && (requester_await(t, trial_timeout(t)) & GOT_REPLY); replies++) {
        uint32_t number = t->arrival.message.xid - first;
        if (number >= count || answered[number])
            break;
        answered[number] = true;
    }
    if (replies == count)
        trial_conclude(t, RESULT_PASS, "a reply to each of %u calls", count);
    else
        trial_conclude(t, RESULT_FAIL, "replies to %u of %u calls, and then: %s", replies, count,
                       t->received);
}

static void split_frame(struct trial *t)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    struct draft d = requester_call(t);
    g_autoptr(GByteArray) call = draft_build(&d);

    draft_append_frame(bytes, call, RULE_COUNT);
    for (guint at = 0; at < bytes->len; at++) {
        trial_pause(t, BYTE_GAP_MS);
        trial_send_bytes(t, NULL, bytes->data + at, 1, at + 1 == bytes->len ? call : NULL);
    }
    requester_expect(t, d.header.xid, GOT_REPLY);
}

static void inline_1024(struct trial *t)
{
    size_t header = rdm1_encode(&(struct rdm1_header){0}, t->run->options.encoding, NULL, 0);
    struct draft d = requester_call_as(t, t->requester->next_xid++, DEFAULT_THRESHOLD - header);

    requester_ask(t, NULL, &d, GOT_REPLY);
}

static void xid_values(struct trial *t)
{
    static const struct {
        uint32_t xid;
        const char *what;
    } calls[] = {
        {0, "a call with XID 0"}, {1, "a call with XID 1"}, {UINT32_MAX, "a call with XID 0xffffffff"}};

    for (size_t i = 0; i < G_N_ELEMENTS(calls) && !trial_is_over(t); i++) {
        struct draft d = requester_call_as(t, calls[i].xid, 0);
        requester_ask(t, calls[i].what, &d, GOT_REPLY);
    }
}

static void bad_version(struct trial *t)
{
    const struct rdm1_message *m = &t->arrival.message;
    struct draft d = requester_call(t);

    d.header.version = UNKNOWN_VERSION;
    if (requester_ask(t, NULL, &d, GOT_ERR_VERS))
        trial_require(t, m->version == UNKNOWN_VERSION && m->error_low <= RPCRDMA_VERSION &&
                             m->error_high >= RPCRDMA_VERSION);
}

static void bad_proc(struct trial *t)
{
    expect_err_chunk(t, RULE_BAD_PROC);
}

static void empty_nomsg(struct trial *t)
{
    expect_err_chunk(t, RULE_EMPTY_MESSAGE);
}

static void cut_list(struct trial *t)
{
    expect_err_chunk(t, RULE_BAD_HEADER);
}

/* A server need not compare the two XIDs, so its RPC reply may echo the XID of the RPC call. */
static void xid_mismatch(struct trial *t)
{
    struct draft d = faulty_call(t, RULE_XID_MISMATCH);

    t->analyser.policy.allowed[RULE_XID_MISMATCH] = true;
    requester_ask(t, NULL, &d, GOT_ERR_CHUNK | GOT_RDMA_MSG);
}

static void msgp(struct trial *t)
{
    expect_err_chunk(t, RULE_RETIRED_PROC);
}

static void send_start(struct trial *t, const char *what, uint32_t size)
{
    struct draft d = requester_call(t);

    d.size = size;
    expect_silence(t, what, &d);
}

static void short_message(struct trial *t)
{
    send_start(t, "the first 12 bytes of a call", 12);
    if (requester_reconnect(t))
        send_start(t, "the first 24 bytes of a call", 24);
}

static void done(struct trial *t)
{
    struct draft d = requester_call(t);

    d.header.proc = RDMA_DONE;
    d.size = MIN_HEADER;
    expect_silence(t, NULL, &d);
}

static void error_to_server(struct trial *t)
{
    struct draft d = requester_call(t);

    draft_make_error(&d, ERR_VERS);
    expect_silence(t, NULL, &d);
}

static void break_stream(struct trial *t, const char *what, enum rdm1_rule_id rule)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    struct draft d = faulty_call(t, rule);

    draft_emit(bytes, &d);
    trial_send_bytes(t, what, bytes->data, bytes->len, NULL);
    requester_abandon(t);
    trial_conclude(t, RESULT_PASS, "the end of the connection");
}

static void bad_frame(struct trial *t)
{
    break_stream(t, "an RDM1 frame that starts with XXXX", RULE_BAD_MAGIC);
    if (requester_reconnect(t))
        break_stream(t, "half an RDM1 frame, then a close", RULE_INCOMPLETE_FRAME);
}

#define SILENCE "no answer to it; after that, a reply to the next call or a close"

static const struct test_case cases[] = {
    {CASE(null_call, "4.2"), "a NULL call", .passes = "an RDMA_MSG reply with its XID, and any RPC status",
     .basic = true},
    {CASE(zero_credit, "3.3.1"), "a call that asks for 0 credits",
     .passes = "an answer that grants at least 1"},
    {CASE(full_window, "3.3.1"), "as many calls as were granted, up to 32, at once",
     .passes = "one reply to each, in any order"},
    {"split_frame", split_frame, "RDM1 framing", "a call, one byte every 2 ms", .passes = "a reply",
     .needs = ENDPOINT_FRAMES},
    {CASE(inline_1024, "3.3.3"), "a call padded to a message of 1024 bytes",
     .passes = "a reply, with any RPC status"},
    {CASE(xid_values, "4.2.1"), "calls with the XIDs 0, 1 and 0xffffffff",
     .passes = "a reply to each, with its XID"},
    {CASE(write_chunk, "4.3.2.2"), "a call that offers a Write chunk of two segments",
     .passes = "a reply that returns both segments with length 0, or ERR_CHUNK",
     .passes_with_chunks = "a reply that returns both segments with length 0"},
    {CASE(empty_write_chunk, "4.3.2.3"), "a call that offers a Write chunk without segments",
     .passes = "a reply that returns a Write chunk without segments, or ERR_CHUNK",
     .passes_with_chunks = "a reply that returns a Write chunk without segments", .xdr_only = true},
    {CASE(reply_chunk, "4.3.3"), "a call that offers a Reply chunk of two segments",
     .passes =
         "a reply that returns both segments, with length 0 in RDMA_MSG or used in RDMA_NOMSG; or ERR_CHUNK",
     .passes_with_chunks =
         "a reply that returns both segments, with length 0 in RDMA_MSG, or holding the reply in RDMA_NOMSG"},
    {CASE(read_chunk, "6.1"), "a call with its credential in a Read chunk", .passes = REFUSAL},
    {CASE(long_call, "4.5.3, 4.5.4"), "RDMA_NOMSG with the call in a Read chunk at position 0",
     .passes = REFUSAL ", since RDM1 moves no chunk data", .passes_with_chunks = AS_INLINE, .xdr_only = true},
    {CASE(bad_version, "4.5, 4.5.1"), "a call with version 7",
     .passes = "RDMA_ERROR with that XID, version 7, ERR_VERS and a range of versions that includes 1, "
               "before any close"},
    {CASE(bad_proc, "4.5.2"), "a call with proc 5", .passes = ERROR},
    {CASE(empty_nomsg, "4.5.2"), "RDMA_NOMSG without a chunk", .passes = ERROR},
    {CASE(cut_list, "4.5.2"), "a call whose Write chunk claims 2^28 segments", .passes = ERROR},
    {CASE(xid_mismatch, "4.2.1, 4.5.2"), "a call whose header and RPC message have different XIDs",
     .passes = "ERR_CHUNK or a reply, with the header's XID in its header"},
    {CASE(msgp, "4.6.1"), "a call as RDMA_MSGP", .passes = ERROR, .should = true},
    {CASE(short_message, "4.5"), "calls truncated to 12 bytes and to 24 bytes", .passes = SILENCE},
    {CASE(done, "4.6.2"), "RDMA_DONE, padded to 28 bytes", .passes = SILENCE},
    {CASE(error_to_server, "4.2.4"), "RDMA_ERROR with ERR_VERS", .passes = SILENCE},
    {"bad_frame", bad_frame, "RDM1 framing",
     "an RDM1 frame that starts with XXXX; half an RDM1 frame, then a close",
     .passes = "anything, if the server then answers a new connection", .needs = ENDPOINT_FRAMES},
    {0},
};

static void end_suite(struct trial *t)
{
    if (t->requester->export_directory)
        requester_clean_up(t, export_remove_all);
    requester_end(t);
}

const struct suite server_suite = {"server",        "--connect",    {cases, chunk_cases, nfs_cases},
                                   requester_begin, requester_test, end_suite};
