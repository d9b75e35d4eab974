/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A flow turns one connection's packets into events. This is the part that all transports share; struct
 * rdm1_flow_calls holds what each transport adds.
 */
#ifndef RDM1_TRANSPORT_FLOW_H
#define RDM1_TRANSPORT_FLOW_H

#include "merged.h"
#include "order.h"
#include "sequencer.h"
#include "taps.h"
#include "transmissions.h"

enum {
    /*
     * The frames that are remembered before a flow is recognised, which takes only its set-up or its first
     * messages.
     */
    RDM1_EARLY_FRAMES = 32,
    /* This many closed flows are kept, so that their last packets are not taken for a new connection. */
    RDM1_MAX_CLOSED_FLOWS = 128,
    /* The most queue pairs without RPC traffic that are tracked. Forgetting one loses only its set-up. */
    RDM1_MAX_UNRECOGNISED_FLOWS = 4096,
};

/* The frames of a flow that is not yet recognised as RPC-over-RDMA. */
struct rdm1_early_frames {
    uint32_t frames[RDM1_EARLY_FRAMES];
    uint8_t sides[RDM1_EARLY_FRAMES];
    uint8_t count;
    uint8_t latest_side; /* the sender of the flow's latest packet, even if `frames` had no room for it */
};

struct rdm1_flow;

struct rdm1_flow_calls {
    void (*deliver)(struct rdm1_flow *flow, int side, const struct rdm1_run *run, int64_t from);
    /*
     * Describes what a hole could hold. `skipped` says that the next delivery will be the data after the
     * hole.
     */
    struct rdm1_missing (*missing)(struct rdm1_flow *flow, int side, const struct rdm1_hole *hole,
                                   bool skipped);
    /* Called after a skipped hole has been emitted as an event. May be NULL. */
    void (*resume)(struct rdm1_flow *flow, int side, const struct rdm1_hole *hole);
    /* Sets RDM1_SIDE_REST, if the transport has records. Returns whether the side is inside a message. */
    bool (*describe)(const struct rdm1_flow *flow, int side, struct rdm1_side_state *state);
    /* Returns the first position from `from` on that has this PSN or sequence number. */
    int64_t (*leap)(struct rdm1_flow *flow, int side, int64_t from, uint32_t number);
    /* Discards the side's partial message, because an omission has moved the side on to `state`. */
    void (*restart)(struct rdm1_flow *flow, int side, const struct rdm1_side_state *state);
    /* Emits the transport's last events before the flow ends. May be NULL. */
    void (*finish)(struct rdm1_flow *flow);
    void (*clear)(struct rdm1_flow *flow);
};

struct rdm1_direction {
    struct rdm1_flow *flow;
    int side;
    struct rdm1_sequencer sequencer;
    bool start_known;
    bool closed;
    int64_t base;     /* if the start is not known, everything before this position is missing */
    int64_t noted_to; /* the end of the last hole that got a note */
    /* The highest unseen position that a bare, prompt ACK has acknowledged, and that any other ACK has. */
    int64_t promptly_acked, late_acked;
    uint32_t largest; /* the largest payload so far */
    struct rdm1_merged_signs merged_signs;
    struct rdm1_transmissions transmissions; /* kept only for an observer */
};

struct rdm1_flow {
    const struct rdm1_flow_calls *calls;
    struct rdm1_context *context;
    struct rdm1_connection *connection;
    struct rdm1_direction directions[2];
    struct rdm1_order order;
    struct rdm1_taps taps;
    uint32_t number_mask; /* masks a position down to its PSN or sequence number */
    uint32_t full_size;   /* the payload of a full-sized packet, which is the path MTU; 0 if not known */
    uint32_t last_frame;
    int64_t last_ns, close_ns;
    struct rdm1_early_frames early;
    GQueue *list;
    GList link, waiting_link;
    int64_t waiting_since;
    /* Removes the flow from the lookup tables of its owner, sockets.c or fabric.c. */
    void (*forget)(void *owner, struct rdm1_flow *flow);
    void *owner;
};

