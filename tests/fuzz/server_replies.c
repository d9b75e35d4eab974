/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Parses a server's message as ping and conform do. The first byte chooses the NFS operation that is
 * expected.
 */
#include "fuzz.h"

#include "core/codec/decode.h"
#include "link/rpc/arrival.h"
#include "link/rpc/compound.h"

static void read_listing(struct compound_reply *reply, uint64_t *digest)
{
    const uint8_t *verifier = compound_reply_bytes(reply, NFS4_VERIFIER_SIZE);
    struct rdm1_span name;
    uint64_t cookie = 0;

    if (verifier)
        fuzz_mix(digest, verifier, NFS4_VERIFIER_SIZE);
    while (compound_reply_entry(reply, &cookie, &name))
        fuzz_mix(digest, name.bytes, name.length);
}

static void read_results(struct rdm1_span rpc, enum rdm1_nfs_operation operation)
{
    struct compound_reply reply;
    struct nfs_handle handle;
    uint64_t digest = 0;

    if (!compound_reply_open(&reply, rpc))
        return;
    REQUIRE(rdm1_rpc_read_reply(rpc).status == RDM1_RPC_SUCCESS);
    while (compound_reply_enter(&reply, operation)) {
        REQUIRE(xdr_inside(&reply.cursor));
        if (operation == RDM1_OP_READDIR) {
            read_listing(&reply, &digest);
        } else if (operation == RDM1_OP_LOOKUP && compound_reply_handle(&reply, &handle)) {
            REQUIRE(handle.size > 0 && handle.size <= NFS4_MAX_HANDLE);
        } else {
            uint32_t size = (uint32_t)compound_reply_hyper(&reply);
            const uint8_t *data = compound_reply_bytes(&reply, size);

            if (data)
                fuzz_mix(&digest, data, size);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arrival arrival;

    if (size == 0)
        return 0;
    rdm1_decode(&arrival.message, data + 1, (uint32_t)size - 1, (uint32_t)size - 1, RDM1_XDR);
    arrival_classify(&arrival);

    g_autofree char *text = arrival_describe(&arrival);
    REQUIRE(g_str_is_ascii(text));
    if (arrival_is_garbage_args_without_verifier(&arrival))
        REQUIRE(arrival_status(&arrival) == RDM1_RPC_NO_STATUS);
    read_results(rdm1_payload(&arrival.message), data[0]);
    return 0;
}
