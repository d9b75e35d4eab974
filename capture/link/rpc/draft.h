/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A message that starts healthy, and can be made to break one rule. No I/O. */
#ifndef RDM1_LINK_DRAFT_H
#define RDM1_LINK_DRAFT_H

#include "core/analysis/rules/rule.h"
#include "rpcrdma.h"

/* What the healthy calls of one run have in common. */
struct caller {
    enum rdm1_encoding encoding;
    uint32_t credit, program, version;
};

struct draft {
    struct rdm1_header header;
    enum rdm1_encoding encoding;
    GByteArray *rpc;
    enum rdm1_rule_id fault;     /* RULE_COUNT: none */
    struct rdm1_read_entry read; /* the header's only one, if it has any */
    uint32_t size;               /* above 0: the message is cut to this, or padded with zeros */
};

extern const struct rdm1_write_chunk draft_two_segments, draft_empty_chunk;

/* A NULL call, padded to `size` bytes of RPC message. */
struct draft draft_call(const struct caller *caller, uint32_t xid, size_t size);
/* A reply that says SUCCESS. The offer must last until it is emitted. */
struct draft draft_reply(const struct offer *offer, uint32_t xid, uint32_t grant);

void draft_add_read(struct draft *draft, enum rdm1_proc proc, uint32_t position, uint32_t length);
void draft_add_write(struct draft *draft, const struct rdm1_write_chunk *chunk);
void draft_make_error(struct draft *draft, uint32_t code);
/* It does nothing for a rule that no single message breaks. */
void draft_spoil(struct draft *draft, enum rdm1_rule_id rule);

/* Appends its frame, or what stands for that, and frees it. */
void draft_emit(GByteArray *out, struct draft *draft);

#endif
