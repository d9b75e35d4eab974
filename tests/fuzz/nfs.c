/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the NFS layer. The first byte says where to truncate, the second where a chunk lies, and the rest is
 * an RPC call, whose body is also parsed as the results of its own procedure.
 *
 * The walk of a truncated message must stop at the same places as that of the complete one, as far as it
 * goes. The leaves must cover the message and end as its summary does. Overwriting the leaves that are not
 * numbers must change no leaf.
 */
#include "fuzz.h"

#include "core/codec/decode.h"
#include "core/nfs/leaves.h"
#include "core/nfs/summary.h"

struct stop {
    uint64_t at;
    uint32_t code, item_length;
};

static bool record_stop(GArray *stops, struct rdm1_nfs_walk *walk, struct rdm1_span message, bool reduced)
{
    uint64_t before = walk->cursor.at;
    enum rdm1_nfs_stop stop = rdm1_nfs_advance(walk);
    bool item = stop == RDM1_NFS_AT_ITEM;

    REQUIRE(walk->cursor.at >= before && walk->path.depth <= RDM1_NFS_MAX_NESTING);
    if (stop == RDM1_NFS_STUCK) {
        REQUIRE(!rdm1_nfs_next_operation(walk));
        return false;
    }
    REQUIRE(walk->cursor.at <= message.captured && walk->cursor.at % XDR_WORD == 0);
    if (item) {
        REQUIRE(walk->item_length == xdr_load32(message.bytes + walk->cursor.at - XDR_WORD));
        REQUIRE(walk->results ? walk->layout->result_item : walk->layout->argument_item);
        walk->item_reduced = reduced;
    }
    g_array_append_vals(stops, &(struct stop){walk->cursor.at, walk->code, item ? walk->item_length : 0}, 1);
    return item;
}

static GArray *stops_of(const struct rdm1_procedure *procedure, struct rdm1_span message, uint32_t at,
                        bool results, bool reduced)
{
    GArray *stops = g_array_new(FALSE, FALSE, sizeof(struct stop));
    struct rdm1_nfs_walk walk;
    char name[RDM1_NAME_SIZE];

    if (!(results ? rdm1_nfs_walk_results : rdm1_nfs_walk_arguments)(&walk, procedure, message, at))
        return stops;
    for (uint32_t count = 0; rdm1_nfs_next_operation(&walk); count++) {
        REQUIRE(count <= message.captured / XDR_WORD && *rdm1_nfs_walk_name(&walk));
        REQUIRE(strlen(rdm1_nfs_status_name(procedure, walk.status, name)) < sizeof name - 1);
        while (record_stop(stops, &walk, message, reduced))
            continue;
    }
    return stops;
}

struct leaves {
    uint8_t *bytes;
    uint32_t captured, end;
    uint64_t digest;
};

static void overwrite_leaf(void *context, const struct rdm1_nfs_leaf *leaf)
{
    struct leaves *leaves = context;
    const uint32_t fields[] = {leaf->type, leaf->size, leaf->ddp_eligible};

    REQUIRE(leaf->at == leaves->end && leaf->size > 0);
    REQUIRE(leaf->captured == MIN(leaf->size, leaves->captured - MIN(leaves->captured, leaf->at)));
    leaves->end += leaf->size;
    fuzz_mix(&leaves->digest, fields, sizeof fields);
    if (leaf->captured > 0 && leaf->type != RDM1_NFS_NUMBER && leaf->type != RDM1_NFS_BITMAP)
        memset(leaves->bytes + leaf->at, 0, leaf->captured);
}

