/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fault_bytes.h"

enum {
    /* The size of inline_too_large's call: twice Linux's inline threshold. */
    LARGE_CALL = 8192,
};

void fault_bytes_healthy(GByteArray *out, const struct options *options, uint32_t xid)
{
    struct draft d = options_call(options, xid, 0);

    draft_emit(out, &d);
}

void fault_bytes(GByteArray *out, const struct options *options, uint32_t xid, uint32_t calls)
{
    enum rdm1_rule_id rule = options->fault;
    int size = rule != RULE_INLINE_TOO_LARGE ? 0 : options->size > 0 ? options->size : LARGE_CALL;
    struct draft d = options_call(options, xid + calls - 1, (size_t)size);

    for (uint32_t i = 0; i + 1 < calls; i++)
        fault_bytes_healthy(out, options, xid + i);
    if (rule == RULE_DUPLICATE_XID || rule == RULE_ERROR_FROM_REQUESTER)
        fault_bytes_healthy(out, options, xid);
    draft_spoil(&d, rule);
    draft_emit(out, &d);
}
