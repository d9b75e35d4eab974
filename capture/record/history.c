/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "history.h"

#include <stdlib.h>

enum {
    /* Each eviction visits every connection and cited call, so a small memory has few blocks. */
    MAX_BLOCKS = 64,
    MIN_BLOCKS = 16,
    GOOD_BLOCK_SIZE = 512 << 10,
    /* In eighths of the memory. Transfers and a connection's last packets are pinned only up to the first. */
    BULK_EIGHTHS = 2,
    PINNED_EIGHTHS = 3,
    FROZEN_EIGHTHS = 3,
    /* The first packets of flows that are not yet known to carry RPC take one block's worth. */
    CANDIDATES = 4096,
    /* Enough for each packet of a full window to be retransmitted seven times. */
    MAX_PACKETS_AFTER_REPLY = 8192,
    MAX_CITED_CALLS = 1024,
    MAX_FINDINGS = 64,
};

struct block {
    size_t size, used;
    uint64_t first, last; /* packet numbers; only promoted candidates are older than `first` */
    bool frozen;
    _Alignas(struct history_packet) uint8_t bytes[];
};

struct finding_packets {
    struct tracked_connection *connection; /* a reference */
    struct run run;
};

struct history {
    const struct tracker *tracker;
    size_t memory, block_size;
    int64_t stall_ns, latest_ns;
    GQueue blocks; /* oldest first */
    size_t block_bytes;
    struct block *spare;
    uint64_t latest; /* the highest packet number so far */
    GPtrArray *pinned;
    size_t pinned_bytes;
    GQueue candidates; /* oldest first */
    size_t candidate_bytes;
    GQueue recent;    /* calls that have just ended */
    GQueue ended;     /* calls with packets in several blocks, or without a reply */
    GQueue cited;     /* calls that a rule has cited */
    GArray *findings; /* of struct finding_packets */
    uint64_t evicted; /* the highest packet number that has left the blocks */
    /* From the first packet of the frozen blocks to that of the trigger, and `evicted` then; or zeros. */
    struct run frozen;
    uint64_t evicted_before_trigger;
};

static size_t size_for(uint32_t captured)
{
    const size_t unit = _Alignof(struct history_packet);

    return (sizeof(struct history_packet) + captured + unit - 1) / unit * unit;
}

static struct history_packet *packet_at(struct block *block, size_t offset)
{
    return (struct history_packet *)(void *)(block->bytes + offset);
}

static void packet_clear(struct history_packet *packet)
{
    g_clear_pointer(&packet->tracked.connection, tracked_connection_unref);
}

static void finding_packets_clear(void *packets)
{
    tracked_connection_unref(((struct finding_packets *)packets)->connection);
}

struct history *history_new(size_t memory, int64_t stall_ns, const struct tracker *tracker)
{
    struct history *h = g_new(struct history, 1);

    *h = (struct history){tracker,
                          memory,
                          CLAMP(GOOD_BLOCK_SIZE, memory / MAX_BLOCKS, memory / MIN_BLOCKS),
                          stall_ns,
                          .pinned = g_ptr_array_new(),
                          .findings = g_array_new(FALSE, FALSE, sizeof(struct finding_packets))};
    g_array_set_clear_func(h->findings, finding_packets_clear);
    return h;
}

static void free_calls(GQueue *calls)
{
    while (calls->head)
        tracked_call_free(g_queue_pop_head_link(calls)->data);
}

void history_free(struct history *h)
{
    for (struct block *block; (block = g_queue_pop_head(&h->blocks)); g_free(block))
        for (size_t at = 0; at < block->used; at += size_for(packet_at(block, at)->captured))
            packet_clear(packet_at(block, at));
    for (guint i = 0; i < h->pinned->len; i++) {
        packet_clear(h->pinned->pdata[i]);
        g_free(h->pinned->pdata[i]);
    }
    g_ptr_array_unref(h->pinned);
    g_queue_clear_full(&h->candidates, g_free);
    free_calls(&h->recent);
    free_calls(&h->ended);
    free_calls(&h->cited);
    g_array_unref(h->findings);
    g_free(h->spare);
    g_free(h);
}

/* Long after its deadline, a call that no stall counts is one whose reply the capture has simply lost. */
static bool needs_holes(const struct history *h, const struct tracked_call *call)
{
    return call->holes && call->reply.last == 0 &&
           (call->overdue || h->latest_ns - call->ns < 2 * h->stall_ns);
}

/* Adds a run to those that the connection wants pinned, and the connection to `needy`. */
static void need_run(GPtrArray *needy, struct tracked_connection *c, struct run run)
{
    if (runs_are_empty(c->wanted))
        g_ptr_array_add(needy, tracked_connection_ref(c));
    runs_add(&c->wanted, run);
}