/* `call` is the call that `message` answers, or NULL if `message` is itself a call. */
static void check_leaves(struct rdm1_span message, const struct rdm1_message *header,
                         const struct rdm1_nfs_call *call)
{
    g_autofree uint8_t *bytes = g_memdup2(message.bytes, message.captured);
    struct leaves passes[2] = {{bytes, .captured = message.captured}, {bytes, .captured = message.captured}};
    const struct rdm1_nfs_end summary =
        call ? rdm1_nfs_read_reply(message, header, &call->procedure, call->rpc.protection).end
             : rdm1_nfs_read_call(message, header).end;

    REQUIRE(summary.at <= message.captured);
    REQUIRE(message.captured == message.length
                ? summary.how != RDM1_NFS_CUT
                : summary.how != RDM1_NFS_ENDS_EARLY && summary.how != RDM1_NFS_LACKS_DATA &&
                      summary.how != RDM1_NFS_LACKS_FAILURE_ARM);
    message.bytes = bytes;
    for (struct leaves *pass = passes; pass < passes + 2; pass++) {
        struct rdm1_nfs_end end = call ? rdm1_nfs_visit_reply(message, header, &call->procedure,
                                                              call->rpc.protection, overwrite_leaf, pass)
                                       : rdm1_nfs_visit_call(message, header, overwrite_leaf, pass);

        REQUIRE(pass->end == message.length);
        REQUIRE(summary.how == RDM1_NFS_NOT_NFS || memcmp(&end, &summary, sizeof end) == 0);
    }
    REQUIRE(passes[0].digest == passes[1].digest);
}

/* Parses the message as a call, and its body as a reply's. `chunk` selects the chunk lists of the header. */
static void check_summaries(struct rdm1_span message, uint8_t chunk)
{
    /* clang-format off */
    const uint32_t words[] = {1, RPCRDMA_VERSION, 1, RDMA_NOMSG,
                              1, chunk * 2U, 1, 5, 0, 0, 1, chunk * 2U + 40, 2, chunk % 3, 0, 0, 0,
                              1, 1, 3, chunk % 2, 0, 0, 1, 1, 4, chunk % 3, 0, 0, 0, 0};
    /* clang-format on */
    uint8_t encoded[sizeof words];
    struct rdm1_message decoded;

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        xdr_store32(encoded + i * XDR_WORD, words[i]);
    if (chunk % 5 == 0) /* one Write chunk only */
        memset(encoded + sizeof encoded - 8 * XDR_WORD, 0, 8 * XDR_WORD);
    rdm1_decode(&decoded, encoded, sizeof encoded, sizeof encoded, RDM1_XDR);
    REQUIRE(decoded.status == RDM1_WHOLE);

    const struct rdm1_message *header = chunk > 0 ? &decoded : NULL;
    const struct rdm1_nfs_call call = rdm1_nfs_read_call(message, header);
    check_leaves(message, header, NULL);
    check_leaves(message, header, &call);
    if (call.rpc.arguments == 0)
        return;

    /* The last six words of the call's header become the header of a successful reply. */
    struct rdm1_span reply = rdm1_span_after(message, call.rpc.arguments - 6 * XDR_WORD);
    g_autofree uint8_t *bytes = g_memdup2(reply.bytes, reply.captured);
    memset(bytes, 0, 6 * XDR_WORD);
    xdr_store32(bytes + XDR_WORD, RDM1_RPC_REPLY);
    reply.bytes = bytes;
    check_leaves(reply, header, &call);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;

    const uint32_t length = (uint32_t)size - 2, captured = length - data[0] % length;
    g_autofree uint8_t *start = g_memdup2(data + 2, captured);
    const struct rdm1_span whole = {data + 2, length, length}, cut = {start, captured, length};
    const struct rdm1_rpc_call call = rdm1_rpc_read_call(whole);
    const struct rdm1_procedure procedure = rdm1_nfs_read_call(whole, NULL).procedure;
    char name[RDM1_NAME_SIZE];

    REQUIRE(call.arguments <= length && rdm1_rpc_read_reply(cut).results <= captured);
    REQUIRE(strlen(rdm1_procedure_name(&procedure, name)) < sizeof name - 1);
    check_summaries(whole, data[1]);
    check_summaries(cut, data[1]);
    for (unsigned how = 0; how < 4; how++) {
        g_autoptr(GArray) all = stops_of(&procedure, whole, call.arguments, how & 1, how & 2);
        g_autoptr(GArray) some = stops_of(&procedure, cut, call.arguments, how & 1, how & 2);

        REQUIRE(some->len <= all->len);
        REQUIRE(some->len == 0 || memcmp(some->data, all->data, some->len * sizeof(struct stop)) == 0);
        REQUIRE(some->len == all->len || g_array_index(all, struct stop, some->len).at > captured);
    }
    return 0;
}
