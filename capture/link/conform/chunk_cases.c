/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cases that send a server NULL calls with chunks. */
#include "core/codec/xdr.h"
#include "link/rpc/null.h"
#include "server_cases.h"
#include "transaction.h"

enum {
    CHUNK_SIZE = 8192,
    /* Sixteen segments of this size hold any reply to NULL, and the reply spans at least four of them. */
    SMALL_SEGMENT = 7,
    /* An opaque_auth begins with its flavor and its length. */
    AUTH_HEADER_SIZE = 2 * XDR_WORD,
    /* The body of an AUTH_SYS credential for root, without a host name or groups: five words of 0. */
    AUTH_SYS_SIZE = 5 * XDR_WORD,
    UNALIGNED_POSITION = RPC_NULL_CALL_SIZE - 2,
};

static const uint8_t zeros[AUTH_HEADER_SIZE + AUTH_SYS_SIZE];

static GByteArray *null_call(const struct trial *t)
{
    return requester_call_as(t, 0, 0).rpc;
}

/* RDM1 moves no chunk data, so an RDM1 server may answer ERR_CHUNK to any call that offers a chunk. */
static unsigned permitted_refusal(const struct trial *t)
{
    return endpoint_can(t->endpoint, ENDPOINT_MOVES_CHUNKS) ? 0 : GOT_ERR_CHUNK;
}

static bool is_unused(const struct chunk *chunk)
{
    return chunk->returned_count == chunk->exposed && chunk->returned->len == 0;
}

static void offer_write_chunk(struct trial *t, uint32_t segments)
{
    g_auto(transaction)
        x = {null_call(t), .write_count = 1, .writes = {{.size = CHUNK_SIZE, .count = segments}}};

    if (transaction_run(t, NULL, &x, GOT_REPLY | permitted_refusal(t)) & GOT_REPLY)
        trial_require(t, is_unused(&x.writes[0]));
}

void write_chunk(struct trial *t)
{
    offer_write_chunk(t, 2);
}

void empty_write_chunk(struct trial *t)
{
    offer_write_chunk(t, 0);
}

/*
 * NULL has no results, so its reply ends with the status, or with the version range or auth_stat after the
 * status.
 */
static void check_length_of_null_reply(struct trial *t, struct rdm1_span reply)
{
    struct rdm1_rpc_reply rpc = rdm1_rpc_read_reply(reply);
    uint32_t size = rpc.details + rpc.details_size;

    if (size != reply.length)
        trial_conclude(t, RESULT_FAIL, "a Reply chunk that claims %u bytes for an RPC reply of %u",
                       reply.length, size);
}

static void offer_reply_chunk(struct trial *t, uint32_t size, uint32_t segments)
{
    g_auto(transaction) x = {null_call(t), .reply_chunk = {.size = size, .count = segments}};
    unsigned got = transaction_run(t, NULL, &x, GOT_ANY_REPLY | permitted_refusal(t));

    if (got & GOT_REPLY)
        trial_require(t, is_unused(&x.reply_chunk));
    else if ((got & GOT_LONG_REPLY) && endpoint_can(t->endpoint, ENDPOINT_MOVES_CHUNKS))
        check_length_of_null_reply(t, x.reply);
}

void reply_chunk(struct trial *t)
{
    offer_reply_chunk(t, CHUNK_SIZE, 2);
}

/*
 * A credential is not DDP-eligible, so the server must refuse this call. The call is built so that a lax
 * server sees a valid call and accepts it. Over RDMA such a server pulls the credential's body. On RDM1 it
 * can only ignore the chunk, so the inline part has a complete credential too.
 */
void read_chunk(struct trial *t)
{
    g_auto(transaction) x = {null_call(t), .item = {.size = sizeof zeros, .count = 1, .data = zeros},
                             .position = RPC_AT_CREDENTIAL};

    if (endpoint_can(t->endpoint, ENDPOINT_MOVES_CHUNKS)) {
        xdr_store32(x.call->data + RPC_AT_CREDENTIAL, RDM1_AUTH_SYS);
        xdr_store32(x.call->data + RPC_AT_CREDENTIAL + XDR_WORD, AUTH_SYS_SIZE);
        x.item.size = AUTH_SYS_SIZE;
        x.position += AUTH_HEADER_SIZE;
    }
    transaction_run(t, NULL, &x, GOT_REFUSAL);
}

