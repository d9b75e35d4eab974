/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "payload.h"

#include "core/nfs/reduction.h"
#include "fields.h"

static int hf_payload, hf_chunk_bytes, hf_displaced;

struct missing_data payload_missing(const struct message_result *result, const struct rdm1_message *m)
{
    static const struct rdm1_procedure unknown = {0};
    bool is_reply = result->analysed ? result->role == RDM1_REPLY : m->reads.segments == 0;

    if (!result->chunks || m->status != RDM1_WHOLE)
        return (struct missing_data){.position = m->payload_length};
    if (m->proc == RDMA_NOMSG)
        return (struct missing_data){.bytes = is_reply ? m->writes.bytes + m->reply.bytes : m->reads.bytes};

    struct missing_data missing = {.position = m->payload_length};
    struct rdm1_reduction reduction;
    if (rdm1_rpc_type(m) == RDM1_RPC_CALL)
        rdm1_reduction_of_call(&reduction, m, rdm1_payload(m));
    else
        rdm1_reduction_of_reply(&reduction, m, rdm1_payload(m),
                                result->exchange ? &result->exchange->procedure : &unknown);
    while (rdm1_reduction_next(&reduction)) {
        missing.position = MIN(missing.position, reduction.at);
        missing.bytes += reduction.chunk.bytes;
        missing.padded += xdr_round_up(reduction.chunk.bytes);
    }
    return missing;
}

void payload_add_fields(proto_tree *tree, tvbuff_t *tvb, const struct rdm1_message *m,
                        const struct missing_data *missing)
{
    int start = (int)(RDM1_PREFIX_SIZE + m->decoded);
    uint32_t captured = rdm1_payload(m).captured;

    if (captured > 0)
        proto_tree_add_item(tree, hf_payload, tvb, start, (int)captured, ENC_NA);
    if (missing->bytes == 0)
        return;
    generated(proto_tree_add_uint64_format_value(tree, hf_chunk_bytes, tvb, 0, 0, missing->bytes,
                                                 "%" PRIu64 " bytes, which an RDM1 stream does not carry",
                                                 missing->bytes));
    if (missing->position < captured)
        proto_tree_add_item(tree, hf_displaced, tvb, start + (int)missing->position,
                            (int)(captured - missing->position), ENC_NA);
}

struct rdm1_span payload_rpc_message(const struct rdm1_message *m, const struct missing_data *missing)
{
    struct rdm1_span payload = rdm1_payload(m);

    return (struct rdm1_span){payload.bytes, MIN(payload.captured, missing->position),
                              (uint32_t)MIN(m->payload_length + missing->padded, INT32_MAX / 2)};
}

void payload_register(int proto)
{
    static hf_register_info fields[] = {
        FIELD(hf_payload, "Payload", "rdm1.payload", FT_BYTES, BASE_NONE, NULL, "The inline RPC message"),
        FIELD(hf_chunk_bytes, "Moved by chunk", "rdm1.chunk_bytes", FT_UINT64, BASE_DEC, NULL,
              "Bytes of this RPC message that are not inline"),
        FIELD(hf_displaced, "After the chunk's data (not decoded)", "rdm1.after_chunk", FT_BYTES, BASE_NONE,
              NULL, "Inline bytes that follow the missing data"),
    };

    fields_register(proto, fields, G_N_ELEMENTS(fields));
}
