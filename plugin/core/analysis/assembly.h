/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Puts the data of an exchange's chunks back into its RPC messages. Memory goes only to bytes that arrived,
 * and a message is cut at its first hole: nothing is closed up or made up, but for XDR's padding.
 */
#ifndef RDM1_ANALYSIS_ASSEMBLY_H
#define RDM1_ANALYSIS_ASSEMBLY_H

#include "offers.h"

enum {
    /* For all the exchanges that are in flight. Beyond it, the one that has been idle longest loses its data.
     */
    RDM1_MAX_DATA_BYTES = 96 << 20
};

/* The event is a call. It keeps the inline bytes of one that rdm1_is_reduced. */
struct rdm1_assembly *rdm1_assembly_new(struct rdm1_capture_state *capture, const struct rdm1_event *event);
void rdm1_assembly_add(struct rdm1_assembly *assembly, const struct rdm1_piece *piece);
/* While in doubt, the data that has been read may be a later call's, and is left out of this one. */
void rdm1_assembly_doubt(struct rdm1_assembly *assembly, bool doubt);
/* Gives the listeners the call as far as its data has come, unless that has been done. */
void rdm1_assembly_deliver_call(struct rdm1_assembly *assembly, uint32_t frame);
/* The event is a reply that rdm1_is_reduced. Without an assembly or an offer, none of its data is known. */
void rdm1_assembly_deliver_reply(struct rdm1_capture_state *capture, const struct rdm1_assembly *assembly,
                                 const struct rdm1_event *event, const struct rdm1_call *call);
void rdm1_assembly_free(struct rdm1_assembly *assembly);

#endif