static void need_call(const struct history *h, GPtrArray *needy, const struct tracked_call *call)
{
    struct tracked_connection *c = call->connection;

    if (call->call.first > h->evicted)
        return;
    need_run(needy, c, call->call);
    if (call->reply.last != 0)
        runs_add(&c->wanted, call->reply);
    for (guint i = 0; call->transfers && i < call->transfers->len; i++)
        runs_add(&c->wanted_transfers, g_array_index(call->transfers, struct run, i));
    if (!needs_holes(h, call))
        return;
    if (call->overdue)
        runs_add(&c->wanted, g_array_index(call->holes, struct run, 0));
    runs_add_new(&c->wanted_holes, call->holes);
}

static void need_calls(const struct history *h, GPtrArray *needy, const GQueue *calls)
{
    for (const GList *link = calls->head; link; link = link->next)
        need_call(h, needy, link->data);
}

static void clear_needs(void *connection)
{
    struct tracked_connection *c = connection;

    runs_empty(c->wanted);
    runs_empty(c->wanted_transfers);
    runs_empty(c->wanted_holes);
    tracked_connection_unref(c);
}

static uint64_t last_packet_of(const struct tracked_call *call)
{
    return MAX(call->call.last, call->reply.last);
}

/* Whether a call that has ended still has a packet in a block, or was waiting during the frozen ones. */
static bool is_current(const struct history *h, const struct tracked_call *call)
{
    return last_packet_of(call) > h->evicted ||
           (call->call.first <= h->frozen.last &&
            (call->reply.last == 0 || call->reply.last >= h->frozen.first));
}

/* Returns the connections that want packets pinned; they stop wanting them when the array is freed. */
static GPtrArray *find_needs(struct history *h)
{
    g_autoptr(GList) connections = tracker_connections(h->tracker);
    GPtrArray *needy = g_ptr_array_new_with_free_func(clear_needs);

    for (GList *link = h->ended.head, *next = NULL; link; link = next) {
        next = link->next;
        if (!is_current(h, link->data)) {
            g_queue_unlink(&h->ended, link);
            tracked_call_free(link->data);
        }
    }
    for (const GList *each = connections; each; each = each->next)
        need_calls(h, needy, &((struct tracked_connection *)each->data)->pending);
    need_calls(h, needy, &h->recent);
    need_calls(h, needy, &h->ended);
    need_calls(h, needy, &h->cited);
    for (guint i = 0; i < h->findings->len; i++) {
        const struct finding_packets *packets = &g_array_index(h->findings, struct finding_packets, i);

        need_run(needy, packets->connection, packets->run);
    }
    for (guint i = 0; i < needy->len; i++) {
        runs_sort(((struct tracked_connection *)needy->pdata[i])->wanted);
        runs_sort(((struct tracked_connection *)needy->pdata[i])->wanted_transfers);
        runs_sort(((struct tracked_connection *)needy->pdata[i])->wanted_holes);
    }
    return needy;
}

/* How many eighths of the memory the pinned packets may fill with this one; 0 if it is not needed. */
static size_t eighths_for(const struct history *h, const struct tracked_packet *packet)
{
    const struct tracked_connection *c = packet->connection;

    if (!c || !(c->latest > h->evicted || !runs_are_empty(c->wanted) ||
                (h->frozen.last != 0 && c->latest >= h->frozen.first) ||
                tracked_connection_is_alive(c, h->latest_ns)))
        return 0;
    if (packet->anchor <= MAX(c->set_up_end, c->first_exchange_end) || runs_have(c->wanted, packet->anchor))
        return PINNED_EIGHTHS;
    if (runs_have(c->wanted_transfers, packet->anchor) || runs_have(c->wanted_holes, packet->anchor) ||
        (packet->anchor >= c->last_reply &&
         packet->ordinal <= c->packets_at_last_reply + MAX_PACKETS_AFTER_REPLY))
        return BULK_EIGHTHS;
    return 0;
}

static void release_pinned(struct history *h)
{
    guint kept = 0;

    for (guint i = 0; i < h->pinned->len; i++) {
        struct history_packet *packet = h->pinned->pdata[i];

        if (packet->tracked.number <= h->evicted_before_trigger || eighths_for(h, &packet->tracked) > 0) {
            h->pinned->pdata[kept++] = packet;
        } else {
            h->pinned_bytes -= size_for(packet->captured);
            packet_clear(packet);
            g_free(packet);
        }
    }
    g_ptr_array_set_size(h->pinned, (gint)kept);
}