/* Allocates a struct of `size` bytes that starts with a flow. It takes over a reference to the connection. */
void *rdm1_flow_new(struct rdm1_context *context, const struct rdm1_flow_calls *calls, size_t size,
                    struct rdm1_connection *connection);
/*
 * Emits the events that were waiting for the end, and frees the flow. It was open, or may have been, until
 * `ns`.
 */
void rdm1_flow_end(struct rdm1_flow *flow, int64_t ns);
void rdm1_flow_free(struct rdm1_flow *flow);

/*
 * Numbers a connection that is now known to be for RPC-over-RDMA. Until then its events do not reach the
 * analysis.
 */
void rdm1_recognise(struct rdm1_context *context, struct rdm1_connection *connection,
                    struct rdm1_early_frames *early);
void rdm1_flow_recognise(struct rdm1_flow *flow);
void rdm1_note_member(struct rdm1_context *context, struct rdm1_connection *connection,
                      struct rdm1_early_frames *early, int side);
/*
 * Notifies the observer that the early frames belong to the connection. With `reversed`, their sides are
 * swapped.
 */
void rdm1_note_early_members(struct rdm1_context *context, struct rdm1_connection *connection,
                             struct rdm1_early_frames *early, bool reversed);
/* Adds the early frames of the opposite direction, whose sides are swapped. */
void rdm1_early_frames_merge(struct rdm1_early_frames *early, const struct rdm1_early_frames *other);

/* Call these two before and after handling each of the flow's packets. */
void rdm1_flow_begin_packet(struct rdm1_flow *flow, int side);
void rdm1_flow_end_packet(struct rdm1_flow *flow);
/* Releases the events and packets of a flow that has waited for the whole order window. */
void rdm1_flow_wake(struct rdm1_flow *flow);

/* Sets the first position of `side`, as given by the set-up. */
void rdm1_flow_start(struct rdm1_flow *flow, int side, int64_t position);
/* Sets the first position of `side` that the capture shows, for a flow whose set-up was not captured. */
void rdm1_flow_start_late(struct rdm1_flow *flow, int side, int64_t position);
/*
 * Starts delivering events. For each direction whose start the set-up did not give, it first emits a missing
 * range.
 */
void rdm1_flow_open(struct rdm1_flow *flow);
void rdm1_flow_emit_missing_start(struct rdm1_flow *flow, int side);
/*
 * Whether an ACK from `side` for `position` is from the later of two merged recordings, and so must be
 * ignored.
 */
bool rdm1_flow_is_stale(struct rdm1_flow *flow, int side, int64_t position);
enum rdm1_placement rdm1_flow_add(struct rdm1_flow *flow, int side, struct rdm1_run *run);
/*
 * Notes that `side` has ACKed its peer's positions before `position`. `prompt` says that the ACK was not
 * delayed. Returns whether it acknowledges anything new.
 */
bool rdm1_flow_acked(struct rdm1_flow *flow, int side, int64_t position, bool prompt);
void rdm1_flow_missing(struct rdm1_flow *flow, int side, int64_t end, struct rdm1_missing missing);
void rdm1_flow_resent(struct rdm1_flow *flow, int side, const struct rdm1_resend *resend, uint32_t original);
void rdm1_flow_congested(struct rdm1_flow *flow, int side);
void rdm1_flow_closed(struct rdm1_flow *flow, int side);

/*
 * Each builds an event: one for the current packet that occupies no position, and one that `run` completes.
 */
struct rdm1_event rdm1_flow_event(const struct rdm1_flow *flow, int side, enum rdm1_event_kind kind);
void rdm1_run_event(struct rdm1_event *event, const struct rdm1_flow *flow, int side,
                    enum rdm1_event_kind kind, const struct rdm1_run *run);

#endif
