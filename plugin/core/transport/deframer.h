/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Cuts a byte stream into length-prefixed records (RDM1 frames, or iWARP's FPDUs), and finds the next one
 * after junk or a loss. It buffers only bytes that were captured, never what a length promises.
 */
#ifndef RDM1_TRANSPORT_DEFRAMER_H
#define RDM1_TRANSPORT_DEFRAMER_H

#include "context.h"
#include "core/codec/frame.h"

struct rdm1_record {
    struct rdm1_span bytes;
    int64_t end;            /* its position in the stream */
    const uint32_t *frames; /* the packets that carried it, unless it lies in the current one */
    uint32_t frame_count;
    enum rdm1_evidence_gap damage;
    bool unverified; /* the search found it, and nothing has confirmed it yet */
};

/* `owner` is the deframer's. */
struct rdm1_format {
    /* What `find` needs to be sure: at most RDM1_PROBE_SIZE, and no record that it finds is shorter. */
    uint32_t probe_size;
    /* Sets *size to that of the whole record, which is at least that of its prefix, when it returns OK. */
    enum rdm1_prefix (*measure)(void *owner, const uint8_t *bytes, size_t available, uint32_t *size);
    /* Whether a segment opens with a record. That takes less to believe than one in its middle. */
    bool (*opens)(void *owner, struct rdm1_span segment);
    /* The first offset at which a record could begin, as far as these bytes go; else `available`. */
    size_t (*find)(const uint8_t *bytes, size_t available);
    void (*record)(void *owner, const struct rdm1_record *record);
    /* These bytes stand where a record must begin. */
    void (*junk)(void *owner, const uint8_t *bytes, uint32_t count);
    /* The capture's doing: `count` bytes went by in which no record could be followed. */
    void (*gap)(void *owner, enum rdm1_hole_note gap, uint64_t count);
    void (*part)(void *owner, enum rdm1_part part, const uint8_t *bytes, uint32_t size);
};

struct rdm1_deframer {
    const struct rdm1_format *format;
    void *owner;
    struct rdm1_context *context;
    int64_t position;
    GByteArray *buffer;      /* the captured start of the current record */
    GArray *frames;          /* the packets that carried it */
    uint32_t size, have;     /* of the current record; size is 0 until its prefix is whole */
    int64_t opened_position; /* of its byte number `opened_offset` */
    uint32_t opened_offset;
    enum rdm1_evidence_gap damage; /* it has a hole, so nothing more is buffered */
    bool searching;                /* for the next record */
    bool tentative;  /* the capture caused the search, and no record has ended with a segment since */
    bool unverified; /* and the first record began inside a segment */
    bool first_search;
    uint64_t skipped;
};

void rdm1_deframer_init(struct rdm1_deframer *deframer, struct rdm1_context *context,
                        const struct rdm1_format *format, void *owner);
void rdm1_deframer_clear(struct rdm1_deframer *deframer);
/* Forgets any current record: the next byte starts one. */
void rdm1_deframer_start(struct rdm1_deframer *deframer);
/* The stream may not start with a record, and `skipped` bytes of it have passed already. */
void rdm1_deframer_start_inside(struct rdm1_deframer *deframer, uint64_t skipped);
/* Bytes of a packet, from this position of the stream on. */
void rdm1_deframer_feed(struct rdm1_deframer *deframer, struct rdm1_span span, uint32_t frame,
                        int64_t position);
/* The capture lacks the next `count` bytes. */
void rdm1_deframer_lose(struct rdm1_deframer *deframer, uint64_t count, enum rdm1_evidence_gap cause);

/* Whether it is certain to be inside a record. */
bool rdm1_deframer_inside(const struct rdm1_deframer *deframer);
/* How many more bytes the current record is known to have. */
static inline uint32_t rdm1_deframer_remaining(const struct rdm1_deframer *deframer)
{
    return deframer->size - deframer->have;
}

#endif
