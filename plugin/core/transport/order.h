/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Passes a connection's events on in an order in which they can have happened. Nearly always that is the
 * capture's, and they go straight through. An event waits
 *
 * - for what it acknowledges, which a tap with a later clock may still show; after a window, that is missing;
 * - on a queue pair, when it would be at fault unless the peer had sent something that has not been seen. A
 *   TCP segment says what its sender had received, but here only the peer's next request shows whether the
 *   capture lost one. A tap that is microseconds late may show the excuse after the event, so the event is
 *   held until an ACK proves the order or the window has passed.
 */
#ifndef RDM1_TRANSPORT_ORDER_H
#define RDM1_TRANSPORT_ORDER_H

#include "context.h"
#include "reads.h"

enum {
    RDM1_MAX_WAITING_EVENTS = 16384
};

struct rdm1_order_calls {
    /* The range has been waited for in vain; the owner says what it could hold. */
    void (*overdue)(void *owner, int side, int64_t from, int64_t end);
    /* The rest of the set-up has been waited for in vain; the owner calls rdm1_order_open. */
    void (*open)(void *owner);
    /* Whether packets of this side's have been seen, and are held behind a hole. */
    bool (*holds)(void *owner, int side);
    /* Whether that side's packets are being delivered just now, so that more may follow at once. */
    bool (*delivers)(void *owner, int side);
};

struct rdm1_order_side {
    GQueue queue;
    int64_t shown;                         /* every event before this position has been added */
    int64_t overdue;                       /* and those before this one are no longer waited for */
    int64_t released;                      /* the end of the last packet that was passed on */
    uint32_t released_frame;               /* and its frame */
    int64_t acked;                         /* the most that any of its events has acknowledged */
    const struct rdm1_event *last_request; /* in the queue */
    uint32_t repaired;                     /* how many in the queue are */
    bool ended, close_released;
    bool inside_send;                 /* whose last packet has not been seen */
    struct rdm1_missing unrecognised; /* what went by before the connection was known for RPC */
    int64_t unrecognised_end;
    struct rdm1_reads reads;
};

struct rdm1_order {
    struct rdm1_context *context;
    struct rdm1_connection *connection;
    const struct rdm1_order_calls *calls;
    void *owner;
    bool open;    /* until then, all but the set-up waits */
    bool skewed;  /* something has come before what it answers, so the capture's order proves nothing */
    bool one_way; /* side 1's queue pair is not known, so acknowledgements refer to nothing */
    bool releasing;
    struct rdm1_order_side sides[2];
};

void rdm1_order_init(struct rdm1_order *order, struct rdm1_context *context,
                     struct rdm1_connection *connection, const struct rdm1_order_calls *calls, void *owner);
void rdm1_order_clear(struct rdm1_order *order);
void rdm1_order_open(struct rdm1_order *order);

/* It may change the event, and copies it if it must wait. */
void rdm1_order_add(struct rdm1_order *order, struct rdm1_event *event);
static inline void rdm1_order_shown(struct rdm1_order *order, int side, int64_t position)
{
    order->sides[side].shown = MAX(order->sides[side].shown, position);
}

/* The time of the earliest Send of this side that is held, or RDM1_NEVER. */
int64_t rdm1_order_held_since(const struct rdm1_order *order, int side);

/* Passes on all that need wait no longer. Returns whether time alone could release more. */
bool rdm1_order_release(struct rdm1_order *order);
/* Passes on everything: nothing more will come. */
void rdm1_order_drain(struct rdm1_order *order);

/*
 * Side 0 of `other` becomes side 1 of `order`. Each had counted the positions that it acknowledges by itself,
 * so `position_of` is asked for them anew.
 */
void rdm1_order_merge(struct rdm1_order *order, struct rdm1_order *other,
                      int64_t (*position_of)(void *owner, int side, int64_t position));

#endif