static void evict(struct history *h, GList *link)
{
    struct block *block = link->data;

    g_queue_delete_link(&h->blocks, link);
    h->block_bytes -= block->size;
    h->evicted = MAX(h->evicted, block->last);

    GPtrArray *needy = find_needs(h);
    release_pinned(h);
    for (size_t at = 0, size = 0; at < block->used; at += size) {
        struct history_packet *packet = packet_at(block, at);

        size = size_for(packet->captured);
        if (h->pinned_bytes + size <= h->memory / 8 * eighths_for(h, &packet->tracked)) {
            g_ptr_array_add(h->pinned, g_memdup2(packet, size));
            h->pinned_bytes += size;
        } else {
            packet_clear(packet);
        }
    }
    g_ptr_array_unref(needy);
    g_free(h->spare);
    h->spare = block;
}

static GList *oldest_unfrozen(const struct history *h)
{
    GList *link = h->blocks.head;

    while (link && ((const struct block *)link->data)->frozen)
        link = link->next;
    return link;
}

/*
 * The engine is ahead of the history, so a call ends before its reply has been added. Once that has, a call
 * that lies in the newest block alone will leave with it, and need not be remembered.
 */
static void sort_recent_calls(struct history *h)
{
    const struct block *newest = g_queue_peek_tail(&h->blocks);

    for (struct tracked_call *call;
         newest && (call = g_queue_peek_head(&h->recent)) && last_packet_of(call) <= newest->last;) {
        g_queue_unlink(&h->recent, &call->link);
        if (call->call.first >= newest->first && call->reply.last != 0)
            tracked_call_free(call);
        else
            g_queue_push_tail_link(&h->ended, &call->link);
    }
}

static struct block *add_block(struct history *h, size_t size)
{
    sort_recent_calls(h);
    for (GList *oldest; h->block_bytes + h->pinned_bytes + h->block_size + size > h->memory &&
                        (oldest = oldest_unfrozen(h));)
        evict(h, oldest);

    struct block *block = g_steal_pointer(&h->spare);
    if (!block || block->size != size) {
        g_free(block);
        block = g_malloc(sizeof *block + size);
    }
    *block = (struct block){size, .first = h->latest + 1};
    h->block_bytes += size;
    g_queue_push_tail(&h->blocks, block);
    /* The editor may have held packets back from before the trigger. */
    if (h->latest < h->frozen.last)
        history_freeze(h, h->frozen.last);
    return block;
}

static struct history_packet *make_room(struct history *h, uint32_t captured, uint64_t number)
{
    struct block *block = g_queue_peek_tail(&h->blocks);
    const size_t size = size_for(captured);

    if (!block || block->used + size > block->size)
        block = add_block(h, MAX(h->block_size, size));
    block->used += size;
    block->last = h->latest = MAX(h->latest, number);
    return packet_at(block, block->used - size);
}

static struct history_packet *add_candidate(struct history *h, uint32_t captured)
{
    h->candidate_bytes += size_for(captured);
    while (h->candidates.head && (h->candidates.length == CANDIDATES || h->candidate_bytes > h->block_size)) {
        g_autofree struct history_packet *oldest = g_queue_pop_head(&h->candidates);

        h->candidate_bytes -= size_for(oldest->captured);
    }
    g_queue_push_tail(&h->candidates, g_malloc(size_for(captured)));
    return g_queue_peek_tail(&h->candidates);
}

void history_add(struct history *h, const struct tracked_packet *tracked, const struct rdm1_captured *packet)
{
    const struct rdm1_span bytes = packet->bytes;

    if (tracked->kind == PACKET_OTHER)
        return;

    struct history_packet *held = tracked->kind == PACKET_CANDIDATE
                                      ? add_candidate(h, bytes.captured)
                                      : make_room(h, bytes.captured, tracked->number);
    held->tracked = *tracked;
    held->ns = h->latest_ns = packet->ns;
    held->description = packet->description;
    held->captured = bytes.captured;
    held->length = bytes.length;
    memcpy(held->bytes, bytes.bytes, bytes.captured);
}

void history_promote(struct history *h, const struct tracked_packet *tracked)
{
    GList *link = h->candidates.tail;

    while (link && ((const struct history_packet *)link->data)->tracked.number > tracked->number)
        link = link->prev;
    if (!link || ((const struct history_packet *)link->data)->tracked.number != tracked->number) {
        tracked_connection_unref(tracked->connection);
        return;
    }

    g_autofree struct history_packet *candidate = link->data;
    g_queue_delete_link(&h->candidates, link);
    h->candidate_bytes -= size_for(candidate->captured);
    candidate->tracked = *tracked;
    memcpy(make_room(h, candidate->captured, tracked->number), candidate,
           sizeof *candidate + candidate->captured);
}

