/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Delivers a connection's events in an order in which they can have happened. That is nearly always the
 * capture's order, and the events pass straight through. An event is queued in two cases.
 *
 * 1. It ACKs data that has not been seen, which a tap with a later clock may still show. That data counts as
 * missing after the order window, or once that tap has shown a packet that was certainly sent later.
 *
 * 2. On a queue pair, it would be a violation unless the peer had sent something that has not been seen. A
 * TCP segment says what its sender had received, but on a queue pair only the peer's next PSN shows whether
 * the capture lost a request. A tap that is microseconds late may also show that request after the event. So
 * the event waits until an ACK proves the order, or the order window has passed.
 */
#ifndef RDM1_TRANSPORT_ORDER_H
#define RDM1_TRANSPORT_ORDER_H

#include "event_queue.h"
#include "reads.h"
#include "sequencer.h"

enum {
    RDM1_MAX_WAITING_EVENTS = 16384
};

struct rdm1_order_calls {
    /* The range did not appear within the order window. The owner emits it as missing. */
    void (*overdue)(void *owner, int side, int64_t from, int64_t end);
    /* The rest of the set-up did not appear within the order window. The owner must call rdm1_order_open. */
    void (*open)(void *owner);
};

struct rdm1_order_side {
    const struct rdm1_sequencer *sequencer; /* the source of the side's requests; set by the owner */
    struct rdm1_event_queue queue;
    int64_t shown;           /* every event before this position has been added */
    int64_t overdue;         /* events before this position are no longer waited for */
    uint32_t overdue_frame;  /* the frame at which that wait ended */
    int64_t settled;         /* a packet before this position that has not been captured never will be */
    int64_t released;        /* the end of the last request that was delivered */
    uint32_t released_frame; /* the frame of that request */
    int64_t acked;           /* the highest position that this side's events have ACKed */
    bool ended, close_released;
    bool inside_send;                 /* the last packet of a Send has not been seen yet */
    struct rdm1_missing unrecognised; /* the range that passed before the connection was recognised as RPC */
    int64_t unrecognised_end;
    struct rdm1_reads reads;
};

struct rdm1_order {
    struct rdm1_context *context;
    struct rdm1_connection *connection;
    const struct rdm1_order_calls *calls;
    void *owner;
    int64_t loss_ns; /* when the capture last turned out to lack a packet, or RDM1_NEVER */
    bool open;       /* until this is set, all events but the set-up are queued */
    bool skewed;     /* an answer was captured before its request, so the capture's order proves nothing */
    bool lossy_taps; /* of two merged recordings, the earlier has been seen to lack packets */
    bool one_way;    /* side 1's QP is not known, so ACKs cannot be matched with packets */
    bool releasing;
    bool has_unrecognised; /* a side's `unrecognised` range is still to be delivered */
    struct rdm1_order_side sides[2];
};

void rdm1_order_init(struct rdm1_order *order, struct rdm1_context *context,
                     struct rdm1_connection *connection, const struct rdm1_order_calls *calls, void *owner);
void rdm1_order_clear(struct rdm1_order *order);
void rdm1_order_open(struct rdm1_order *order);

/* Delivers an event, or queues a copy if it must wait. The event may be modified. */
void rdm1_order_add(struct rdm1_order *order, struct rdm1_event *event);
static inline void rdm1_order_shown(struct rdm1_order *order, int side, int64_t position)
{
    order->sides[side].shown = MAX(order->sides[side].shown, position);
}

/* Call this when the capture turns out to lack a packet. */
void rdm1_order_note_loss(struct rdm1_order *order);

static inline bool rdm1_order_has_recent_loss(const struct rdm1_order *order)
{
    return order->loss_ns != RDM1_NEVER && !rdm1_window_passed(order->loss_ns, order->context->ns);
}

/*
 * Call this for a request that only the later of two taps may have. It matters on a queue pair, where what a
 * sender had received is known only from the ACKs that were captured before its request. If those may have
 * been `misleading` already, the rules are told to allow for a lost message on each side.
 */
void rdm1_order_note_later_tap(struct rdm1_order *order, bool misleading);

/* The time of the earliest queued Send from this side, or RDM1_NEVER. */
int64_t rdm1_order_held_since(const struct rdm1_order *order, int side);

/*
 * Delivers every event that need not wait any longer. Returns whether the passing of time could release more.
 */
bool rdm1_order_release(struct rdm1_order *order);
/* Delivers every queued event. `gap` is why the packets that they wait for will not come. */
void rdm1_order_drain(struct rdm1_order *order, enum rdm1_evidence_gap gap);
/* Moves `side` to the position at which an omission ends. No event may be queued. */
void rdm1_order_leap(struct rdm1_order *order, int side, int64_t position);

/*
 * Makes side 0 of `other` side 1 of `order`. Each had its own numbering for the positions that it ACKs, so
 * `position_of` converts them.
 */
void rdm1_order_merge(struct rdm1_order *order, struct rdm1_order *other,
                      int64_t (*position_of)(void *owner, int side, int64_t position));

#endif
