/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "event_queue.h"

static bool carries_data(const struct rdm1_event *event)
{
    return event->kind == RDM1_EVENT_WRITE || event->kind == RDM1_EVENT_READ_RESPONSE;
}

/*
 * The queue entry to insert the event before, or NULL for the tail. A request that was held behind a hole, or
 * that filled one, goes before the responses and ACKs that were captured or sent after it.
 */
static GList *place_for(const struct rdm1_event_queue *queue, const struct rdm1_event *event)
{
    GList *link = queue->last_request ? ((const struct rdm1_queued *)queue->last_request)->link.next
                                      : queue->events.head;

    if (!rdm1_is_request(event))
        return NULL;
    for (; link; link = link->next) {
        const struct rdm1_event *other = link->data;
        if (other->frame > event->frame || (other->frame < event->frame && other->position >= event->end))
            break;
    }
    return link;
}

static void push(struct rdm1_event_queue *queue, struct rdm1_queued *w)
{
    g_queue_insert_before_link(&queue->events, place_for(queue, &w->event), &w->link);
    queue->repaired += w->event.repaired;
    if (rdm1_is_request(&w->event))
        queue->last_request = &w->event;
}

static void take_out(struct rdm1_event_queue *queue, struct rdm1_queued *w)
{
    g_queue_unlink(&queue->events, &w->link);
    queue->repaired -= w->event.repaired;
    if (queue->last_request == &w->event)
        queue->last_request = NULL;
}

void rdm1_event_queue_add(struct rdm1_event_queue *queue, struct rdm1_context *context,
                          const struct rdm1_event *event)
{
    struct rdm1_span bytes = {0};
    size_t frames = event->frame_count * sizeof(uint32_t);

    if (event->kind == RDM1_EVENT_SEND)
        bytes = (struct rdm1_span){event->send.message->bytes, .captured = event->send.message->captured};
    else if (carries_data(event))
        bytes =
            rdm1_span_first(event->transfer.data, context->options.keep_data ? UINT32_MAX : RDM1_DATA_PEEK);

    struct rdm1_queued *w = g_malloc(sizeof *w + frames + bytes.captured);
    uint8_t *copy = (uint8_t *)w->frames + frames;
    *w = (struct rdm1_queued){*event, {.data = w}, context->ns, .size = sizeof *w + frames + bytes.captured};
    if (frames > 0)
        w->event.frames = memcpy(w->frames, event->frames, frames);
    if (bytes.captured > 0)
        memcpy(copy, bytes.bytes, bytes.captured);
    if (event->kind == RDM1_EVENT_SEND) {
        w->message = *event->send.message;
        w->message.bytes = copy;
        w->event.send.message = &w->message;
    } else if (carries_data(event)) {
        w->event.transfer.data = (struct rdm1_span){copy, bytes.captured, event->transfer.data.length};
    }
    context->held_bytes += w->size;
    push(queue, w);
}

void rdm1_event_queue_discard(struct rdm1_event_queue *queue, struct rdm1_context *context,
                              struct rdm1_queued *queued)
{
    take_out(queue, queued);
    context->held_bytes -= queued->size;
    g_free(queued);
}

void rdm1_event_queue_move(struct rdm1_event_queue *to, struct rdm1_event_queue *from)
{
    for (struct rdm1_queued *w; (w = rdm1_event_queue_head(from)); push(to, w))
        take_out(from, w);
}
