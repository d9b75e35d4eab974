/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "returned.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/codec/xdr.h"

static bool check_chunk(const struct rdm1_chunk *returned, const struct rdm1_chunk *offered, const char *name,
                        bool may_decline, struct rdm1_judge *judge)
{
    uint32_t unfilled = 0; /* the number of the first segment that is not full */

    if (returned->count == 0 && may_decline)
        return true;
    if (returned->count != offered->count) {
        rdm1_find(judge, RULE_CHUNK_MISMATCH, returned->start, returned->end - returned->start,
                  "%s comes back with %u segment%s, but the call offered %u", name, returned->count,
                  rdm1_plural(returned->count), offered->count);
        return false;
    }
    for (uint32_t i = 0; i < returned->count; i++) {
        struct rdm1_segment got = rdm1_chunk_segment(returned, i), offer = rdm1_chunk_segment(offered, i);
        uint32_t at = rdm1_chunk_segment_at(returned, i);

        if (got.handle != offer.handle || got.offset != offer.offset) {
            rdm1_find(judge, RULE_CHUNK_MISMATCH, at, RDM1_SEGMENT_SIZE,
                      "segment %u of %s comes back as handle 0x%08x, offset 0x%" PRIx64
                      ", but the call offered handle 0x%08x, offset 0x%" PRIx64,
                      i + 1, name, got.handle, got.offset, offer.handle, offer.offset);
            return false;
        }
        if (got.length > offer.length) {
            rdm1_find(judge, RULE_CHUNK_OVERFLOW, at + XDR_WORD, XDR_WORD,
                      "segment %u of %s comes back with %u bytes, but the call offered %u", i + 1, name,
                      got.length, offer.length);
            return false;
        }
        if (got.length > 0 && unfilled > 0) {
            rdm1_find(judge, RULE_SEGMENT_ORDER, at + XDR_WORD, XDR_WORD,
                      "segment %u of %s is used, but segment %u holds only %u of its %u bytes", i + 1, name,
                      unfilled, rdm1_chunk_segment(returned, unfilled - 1).length,
                      rdm1_chunk_segment(offered, unfilled - 1).length);
            return false;
        }
        if (got.length < offer.length && unfilled == 0)
            unfilled = i + 1;
    }
    return true;
}

static bool check_against_offer(const struct rdm1_message *reply, const struct rdm1_message *call,
                                bool may_decline, struct rdm1_judge *judge)
{
    struct rdm1_chunk returned = {0}, offered = {0};
    char name[32] = "write chunk 1";

    if (reply->writes.chunks != call->writes.chunks) {
        rdm1_find(judge, RULE_CHUNK_MISMATCH, reply->writes.start, reply->writes.end - reply->writes.start,
                  "the reply returns %u write chunk%s, but the call offered %u", reply->writes.chunks,
                  rdm1_plural(reply->writes.chunks), call->writes.chunks);
        return false;
    }
    for (uint32_t n = 1; rdm1_next_chunk(reply, &reply->writes, &returned); n++) {
        rdm1_next_chunk(call, &call->writes, &offered);
        if (n > 1)
            snprintf(name, sizeof name, "write chunk %u", n);
        if (!check_chunk(&returned, &offered, name, may_decline, judge))
            return false;
    }
    returned = offered = (struct rdm1_chunk){0};
    rdm1_next_chunk(reply, &reply->reply, &returned);
    rdm1_next_chunk(call, &call->reply, &offered);
    return check_chunk(&returned, &offered, "the reply chunk", true, judge);
}

bool rdm1_check_returned(const struct rdm1_message *reply, const struct rdm1_message *call, bool may_decline,
                         struct rdm1_judge *judge)
{
    const struct rdm1_list *chunk = &reply->reply;

    if (call && (rdm1_has_chunks(reply) || rdm1_has_chunks(call)) &&
        !check_against_offer(reply, call, may_decline, judge))
        return false;
    if (reply->proc != RDMA_NOMSG && chunk->bytes > 0) {
        rdm1_find(judge, RULE_REPLY_CHUNK_IN_MSG, chunk->start, chunk->end - chunk->start,
                  "the reply has %u bytes inline, and returns %" PRIu64 " in the Reply chunk as well",
                  reply->payload_length, chunk->bytes);
    } else if (chunk->bytes % XDR_WORD != 0) {
        rdm1_find(judge, RULE_UNALIGNED_CHUNK, chunk->start, chunk->end - chunk->start,
                  "the reply chunk comes back with %" PRIu64 " bytes, not a multiple of 4", chunk->bytes);
    } else if (reply->proc == RDMA_NOMSG && chunk->bytes == 0) {
        rdm1_find(judge, RULE_EMPTY_MESSAGE, RDM1_AT_PROC, XDR_WORD,
                  "the RDMA_NOMSG reply has no bytes in a reply chunk, so it carries no RPC message");
    } else {
        if (call && call->reply.chunks > chunk->chunks)
            rdm1_find(judge, RULE_REPLY_CHUNK_OMITTED, chunk->start, chunk->end - chunk->start,
                      "the call offered a Reply chunk of %" PRIu64
                      " bytes, and the reply of %u bytes omits it instead of returning it unused",
                      call->reply.bytes, reply->payload_length);
        return true;
    }
    return false;
}
