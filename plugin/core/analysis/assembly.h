/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reassembles RPC messages from their inline part and their chunk data. Memory is used only for bytes that
 * were captured. A message is truncated at its first missing byte; nothing is invented but XDR padding.
 */
#ifndef RDM1_ANALYSIS_ASSEMBLY_H
#define RDM1_ANALYSIS_ASSEMBLY_H

#include "offers.h"

enum {
    /*
     * The limit on chunk data for all exchanges in flight. Above it, the longest idle exchange loses its
     * data.
     */
    RDM1_MAX_DATA_BYTES = 96 << 20
};

/* Starts the reassembly for the call in `event`. If the call is reduced, its inline bytes are copied. */
struct rdm1_assembly *rdm1_assembly_new(struct rdm1_capture_state *capture, const struct rdm1_event *event);
void rdm1_assembly_add(struct rdm1_assembly *assembly, const struct rdm1_piece *piece);
/*
 * Sets whether the Read data may belong to a later call with the same handles. If so, it is left out of this
 * call.
 */
void rdm1_assembly_doubt(struct rdm1_assembly *assembly, bool doubt);
/* Passes the call to the listeners with the data that has arrived. Only the first delivery has an effect. */
void rdm1_assembly_deliver_call(struct rdm1_assembly *assembly, uint32_t frame);
/*
 * Passes the reduced reply in `event` to the listeners. If `assembly` or the call's header is NULL, the reply
 * is delivered without its chunk data.
 */
void rdm1_assembly_deliver_reply(struct rdm1_capture_state *capture, const struct rdm1_assembly *assembly,
                                 const struct rdm1_event *event, const struct rdm1_call *call);
void rdm1_assembly_free(struct rdm1_assembly *assembly);

#endif
