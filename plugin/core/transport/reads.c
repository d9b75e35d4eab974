/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reads.h"

struct request {
    GList link;
    int64_t position, acked;
    struct rdm1_segment source;
    uint32_t sink_handle;
    uint64_t sink_offset;
    uint32_t mtu; /* 0 until a response shows it */
};

static void drop_oldest(struct rdm1_reads *reads)
{
    g_free(g_queue_pop_head_link(&reads->requests)->data);
}

void rdm1_reads_add(struct rdm1_reads *reads, const struct rdm1_event *event)
{
    const struct rdm1_transfer *t = &event->transfer;
    struct request *request = g_new(struct request, 1);

    *request = (struct request){
        {.data = request}, event->position, event->acked, t->access, t->sink_handle, t->sink_offset, 0};
    g_queue_push_tail_link(&reads->requests, &request->link);
    if (reads->requests.length > RDM1_MAX_READS)
        drop_oldest(reads);
}

void rdm1_reads_clear(struct rdm1_reads *reads)
{
    while (reads->requests.head)
        drop_oldest(reads);
}

/* Finds a response's request by PSN. The request stays in the list, since it may be retransmitted. */
static const struct request *by_position(struct rdm1_reads *reads, const struct rdm1_event *event,
                                         uint64_t *start)
{
    const struct rdm1_transfer *t = &event->transfer;
    GList *link = reads->requests.tail;

    while (link && ((struct request *)link->data)->position >= event->acked)
        link = link->prev;
    if (!link)
        return NULL;

    struct request *request = link->data;
    uint64_t index = (uint64_t)(event->acked - 1 - request->position);
    if (!t->last)
        request->mtu = t->data.length;
    if (request->mtu != 0 || index == 0) {
        *start = MIN(index, UINT32_MAX) * request->mtu;
        return request;
    }

    /*
     * Only the last packet was captured. It belongs to this request if some valid MTU makes it end the Read.
     */
    *start = (uint64_t)request->source.length - t->data.length;
    uint64_t mtu = *start / index;
    return mtu * index == *start && mtu >= 256 && mtu <= 4096 && (mtu & (mtu - 1)) == 0 ? request : NULL;
}

static bool has_sink(const struct request *request, const struct rdm1_transfer *t)
{
    return request->sink_handle == t->sink_handle &&
           t->sink_offset - request->sink_offset < request->source.length;
}

/* Whether the request's response may have been lost, and its sink buffer reused by a later request. */
static bool may_be_over(const struct rdm1_reads *reads, const struct request *request,
                        const struct rdm1_transfer *t)
{
    if (reads->responses_missing <= request->acked)
        return false;
    for (const GList *link = request->link.next; link; link = link->next)
        if (has_sink(link->data, t))
            return true;
    return reads->requests_missing > request->position;
}

/*
 * Finds an iWARP response's request by its sink buffer. Responses come once each, in the order of their
 * requests. A response whose end was lost is delivered late, so a request that it does not ACK is not its
 * own.
 */
static const struct request *by_sink(struct rdm1_reads *reads, const struct rdm1_event *event,
                                     uint64_t *start)
{
    const struct rdm1_transfer *t = &event->transfer;
    guint older = 0;

    for (const GList *link = reads->requests.head; link; link = link->next, older++) {
        const struct request *request = link->data;
        if (request->position >= event->acked)
            break;
        *start = t->sink_offset - request->sink_offset;
        if (has_sink(request, t) && !may_be_over(reads, request, t)) {
            for (; older > 0; older--)
                drop_oldest(reads);
            return request;
        }
    }
    return NULL;
}

bool rdm1_reads_place(struct rdm1_reads *reads, struct rdm1_event *response)
{
    struct rdm1_transfer *t = &response->transfer;
    bool iwarp = response->connection->transport == RDM1_IWARP;
    uint64_t start = 0;
    const struct request *request =
        iwarp ? by_sink(reads, response, &start) : by_position(reads, response, &start);

    /* If its request is only captured late, it must not take the response to a later one. */
    if (!request && iwarp)
        reads->responses_missing = MAX(reads->responses_missing, response->end);
    if (!request || start >= request->source.length)
        return false;
    t->access = (struct rdm1_segment){request->source.handle, 0, request->source.offset + start};
    t->data = rdm1_span_first(t->data, request->source.length - (uint32_t)start);
    if (iwarp && t->last)
        drop_oldest(reads);
    return true;
}
