/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A range of bytes on the wire, of which the capture may hold only the first `captured`. */
#ifndef RDM1_CODEC_SPAN_H
#define RDM1_CODEC_SPAN_H

#include <stdint.h>

struct rdm1_span {
    const uint8_t *bytes;
    uint32_t captured, length;
};

static inline struct rdm1_span rdm1_span_first(struct rdm1_span span, uint32_t count)
{
    return (struct rdm1_span){span.bytes, count < span.captured ? count : span.captured,
                              count < span.length ? count : span.length};
}

static inline struct rdm1_span rdm1_span_after(struct rdm1_span span, uint32_t count)
{
    struct rdm1_span first = rdm1_span_first(span, count);

    return (struct rdm1_span){first.captured ? span.bytes + first.captured : span.bytes,
                              span.captured - first.captured, span.length - first.length};
}

#endif
