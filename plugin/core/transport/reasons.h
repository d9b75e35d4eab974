/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The meanings of the codes in REJs, NAKs and Terminates. Each text is static, and an unknown code has one
 * too.
 */
#ifndef RDM1_TRANSPORT_REASONS_H
#define RDM1_TRANSPORT_REASONS_H

#include "core/event/event.h"

enum {
    RDM1_REJECT_TIMEOUT = 4,
    RDM1_NAK_SEQUENCE_ERROR = 0,
};

enum rdm1_terminate_layer {
    RDM1_LAYER_RDMAP,
    RDM1_LAYER_DDP,
    RDM1_LAYER_MPA
};

const char *rdm1_reject_reason(uint32_t code);
const char *rdm1_nak_reason(uint32_t code);
const char *rdm1_terminate_reason(uint32_t layer, uint32_t type, uint32_t code);
enum rdm1_refusal_code rdm1_nak_code(uint32_t code);
enum rdm1_refusal_code rdm1_terminate_code(uint32_t layer, uint32_t type, uint32_t code);
/* The wait that the timer code of an RNR NAK asks for. */
int64_t rdm1_rnr_wait_ns(uint32_t code);

#endif