/* A server that reassembles the segments wrongly may still reply, but with a different RPC status. */
static void expect_long_call_served(struct trial *t, const char *what, uint32_t segments)
{
    g_auto(transaction) x = {null_call(t), .long_call.count = segments};
    enum rdm1_rpc_status inline_status = t->requester->first_call_status;

    if (transaction_run(t, what, &x, GOT_REPLY) && arrival_status(&t->arrival) != inline_status)
        trial_conclude(t, RESULT_FAIL, "%s, where the same call inline got %s", t->received,
                       rdm1_rpc_status_name(inline_status));
}

void long_call(struct trial *t)
{
    if (endpoint_can(t->endpoint, ENDPOINT_MOVES_CHUNKS)) {
        expect_long_call_served(t, NULL, 1);
        return;
    }

    g_auto(transaction) x = {null_call(t), .long_call.count = 1};
    transaction_run(t, NULL, &x, GOT_REFUSAL);
}

static void long_call_segments(struct trial *t)
{
    expect_long_call_served(t, "a long NULL call in segments of 13, 13 and 14 bytes", 3);
    expect_long_call_served(t, "a long NULL call in 16 segments", CHUNK_MAX_SEGMENTS);
}

static void reply_chunk_segments(struct trial *t)
{
    offer_reply_chunk(t, CHUNK_MAX_SEGMENTS * SMALL_SEGMENT, CHUNK_MAX_SEGMENTS);
}

static void unused_write_chunks(struct trial *t)
{
    g_auto(transaction)
        x = {null_call(t), .write_count = 2,
             .writes = {{.size = CHUNK_SIZE, .count = 1}, {.size = CHUNK_SIZE, .count = CHUNK_MAX_SEGMENTS}}};
    unsigned got = transaction_run(t, NULL, &x, GOT_REPLY | GOT_ERR_CHUNK | GOT_GARBAGE_ARGS);

    if (!got || transaction_skip_if_too_complex(t, got))
        return;
    for (uint32_t i = 0; i < x.write_count; i++)
        if (trial_require(t, is_unused(&x.writes[i])) && chunk_extent(&x.writes[i]) > 0)
            trial_conclude(
                t, RESULT_FAIL,
                "an RDMA Write to the first %u bytes of Write chunk %u, although NULL has no result",
                chunk_extent(&x.writes[i]), i + 1);
}

static void unaligned_position(struct trial *t)
{
    g_auto(transaction) x = {null_call(t), .item = {.size = XDR_WORD, .count = 1, .data = zeros},
                             .position = UNALIGNED_POSITION};

    transaction_run(t, NULL, &x, GOT_ERR_CHUNK);
}

const struct test_case chunk_cases[] = {
    {CASE(long_call_segments, "3.5.3"), "a long NULL call in 3 segments of odd sizes, and one in 16",
     .passes = AS_INLINE, .needs = ENDPOINT_MOVES_CHUNKS},
    {CASE(reply_chunk_segments, "4.3.3"), "a call that offers a Reply chunk of 16 segments of 7 bytes",
     .passes = "a reply that returns the chunk unused, or filled in order with the lengths that were written",
     .needs = ENDPOINT_MOVES_CHUNKS},
    {CASE(unused_write_chunks, "4.3.2.2"), "a call that offers two Write chunks, of 1 and 16 segments",
     .passes = "a reply that returns every segment with length 0, and untouched",
     .needs = ENDPOINT_MOVES_CHUNKS},
    {CASE(unaligned_position, "3.4.5"), "a call with a Read chunk at position 38", .passes = ERROR,
     .needs = ENDPOINT_MOVES_CHUNKS},
    {0},
};
