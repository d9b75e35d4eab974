/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A TCP connection that carries records: both directions, their acknowledgements, and how they end. */
#ifndef RDM1_TRANSPORT_STREAM_H
#define RDM1_TRANSPORT_STREAM_H

#include "deframer.h"
#include "flow.h"

struct rdm1_half {
    struct rdm1_stream *stream;
    int side;
    struct rdm1_deframer deframer; /* whose owner is this half */
    struct rdm1_run run;           /* the latest that was delivered, without its packet */
    bool numbered;                 /* `reference` is the position of one of its sequence numbers */
    int64_t reference;
    enum rdm1_evidence_gap search_cause; /* why the deframer last lost track */
    bool fin_assumed;                    /* the capture lacks one position, which was taken for a FIN */
    bool zero_window;
    bool reset;
    bool copies_seen;
    uint16_t last_ip_id; /* the last that its latest new data can have taken, however that was segmented */
};

/* What RDM1 and iWARP each add. Only the format and the size are required. */
struct rdm1_protocol {
    struct rdm1_format format;
    size_t size; /* of a struct that starts with the stream */
    /* In place of the deframer's own. */
    void (*feed)(struct rdm1_half *half, struct rdm1_span bytes, int64_t position);
    void (*lose)(struct rdm1_half *half, const struct rdm1_hole *hole);
    bool (*holds_only_data)(const struct rdm1_half *half, const struct rdm1_hole *hole);
    /* Describes the record that the deframer is inside. */
    struct rdm1_junk (*unfinished)(const struct rdm1_half *half);
    void (*clear)(struct rdm1_stream *stream);
};

struct rdm1_stream {
    struct rdm1_flow flow;
    const struct rdm1_protocol *protocol;
    struct rdm1_half halves[2];
};

/* Both directions are taken to start inside a record until rdm1_stream_start says otherwise. */
struct rdm1_stream *rdm1_stream_new(struct rdm1_context *context, const struct rdm1_protocol *protocol,
                                    struct rdm1_connection *connection);
/* The first byte that `side` sends has this sequence number. */
void rdm1_stream_start(struct rdm1_stream *stream, int side, uint32_t seq);
/* Once all the starts that are known have been given. Acknowledgements from before then come with it. */
void rdm1_stream_acked(struct rdm1_stream *stream, int side, uint32_t ack);
void rdm1_stream_segment(struct rdm1_stream *stream, int side, const struct rdm1_packet *packet);
/* Whether a segment's numbers are this connection's, and not those of another on the same ports. */
bool rdm1_stream_fits(const struct rdm1_stream *stream, int side, const struct rdm1_packet *packet);

/* For the protocols: an event that the record completes, and the `gap` of their formats. */
void rdm1_record_event(struct rdm1_event *event, const struct rdm1_half *half, enum rdm1_event_kind kind,
                       const struct rdm1_record *record);
void rdm1_stream_gap(void *owner, enum rdm1_hole_note gap, uint64_t count);

/* Tells the tracer, if there is one, of bytes that the deframer has just passed to its format. */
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
