/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sink.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void rdm1_find(const struct rdm1_sink *sink, enum rdm1_rule_id rule, uint32_t at, uint32_t size,
               const char *format, ...)
{
    char text[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sink->take(sink->context, rule, at, size, text);
}
