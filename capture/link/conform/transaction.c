/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "transaction.h"

#include "core/codec/xdr.h"

enum {
    CHUNKS = 5
};

struct named_chunk {
    struct chunk *chunk;
    const char *name;
};

static struct named_chunk chunk_at(struct transaction *x, int index)
{
    const struct named_chunk all[CHUNKS] = {{&x->long_call, "the position-zero Read chunk"},
                                            {&x->item, "the Read chunk"},
                                            {&x->writes[0], "Write chunk 1"},
                                            {&x->writes[1], "Write chunk 2"},
                                            {&x->reply_chunk, "the Reply chunk"}};

    return all[index];
}

static void clear_chunks(struct transaction *x)
{
    for (int i = 0; i < CHUNKS; i++)
        chunk_clear(chunk_at(x, i).chunk);
    x->reply = (struct rdm1_span){0};
}

void transaction_clear(struct transaction *x)
{
    clear_chunks(x);
    g_clear_pointer(&x->call, g_byte_array_unref);
}

static bool expose(struct trial *t, struct transaction *x)
{
    enum link_result result = LINK_OK;

    x->long_call.data = x->call->data;
    x->long_call.size = x->call->len;
    for (int i = 0; i < CHUNKS && result == LINK_OK; i++)
        result = chunk_expose(chunk_at(x, i).chunk, t->endpoint);
    if (result != LINK_OK) {
        g_autofree char *cause = endpoint_cause(t->endpoint, result);
        trial_abort(t, "%s", cause);
    }
    return result == LINK_OK;
}

static void send_call(struct trial *t, const char *what, const struct transaction *x, struct draft *d)
{
    struct rdm1_read_entry reads[2 * CHUNK_MAX_SEGMENTS];
    const struct rdm1_write_chunk writes[] = {{x->writes[0].segments, x->writes[0].exposed},
                                              {x->writes[1].segments, x->writes[1].exposed}};
    const struct rdm1_write_chunk reply = {x->reply_chunk.segments, x->reply_chunk.exposed};
    struct rdm1_header header = d->header;

    for (uint32_t i = 0; i < x->long_call.exposed; i++)
        reads[header.read_count++] = (struct rdm1_read_entry){0, x->long_call.segments[i]};
    for (uint32_t i = 0; i < x->item.exposed; i++)
        reads[header.read_count++] = (struct rdm1_read_entry){x->position, x->item.segments[i]};
    header.proc = x->long_call.exposed > 0 ? RDMA_NOMSG : RDMA_MSG;
    header.payload_length = header.proc == RDMA_MSG ? x->call->len : 0;
    header.reads = reads;
    header.writes = writes;
    header.write_count = x->write_count;
    header.reply = reply.count > 0 ? &reply : NULL;

    g_autoptr(GByteArray) message = rpcrdma_build(&header, d->encoding, x->call->data);
    trial_send(t, what, &message, 1);
}

static void check_guards(struct trial *t, struct transaction *x)
{
    for (int i = 0; i < CHUNKS; i++) {
        struct named_chunk each = chunk_at(x, i);
        g_autofree char *overrun = chunk_describe_overrun(each.chunk);

        if (overrun)
            trial_conclude(t, RESULT_FAIL, "an RDMA Write to %s %s", each.name, overrun);
    }
}

/*
 * Collects the data of the reply's chunks. The engine has already compared their handles and offsets with the
 * call's.
 */
static bool gather(struct transaction *x, const struct rdm1_message *m)
{
    struct rdm1_chunk write = {0}, reply = {0};
    bool as_offered = m->writes.chunks == x->write_count;

    for (uint32_t i = 0; as_offered && rdm1_next_chunk(m, &m->writes, &write); i++)
        as_offered = chunk_gather(&x->writes[i], &write);
    rdm1_next_chunk(m, &m->reply, &reply);
    return as_offered && chunk_gather(&x->reply_chunk, &reply);
}

/* Returns the reactions that the RPC message in the Reply chunk adds to GOT_LONG_REPLY. */
static unsigned take_long_reply(struct trial *t, struct transaction *x, uint32_t xid)
{
    const GByteArray *bytes = x->reply_chunk.returned;
    /*
     * The last word of a reply is a status, a boolean or a length. Some of its bytes may equal CHUNK_FILL,
     * but not all four, so rounding up gives the true end.
     */
    uint32_t written = (uint32_t)xdr_round_up(chunk_extent(&x->reply_chunk));

    x->reply = (struct rdm1_span){bytes->data, bytes->len, bytes->len};

    struct rdm1_rpc_reply rpc = rdm1_rpc_read_reply(x->reply);
    if (written < bytes->len)
        trial_conclude(t, RESULT_FAIL,
                       "a Reply chunk that claims %u bytes, of which the server has written %u", bytes->len,
                       written);
    else if (rpc.status == RDM1_RPC_NO_STATUS || rpc.xid != xid)
        trial_conclude(t, RESULT_FAIL, "a Reply chunk whose %u bytes are not an RPC reply with XID 0x%08x",
                       bytes->len, xid);
    return rpc.status == RDM1_RPC_GARBAGE_ARGS ? GOT_GARBAGE_ARGS : 0;
}

static unsigned take_reply(struct trial *t, struct transaction *x, unsigned got, uint32_t xid)
{
    const struct rdm1_message *m = &t->arrival.message;

    if (!(got & GOT_ANY_REPLY) || m->xid != xid)
        return got;
    x->reply = rdm1_payload(m);
    if (!gather(x, m))
        trial_conclude(t, RESULT_FAIL, "chunks other than those that the call offered: %s", t->received);
    else if (got == GOT_LONG_REPLY && endpoint_can(t->endpoint, ENDPOINT_MOVES_CHUNKS))
        got |= take_long_reply(t, x, xid);
    return got;
}

unsigned transaction_run(struct trial *t, const char *what, struct transaction *x, unsigned passing)
{
    struct draft d = requester_call(t);
    uint32_t xid = d.header.xid;
    unsigned got = 0;

    g_byte_array_unref(d.rpc);
    clear_chunks(x);
    xdr_store32(x->call->data, xid);
    if (!trial_is_over(t) && expose(t, x)) {
        send_call(t, what, x, &d);
        got = requester_await(t, trial_timeout(t));
    }
    /* Revoke the memory before reading it, so that the server cannot change it during the checks. */
    for (int i = 0; i < CHUNKS; i++)
        chunk_revoke(chunk_at(x, i).chunk, t->endpoint);
    check_guards(t, x);
    return requester_judge(t, take_reply(t, x, got, xid), xid, passing);
}

bool transaction_skip_if_too_complex(struct trial *t, unsigned got)
{
    bool refused = got & (GOT_ERR_CHUNK | GOT_GARBAGE_ARGS);

    if (refused)
        trial_conclude(t, RESULT_SKIP,
                       "the server refuses a second Write chunk, which RFC 8267 6.4.2 allows: %s",
                       t->received);
    return refused;
}
