/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rpcrdma.h"

#include "core/codec/xdr.h"
#include "null.h"

/*
 * Copies a list's chunks with every length 0. Every reply is inline, so each chunk is returned unused (RFC
 * 8166 sections 4.3.2.2 and 4.3.3).
 */
static uint32_t copy_unused(const struct rdm1_message *call, const struct rdm1_list *list,
                            struct rdm1_write_chunk *chunks, struct rdm1_segment *segments)
{
    struct rdm1_chunk chunk = {0};

    while (rdm1_next_chunk(call, list, &chunk)) {
        *chunks++ = (struct rdm1_write_chunk){segments, chunk.count};
        for (uint32_t i = 0; i < chunk.count; i++, segments++) {
            *segments = rdm1_chunk_segment(&chunk, i);
            segments->length = 0;
        }
    }
    return chunk.number;
}

struct offer *rpcrdma_offer(const struct rdm1_message *call)
{
    bool fits = call->status == RDM1_WHOLE && arrival_offer_fits(call);
    uint32_t segments = fits ? call->writes.segments + call->reply.segments : 0;
    struct offer *offer = g_malloc0(sizeof *offer + segments * sizeof offer->segments[0]);

    offer->encoding = call->encoding;
    if (fits) {
        offer->write_count = copy_unused(call, &call->writes, offer->writes, offer->segments);
        offer->has_reply =
            copy_unused(call, &call->reply, &offer->reply, offer->segments + call->writes.segments);
    }
    return offer;
}

struct rdm1_header rpcrdma_header(const struct offer *offer, uint32_t credit, const GByteArray *rpc)
{
    struct rdm1_header header = {.xid = xdr_load32(rpc->data),
                                 .version = RPCRDMA_VERSION,
                                 .credit = credit,
                                 .payload_length = rpc->len};

    if (offer) {
        header.writes = offer->writes;
        header.write_count = offer->write_count;
        header.reply = offer->has_reply ? &offer->reply : NULL;
    }
    return header;
}

GByteArray *rpcrdma_build(const struct rdm1_header *header, enum rdm1_encoding encoding, const void *payload)
{
    guint size = (guint)rdm1_encode(header, encoding, NULL, 0);
    GByteArray *message = g_byte_array_sized_new(size + header->payload_length);

    rdm1_encode(header, encoding, g_byte_array_set_size(message, size)->data, size);
    return g_byte_array_append(message, payload, header->payload_length);
}

GByteArray *rpcrdma_call(enum rdm1_encoding encoding, uint32_t credit, const GByteArray *rpc)
{
    struct rdm1_header header = rpcrdma_header(NULL, credit, rpc);

    return rpcrdma_build(&header, encoding, rpc->data);
}

GByteArray *rpcrdma_reply(const struct offer *offer, uint32_t credit, const GByteArray *rpc)
{
    struct rdm1_header header = rpcrdma_header(offer, credit, rpc);

    return rpcrdma_build(&header, offer->encoding, rpc->data);
}

GByteArray *rpcrdma_refuse(uint32_t xid, uint32_t version, uint32_t credit)
{
    struct rdm1_header header = {
        .xid = xid,
        .version = version,
        .credit = credit,
        .proc = RDMA_ERROR,
        .error_code = version == RPCRDMA_VERSION ? ERR_CHUNK : ERR_VERS,
        .error_low = RPCRDMA_VERSION,
        .error_high = RPCRDMA_VERSION,
    };

    return rpcrdma_build(&header, RDM1_XDR, NULL);
}

GByteArray *rpcrdma_answer(const struct arrival *arrival, uint32_t grant)
{
    const struct rdm1_message *m = &arrival->message;

    if (arrival->kind == ARRIVAL_BAD_CALL || arrival->kind == ARRIVAL_BAD)
        return rpcrdma_refuse(m->xid, m->version, grant);
    if (arrival->kind != ARRIVAL_CALL)
        return NULL;

    g_autofree struct offer *offer = rpcrdma_offer(m);
    g_autoptr(GByteArray) rpc = rpc_answer(rdm1_payload(m));
    return rpcrdma_reply(offer, grant, rpc);
}
