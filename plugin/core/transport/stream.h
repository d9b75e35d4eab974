/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A TCP connection that carries records: its two directions, their ACKs, and their closes. */
#ifndef RDM1_TRANSPORT_STREAM_H
#define RDM1_TRANSPORT_STREAM_H

#include "deframer.h"
#include "flow.h"

struct rdm1_half {
    struct rdm1_stream *stream;
    int side;
    struct rdm1_deframer deframer; /* its owner is this half */
    struct rdm1_run run;           /* the latest run that was delivered, with `packet` set to NULL */
    bool numbered;                 /* `reference` holds the position of a recent sequence number */
    int64_t reference;
    enum rdm1_evidence_gap search_gap; /* the gap that last made the deframer search */
    bool fin_assumed; /* the capture lacks one sequence number, which was assumed to be a FIN */
    bool zero_window;
    bool reset;
    bool copies_seen;
    /* The highest IP ID that the latest new data can have used, however it was segmented. */
    uint16_t last_ip_id;
};

/* The parts that differ between RDM1 and iWARP. Only `format` and `size` are required. */
struct rdm1_protocol {
    struct rdm1_format format;
    size_t size; /* the size of the protocol's struct, which starts with the stream */
    /* If set, these two replace rdm1_deframer_feed and rdm1_deframer_lose. */
    void (*feed)(struct rdm1_half *half, struct rdm1_span bytes, int64_t position);
    void (*lose)(struct rdm1_half *half, const struct rdm1_hole *hole);
    bool (*holds_only_data)(const struct rdm1_half *half, const struct rdm1_hole *hole);
    /* Describes the record that the deframer is in the middle of. */
    struct rdm1_junk (*unfinished)(const struct rdm1_half *half);
    /*
     * These two are for a protocol in which a message can span records. The first returns whether the half is
     * inside a message, and the second discards that message.
     */
    bool (*is_inside_send)(const struct rdm1_half *half);
    void (*restart)(struct rdm1_half *half);
    void (*clear)(struct rdm1_stream *stream);
};

struct rdm1_stream {
    struct rdm1_flow flow;
    const struct rdm1_protocol *protocol;
    struct rdm1_half halves[2];
};

/*
 * Creates a stream. Each direction is assumed to start inside a record until rdm1_stream_start is called for
 * it.
 */
struct rdm1_stream *rdm1_stream_new(struct rdm1_context *context, const struct rdm1_protocol *protocol,
                                    struct rdm1_connection *connection);
/* Sets the sequence number of the first byte that `side` sends. */
void rdm1_stream_start(struct rdm1_stream *stream, int side, uint32_t seq);
/*
 * Applies an ACK from before the stream existed. Call it after rdm1_stream_start for both sides, where their
 * starts are known.
 */
void rdm1_stream_acked(struct rdm1_stream *stream, int side, uint32_t ack);
void rdm1_stream_segment(struct rdm1_stream *stream, int side, const struct rdm1_packet *packet);
/* Whether a segment's sequence and ACK numbers fit this connection, and not another on the same ports. */
bool rdm1_stream_fits(const struct rdm1_stream *stream, int side, const struct rdm1_packet *packet);

/*
 * Helpers for the protocols: one builds the event for a record, and the other serves as a format's `note`
 * callback.
 */
void rdm1_record_event(struct rdm1_event *event, const struct rdm1_half *half, enum rdm1_event_kind kind,
                       const struct rdm1_record *record);
void rdm1_stream_note_hole(void *owner, enum rdm1_hole_note note, uint64_t count);

/* Notifies the tracer, if there is one, of bytes that the deframer has just passed to its format. */
static inline void rdm1_stream_trace(const struct rdm1_half *half, struct rdm1_traced traced)
{
    const struct rdm1_tracer *tracer = half->stream->flow.context->options.tracer;
    const struct rdm1_deframer *d = &half->deframer;

    if (!tracer)
        return;
    traced.position = traced.kind == RDM1_TRACED_RECORD ? d->opened_position : d->position;
    traced.offset = traced.kind == RDM1_TRACED_RECORD ? d->opened_offset : d->buffer->len;
    tracer->stream(tracer->context, half->stream->flow.connection, half->side, &traced);
}

#endif
