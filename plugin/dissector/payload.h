/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shows a message's inline payload, and finds where it lacks the data that went by chunk. */
#ifndef RDM1_DISSECTOR_PAYLOAD_H
#define RDM1_DISSECTOR_PAYLOAD_H

#include "results.h"

struct missing_data {
    uint32_t position; /* the offset of the first missing byte; inline bytes after it are displaced */
    uint64_t bytes;    /* the bytes that went by chunk; 0 if the message is whole */
    uint64_t padded;   /* the same, with XDR padding after each chunk */
};

void payload_register(int proto);

/* Finds the data that a message lacks. For RDMA_NOMSG, that is the whole RPC message. */
struct missing_data payload_missing(const struct message_result *result, const struct rdm1_message *message);
/*
 * The RPC message with its unreduced length, captured up to the first missing byte. NFS stops there as it
 * would at a snap length, and so cannot mistake the later inline bytes for the data.
 */
struct rdm1_span payload_rpc_message(const struct rdm1_message *message, const struct missing_data *missing);

/* `tvb` starts with the RDM1 prefix. */
void payload_add_fields(proto_tree *tree, tvbuff_t *tvb, const struct rdm1_message *message,
                        const struct missing_data *missing);

#endif
