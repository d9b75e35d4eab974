/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A message that starts healthy, and can be made to break one rule. No I/O. */
#ifndef RDM1_LINK_DRAFT_H
#define RDM1_LINK_DRAFT_H

#include "core/analysis/rules/rule.h"
#include "rpcrdma.h"

/* What the valid calls of one run have in common. */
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
    uint32_t size;               /* if above 0, the message is cut or padded with zeros to this size */
};

/* A NULL call, padded to `size` bytes of RPC message. */
struct draft draft_call(const struct caller *caller, uint32_t xid, size_t size);
/* A reply that says SUCCESS. The offer must last until the draft is built. */
struct draft draft_reply(const struct offer *offer, uint32_t xid, uint32_t grant);

void draft_make_error(struct draft *draft, uint32_t code);
/* Makes the message break this rule. It does nothing for a rule that no single message can break. */
void draft_spoil(struct draft *draft, enum rdm1_rule_id rule);

/* Returns the message, and frees the draft's RPC message. The draft's header can still be read. */
GByteArray *draft_build(struct draft *draft);
/* Appends the message as an RDM1 frame, which breaks the rule `fault` if that is a rule of the framing. */
void draft_append_frame(GByteArray *out, const GByteArray *message, enum rdm1_rule_id fault);
/* draft_build and then draft_append_frame, with the draft's own fault. */
void draft_emit(GByteArray *out, struct draft *draft);

#endif
