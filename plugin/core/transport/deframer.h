/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Splits a byte stream into length-prefixed records (RDM1 frames, or iWARP's FPDUs), and finds the next
 * record after junk or a loss. It buffers only bytes that were captured, and never allocates by a length
 * field.
 */
#ifndef RDM1_TRANSPORT_DEFRAMER_H
#define RDM1_TRANSPORT_DEFRAMER_H

#include "context.h"
#include "core/codec/frame.h"

struct rdm1_record {
    struct rdm1_span bytes;
    int64_t end; /* the stream position of the record's end */
    /* The frames that carried the record; none if it lies within the current packet. */
    const uint32_t *frames;
    uint32_t frame_count;
    enum rdm1_evidence_gap damage;
    bool unverified; /* the record was found by searching, and nothing has confirmed it yet */
};

/* The callbacks that define a record format. `owner` is the pointer given to rdm1_deframer_init. */
struct rdm1_format {
    /*
     * The bytes that `find` needs to be sure of a record. This is at most RDM1_PROBE_SIZE, and no record that
     * `find` accepts is shorter.
     */
    uint32_t probe_size;
    /*
     * Reads a record's prefix. With RDM1_PREFIX_OK, sets *size to the size of the whole record, including the
     * prefix.
     */
    enum rdm1_prefix (*measure)(void *owner, const uint8_t *bytes, size_t available, uint32_t *size);
    /*
     * Whether a TCP segment starts with a record. This test may be weaker than `find`, since a record is
     * likely there.
     */
    bool (*opens)(void *owner, struct rdm1_span segment);
    /*
     * The first offset at which a record could begin, as far as these bytes show; or `available` if there is
     * none.
     */
    size_t (*find)(const uint8_t *bytes, size_t available);
    void (*record)(void *owner, const struct rdm1_record *record);
    /* Called with bytes that stand where a record must begin. */
    void (*junk)(void *owner, const uint8_t *bytes, uint32_t count);
    /* Called when a gap in the capture kept the deframer from following `count` bytes. */
    void (*note)(void *owner, enum rdm1_hole_note note, uint64_t count);
    void (*part)(void *owner, enum rdm1_part part, const uint8_t *bytes, uint32_t size);
};

struct rdm1_deframer {
    const struct rdm1_format *format;
    void *owner;
    struct rdm1_context *context;
    int64_t position;
    GByteArray *buffer; /* the captured start of the current record */
    GArray *frames;     /* the frames that carried the current record */
    /* The current record's size, or 0 until its prefix is complete; and the bytes passed so far. */
    uint32_t size, have;
    int64_t opened_position; /* the stream position of the current record's byte number `opened_offset` */
    uint32_t opened_offset;
    /* Set once the current record has a hole, after which nothing more is buffered. */
    enum rdm1_evidence_gap damage;
    bool searching; /* the start of the next record is not known */
    /* A gap in the capture caused the search, and no record has ended at a segment's end since. */
    bool tentative;
    bool unverified; /* `tentative`, and the search found its record in the middle of a segment */
    bool first_search;
    uint64_t skipped;
};

void rdm1_deframer_init(struct rdm1_deframer *deframer, struct rdm1_context *context,
                        const struct rdm1_format *format, void *owner);
void rdm1_deframer_clear(struct rdm1_deframer *deframer);
/* Discards any current record, and expects a record at the next byte. */
void rdm1_deframer_start(struct rdm1_deframer *deframer);
/* Starts by searching, for a stream that may begin inside a record. `skipped` bytes have passed already. */
void rdm1_deframer_start_inside(struct rdm1_deframer *deframer, uint64_t skipped);
/*
 * Discards the next `count` bytes, which end a record whose start was left out. Call rdm1_deframer_start
 * first.
 */
void rdm1_deframer_discard(struct rdm1_deframer *deframer, uint32_t count);
/* Takes the bytes of a packet, which begin at this stream position. */
void rdm1_deframer_feed(struct rdm1_deframer *deframer, struct rdm1_span span, uint32_t frame,
                        int64_t position);
/* Skips `count` bytes that the capture lacks. */
void rdm1_deframer_lose(struct rdm1_deframer *deframer, uint64_t count, enum rdm1_evidence_gap gap);

/* Whether the stream is certainly in the middle of a record. */
bool rdm1_deframer_inside(const struct rdm1_deframer *deframer);
/* The bytes still to come in the current record; 0 if its size is not known. */
static inline uint32_t rdm1_deframer_remaining(const struct rdm1_deframer *deframer)
{
    return deframer->size - deframer->have;
}

#endif
