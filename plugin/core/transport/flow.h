/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A connection's packets on their way to events: what all transports do alike, and what each adds. */
#ifndef RDM1_TRANSPORT_FLOW_H
#define RDM1_TRANSPORT_FLOW_H

#include "merged.h"
#include "order.h"
#include "sendings.h"
#include "sequencer.h"

enum {
    /* A connection is known for RPC by its set-up or its first messages. */
    RDM1_EARLY_FRAMES = 8,
    /* Flows that have ended still take their last packets, which are no new connection. */
    RDM1_MAX_CLOSED_FLOWS = 128,
    /* Queue pairs that have shown no RPC. To forget one costs only its set-up. */
    RDM1_MAX_UNRECOGNISED_FLOWS = 4096,
};

/* The packets of a flow that is not yet known to be a connection of RPC-over-RDMA. */
struct rdm1_early_frames {
    uint32_t frames[RDM1_EARLY_FRAMES];
    uint8_t sides[RDM1_EARLY_FRAMES];
    uint8_t count;
    uint8_t latest_side; /* of the flow's latest packet, for which there may have been no room */
};

struct rdm1_flow;

struct rdm1_flow_calls {
    void (*deliver)(struct rdm1_flow *flow, int side, const struct rdm1_run *run, int64_t from);
    /* What the hole could hold. With `skipped`, the next delivery is what follows it. */
    struct rdm1_missing (*missing)(struct rdm1_flow *flow, int side, const struct rdm1_hole *hole,
                                   bool skipped);
    /* After `missing` with `skipped`, once that has been passed on. May be NULL. */
    void (*resume)(struct rdm1_flow *flow, int side, const struct rdm1_hole *hole);
    /* Has a last say before the flow ends. May be NULL. */
    void (*finish)(struct rdm1_flow *flow);
    void (*clear)(struct rdm1_flow *flow);
};

struct rdm1_direction {
    struct rdm1_flow *flow;
    int side;
    struct rdm1_sequencer sequencer;
    bool start_known;
    bool closed;
    int64_t base;           /* if the start is not known, all before this position is missing */
    int64_t noted_to;       /* the end of the last gap that was remarked on */
    int64_t promptly_acked; /* a packet that was sent only to acknowledge has acknowledged up to here */
    uint32_t largest;       /* payload */
    struct rdm1_merged_signs merged_signs;
    struct rdm1_sendings sendings; /* only for an observer */
};

struct rdm1_flow {
    const struct rdm1_flow_calls *calls;
    struct rdm1_context *context;
    struct rdm1_connection *connection;
    struct rdm1_direction directions[2];
    struct rdm1_order order;
    uint32_t full_size; /* of a payload: the MTU, if it is known */
    uint32_t last_frame;
    int64_t last_ns, close_ns;
    struct rdm1_early_frames early;
    GQueue *list;
    GList link, waiting_link;
    int64_t waiting_since;
    /* Whoever finds packets' flows takes it out of its tables. */
    void (*forget)(void *owner, struct rdm1_flow *flow);
    void *owner;
};

/* `size` is that of a struct that starts with the flow. It takes over a reference to the connection. */
void *rdm1_flow_new(struct rdm1_context *context, const struct rdm1_flow_calls *calls, size_t size,
                    struct rdm1_connection *connection);
/* Tells what only the end makes certain, and frees it. It was open, or may have been, until `ns`. */
void rdm1_flow_end(struct rdm1_flow *flow, int64_t ns);
void rdm1_flow_free(struct rdm1_flow *flow);

/* Gives the connection its number: it carries RPC-over-RDMA, or asks to. Until then it raises nothing. */
void rdm1_recognise(struct rdm1_context *context, struct rdm1_connection *connection,
                    struct rdm1_early_frames *early);
void rdm1_flow_recognise(struct rdm1_flow *flow);
void rdm1_note_member(struct rdm1_context *context, struct rdm1_connection *connection,
                      struct rdm1_early_frames *early, int side);
/* Notifies the observer of these packets. With `reversed`, their sides are the other way round. */
void rdm1_note_early_members(struct rdm1_context *context, struct rdm1_connection *connection,
                             struct rdm1_early_frames *early, bool reversed);

/* Around each of the flow's packets. */
void rdm1_flow_begin_packet(struct rdm1_flow *flow, int side);
void rdm1_flow_end_packet(struct rdm1_flow *flow);
/* The flow has waited for as long as the window. */
void rdm1_flow_wake(struct rdm1_flow *flow);

/* Set-up says where `side` starts. */
void rdm1_flow_start(struct rdm1_flow *flow, int side, int64_t position);
/* Says that the capture lacks what came before each direction's first packet, unless set-up gave its start.
 */
void rdm1_flow_open(struct rdm1_flow *flow);
void rdm1_flow_report_start(struct rdm1_flow *flow, int side);
/* Whether a packet of `side` that acknowledges this position is a later recording's, and to be passed over.
 */
bool rdm1_flow_is_stale(struct rdm1_flow *flow, int side, int64_t position);
enum rdm1_placement rdm1_flow_add(struct rdm1_flow *flow, int side, struct rdm1_run *run);
/*
 * `side` has received all before this position of its peer's; with `prompt`, only just now. Returns whether
 * that is news.
 */
bool rdm1_flow_acked(struct rdm1_flow *flow, int side, int64_t position, bool prompt);
void rdm1_flow_missing(struct rdm1_flow *flow, int side, int64_t end, struct rdm1_missing missing);
void rdm1_flow_resent(struct rdm1_flow *flow, int side, const struct rdm1_resend *resend, uint32_t original);
void rdm1_flow_congested(struct rdm1_flow *flow, int side);
void rdm1_flow_closed(struct rdm1_flow *flow, int side);

/* An event of the current packet that takes no position, and one that a run completes. */
struct rdm1_event rdm1_flow_event(const struct rdm1_flow *flow, int side, enum rdm1_event_kind kind);
void rdm1_run_event(struct rdm1_event *event, const struct rdm1_flow *flow, int side,
                    enum rdm1_event_kind kind, const struct rdm1_run *run);

#endif
