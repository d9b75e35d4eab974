/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies of the events of one side that must wait, in the order in which the side sent them. */
#ifndef RDM1_TRANSPORT_EVENT_QUEUE_H
#define RDM1_TRANSPORT_EVENT_QUEUE_H

#include "context.h"

struct rdm1_queued {
    struct rdm1_event event; /* first, so that a pointer to the event is a pointer to this struct */
    GList link;
    int64_t since; /* when the event was queued */
    size_t size;
    enum rdm1_need need; /* what the analysis asked for when it was last offered the event */
    bool allows_jitter;  /* the peer's requests just after this event may be delivered first */
    struct rdm1_message message;
    uint32_t frames[]; /* followed by the event's bytes */
};

struct rdm1_event_queue {
    GQueue events;                         /* of struct rdm1_queued */
    const struct rdm1_event *last_request; /* or NULL */
    uint32_t repaired;                     /* the number of `repaired` events */
};

/* Whether the event occupies positions of its sender, as a response or an ACK does not. */
static inline bool rdm1_is_request(const struct rdm1_event *event)
{
    return event->end > event->position && event->kind != RDM1_EVENT_MISSING;
}

static inline struct rdm1_queued *rdm1_event_queue_head(const struct rdm1_event_queue *queue)
{
    return queue->events.head ? queue->events.head->data : NULL;
}

/* Queues a copy of the event and its bytes, which count towards the context's `held_bytes`. */
void rdm1_event_queue_add(struct rdm1_event_queue *queue, struct rdm1_context *context,
                          const struct rdm1_event *event);
void rdm1_event_queue_discard(struct rdm1_event_queue *queue, struct rdm1_context *context,
                              struct rdm1_queued *queued);
/* Moves every event of `from` to `to`. */
void rdm1_event_queue_move(struct rdm1_event_queue *to, struct rdm1_event_queue *from);

#endif
