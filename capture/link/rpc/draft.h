/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A draft is an unencoded message that starts valid, and can be changed to break one rule. No I/O. */
#ifndef RDM1_LINK_DRAFT_H
#define RDM1_LINK_DRAFT_H

#include "core/analysis/rules/rule.h"
#include "rpcrdma.h"

/* The parameters that all valid calls of one run share. */
struct caller {
    enum rdm1_encoding encoding;
    uint32_t credit, program, version;
};

struct draft {
    struct rdm1_header header;
    enum rdm1_encoding encoding;
    GByteArray *rpc;
    enum rdm1_rule_id fault;     /* the rule that the message breaks, or RULE_COUNT */
    struct rdm1_read_entry read; /* the Read list, unless header.reads is set */
    uint32_t size;               /* if above 0, the message is truncated or padded with zeros to this size */
};

/* Returns a NULL call, with its RPC message padded to `size` bytes. */
struct draft draft_call(const struct caller *caller, uint32_t xid, size_t size);
/* Returns a SUCCESS reply. `offer` must stay valid until draft_build. */
struct draft draft_reply(const struct offer *offer, uint32_t xid, uint32_t grant);

void draft_make_error(struct draft *draft, uint32_t code);
/* Makes the message break `rule`. Does nothing for a rule that no single message can break. */
void draft_break_rule(struct draft *draft, enum rdm1_rule_id rule);

/* Returns the encoded message, and frees the draft's RPC message. The draft's header can still be read. */
GByteArray *draft_build(struct draft *draft);
/* Appends the message as an RDM1 frame. If `fault` is a framing rule, the RDM1 frame breaks it. */
void draft_append_frame(GByteArray *out, const GByteArray *message, enum rdm1_rule_id fault);
/* Calls draft_build and then draft_append_frame, with the draft's own fault. */
void draft_emit(GByteArray *out, struct draft *draft);

#endif