bool history_call_ended(struct history *h, struct tracked_call *call)
{
    if (call->cited) {
        g_queue_push_tail_link(&h->cited, &call->link);
        if (h->cited.length > MAX_CITED_CALLS)
            g_queue_push_tail_link(&h->ended, g_queue_pop_head_link(&h->cited));
        return true;
    }
    if (call->in_doubt)
        return false;
    sort_recent_calls(h);
    g_queue_push_tail_link(&h->recent, &call->link);
    return true;
}

void history_add_finding(struct history *h, const struct rdm1_finding *finding)
{
    struct finding_packets packets;

    packets.connection = tracker_find(h->tracker, finding, &packets.run);
    if (!packets.connection || h->findings->len == MAX_FINDINGS)
        return;
    tracked_connection_ref(packets.connection);
    g_array_append_val(h->findings, packets);
}

void history_freeze(struct history *h, uint64_t number)
{
    size_t bytes = 0;

    if (number == 0)
        g_array_set_size(h->findings, 0);
    if (number != h->frozen.last)
        h->evicted_before_trigger = number != 0 ? h->evicted : 0;
    h->frozen = (struct run){number, number};
    for (const GList *link = h->blocks.tail; link; link = link->prev) {
        struct block *block = link->data;

        block->frozen = number != 0 && (bytes == 0 || bytes + block->size <= h->memory / 8 * FROZEN_EIGHTHS);
        bytes += block->size;
        h->frozen.first = block->frozen ? MIN(h->frozen.first, block->first) : h->frozen.first;
    }
}

static uint64_t number_at(const void *element)
{
    return (*(const struct history_packet *const *)element)->tracked.number;
}

static int by_number(const void *a, const void *b)
{
    return (number_at(a) > number_at(b)) - (number_at(a) < number_at(b));
}

static int against_number(const void *number, const void *element)
{
    return (*(const uint64_t *)number > number_at(element)) -
           (*(const uint64_t *)number < number_at(element));
}

static bool holds(const GPtrArray *packets, uint64_t number)
{
    return packets->len > 0 &&
           bsearch(&number, packets->pdata, packets->len, sizeof(gpointer), against_number);
}

static bool holds_run(const GPtrArray *packets, struct run run)
{
    return run.last == 0 || (holds(packets, run.first) && holds(packets, run.last));
}

/*
 * Some of a call's packets may have found no room among the pinned ones. Without its reply it must not seem
 * to wait, and without its transfers its reply would seem to overstate them. But a call that was waiting at
 * the trigger may be the trouble, so that one needs no transfers. Without the hole that may hide its reply,
 * a stall would seem to be a hang.
 */
static bool is_whole(const struct history *h, const struct tracked_call *call, const GPtrArray *packets)
{
    const bool may_be_trouble =
        call->reply.last == 0 || (call->call.first <= h->frozen.last && call->reply.last >= h->frozen.last);

    for (guint i = 0; call->transfers && !may_be_trouble && !call->cited && i < call->transfers->len; i++)
        if (!holds_run(packets, g_array_index(call->transfers, struct run, i)))
            return false;
    if (call->overdue && needs_holes(h, call) &&
        !holds_run(packets, g_array_index(call->holes, struct run, 0)))
        return false;
    return holds(packets, call->call.last) && holds_run(packets, call->reply);
}

static void add_calls(const struct history *h, const GQueue *calls, const GPtrArray *packets,
                      struct comments *comments)
{
    for (const GList *link = calls->head; link; link = link->next)
        if (is_whole(h, link->data, packets))
            comments_add_call(comments, link->data);
}

GPtrArray *history_packets(const struct history *h, struct comments *comments)
{
    GPtrArray *packets = g_ptr_array_copy(h->pinned, NULL, NULL);

    for (const GList *link = h->blocks.head; link; link = link->next) {
        struct block *block = link->data;

        for (size_t at = 0; at < block->used; at += size_for(packet_at(block, at)->captured))
            g_ptr_array_add(packets, packet_at(block, at));
    }
    g_ptr_array_sort(packets, by_number);
    for (guint i = 0; i < packets->len; i++) {
        const struct history_packet *packet = packets->pdata[i];

        if (packet->tracked.kind == PACKET_MEMBER)
            comments_keep(comments, &packet->tracked);
    }
    comments_end(comments);
    add_calls(h, &h->recent, packets, comments);
    add_calls(h, &h->ended, packets, comments);
    add_calls(h, &h->cited, packets, comments);
    return packets;
}
