/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a rule says that it was broken: which bytes, and a sentence with the numbers. */
#ifndef RDM1_ANALYSIS_SINK_H
#define RDM1_ANALYSIS_SINK_H

#include <stdint.h>

#include "core/base/clock.h"
#include "core/base/printable.h"
#include "rules/rule.h"

struct rdm1_sink {
    /* `at` and `size` are the bytes of the message at fault; size is 0 when it is none in particular. */
    void (*take)(void *context, enum rdm1_rule_id rule, uint32_t at, uint32_t size, const char *text);
    void *context;
};

__attribute__((format(printf, 5, 6))) void rdm1_find(const struct rdm1_sink *sink, enum rdm1_rule_id rule,
                                                     uint32_t at, uint32_t size, const char *format, ...);

#endif
