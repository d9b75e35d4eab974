/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rules that need no memory of the connection. One fault gives one finding. */
#ifndef RDM1_RULES_HEADER_H
#define RDM1_RULES_HEADER_H

#include "core/analysis/sink.h"
#include "core/codec/message.h"

enum rdm1_role {
    RDM1_NEITHER,
    RDM1_CALL,
    RDM1_REPLY
};

/* Trailing bytes, and the lossy forms of compact. */
void rdm1_check_framed(const struct rdm1_message *message, const struct rdm1_sink *sink);

/* What one message can break by itself. */
void rdm1_check_message(const struct rdm1_message *message, enum rdm1_role role,
                        const struct rdm1_sink *sink);

#endif
