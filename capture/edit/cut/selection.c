/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The first pass finds the span of packets that the times select, and the exchanges that reach beyond it or
 * have the XID. The second marks their packets, and learns the state of each connection where it resumes.
 */
#include "selection.h"

#include "file/feed.h"
#include "file/reader.h"

struct chooser {
    const struct cut_input *input;
    const struct criteria *criteria;
    struct selection *selection;
    struct run span;         /* `first` is UINT64_MAX until it has begun, and `last` until it has ended */
    GHashTable *connections; /* of the first pass's tracker that have a part in the cut, by their number */
    GPtrArray *calls;        /* that are kept whole although they do not lie inside the span */
    bool in_first_pass;
    uint32_t stall_ms;
};

static bool is_wanted(const struct chooser *c, const struct tracked_connection *connection)
{
    return !c->criteria->has_connection ||
           c->criteria->has_connection(c->criteria->context,
                                       rdm1_connection_resolve(connection->connection, NULL));
}

static void choose(struct chooser *c, struct tracked_connection *connection)
{
    if (connection->stamp++ == 0)
        g_hash_table_insert(c->connections, GUINT_TO_POINTER(connection->connection->id),
                            tracked_connection_ref(connection));
}

static bool is_in_span(const struct chooser *c, uint64_t number)
{
    return !c->criteria->has_xid && run_has(c->span, number);
}

/* One queue pair may still turn out to be part of a wanted connection, so each is noted. */
static void note_packet(void *context, const struct tracked_packet *packet)
{
    struct chooser *c = context;

    if (packet->kind == PACKET_MEMBER && (is_in_span(c, packet->number) || c->criteria->keeps_openings) &&
        (!packet->connection->has_reply || is_wanted(c, packet->connection)))
        choose(c, packet->connection);
}

/* A call without a reply waits until its connection goes down, or to the end. */
static uint64_t end_of_wait(const struct tracked_call *call)
{
    if (call->reply.last != 0 || call->in_doubt)
        return MAX(call->reply.last, call->call.last);
    return tracked_connection_is_down(call->connection) ? call->connection->latest : UINT64_MAX;
}

static bool note_call(void *context, struct tracked_call *call)
{
    struct chooser *c = context;
    const uint64_t end = end_of_wait(call);
    const bool inside = is_in_span(c, call->call.first) && end <= c->span.last && call->reply.last != 0;

    if (inside || c->span.first > c->span.last || c->span.first == UINT64_MAX || end < c->span.first ||
        call->call.first > c->span.last || (c->criteria->has_xid && call->xid != c->criteria->xid) ||
        (call->in_doubt && is_in_span(c, call->call.first) && is_in_span(c, end)) ||
        !is_wanted(c, call->connection))
        return false;
    choose(c, call->connection);
    tracked_call_add_runs(call, &call->connection->wanted);
    g_ptr_array_add(c->calls, call);
    return true;
}

static int64_t time_of(const struct cut_time *kind, const struct rdm1_captured *packet,
                       const struct rdm1_coverage *clock)
{
    if (kind->of_day)
        return packet->ns;
    /* The clock has not seen this packet yet. After a step backwards it is ahead of the packets' times. */
    const int64_t offset = clock->step_count > 0 ? clock->steps[clock->step_count - 1].offset_ns : 0;
    return clock->packets == 0 ? 0 : rdm1_later(packet->ns, offset) - clock->first_ns;
}

static void move_span(struct chooser *c, uint64_t number, const struct rdm1_captured *packet,
                      const struct rdm1_coverage *clock)
{
    const struct cut_time *from = &c->criteria->from, *to = &c->criteria->to;

    if (c->span.first == UINT64_MAX && (!from->given || time_of(from, packet, clock) >= from->ns))
        c->span.first = number;
    if (c->span.first != UINT64_MAX && c->span.last == UINT64_MAX && to->given &&
        time_of(to, packet, clock) > to->ns)
        c->span.last = number - 1;
}

static void mark(struct selection *selection, uint64_t number)
{
    const guint size = selection->bits->len, wanted = (guint)(number / 8 + 1);

    if (wanted > size)
        memset(g_byte_array_set_size(selection->bits, wanted)->data + size, 0, wanted - size);
    selection->kept += !selection_has(selection, number);
    selection->bits->data[number / 8] |= (uint8_t)(1U << number % 8);
}

static bool keeps(const struct chooser *c, const struct tracked_packet *packet)
{
    const struct tracked_connection *chosen =
        g_hash_table_lookup(c->connections, GUINT_TO_POINTER(packet->connection->connection->id));

    if (!chosen)
        return false;

    /* Without its set-up, it takes an exchange to show which two queue pairs form a connection. */
    const bool first_exchange = c->criteria->keeps_openings || !chosen->connection->start_seen;
    return packet->anchor <= MAX(chosen->set_up_end, first_exchange ? chosen->first_exchange_end : 0) ||
           is_in_span(c, packet->anchor) || runs_have(chosen->wanted, packet->anchor);
}

static void mark_packet(void *context, const struct tracked_packet *packet)
{
    struct chooser *c = context;

    if (packet->connection ? !keeps(c, packet)
                           : packet->kind != PACKET_CONTEXT || !is_in_span(c, packet->number))
        return;
    mark(c->selection, packet->number);
    if (packet->kind == PACKET_MEMBER)
        comments_keep(c->selection->comments, packet);
}

/* An excerpt that is cut again keeps the stall time of its recorder. */
static void take_stall_time(struct chooser *c, const char *text)
{
    struct rdm1_excerpt_comment comment;

    rdm1_excerpt_comment_parse(&comment, text);
    if (comment.stall_ms != 0 && c->stall_ms == RDM1_DEFAULT_STALL_MS)
        c->stall_ms = comment.stall_ms;
    rdm1_excerpt_comment_clear(&comment);
}

static void take_packet(struct chooser *c, struct tracker *tracker, struct feed *feed, struct source *source,
                        GError **error)
{
    const uint64_t number = tracker_begin(tracker);

    if (number == 1 && source->packet.excerpt)
        take_stall_time(c, source->packet.excerpt);
    if (c->in_first_pass)
        move_span(c, number, &source->packet, rdm1_engine_coverage(feed->engine));
    if (feed_item(feed, source, SOURCE_PACKET) == RDM1_FED_UNREAD &&
        !feed_check_link_type(&source->packet, error))
        g_prefix_error(error, "%s has packets whose headers cut does not know: ", c->input->path);
    tracker_end(tracker, &source->packet);
    c->selection->packets = number;
}

/* The second pass reads as many items as the first, since a file that is being written has more by then. */
static bool read_capture(struct chooser *c, const struct tracker_calls *calls, GError **error)
{
    struct selection *selection = c->selection;
    struct source *source = reader_open(c->input->path, error);

    if (!source)
        return false;

    struct tracker *tracker = tracker_new(calls);
    const struct rdm1_listener listeners[] = {tracker_listener(tracker),
                                              rdm1_report_listener(selection->whole)};
    struct feed feed = {.engine = rdm1_engine_new(&c->input->options, tracker_observer(tracker), listeners,
                                                  c->in_first_pass ? 2 : 1)};
    const struct rdm1_coverage *clock = rdm1_engine_coverage(feed.engine);
    int64_t last_packet_ns = 0;
    uint64_t items = 0;
    for (enum source_item item; !*error && (c->in_first_pass || items < selection->items) &&
                                (item = source_next(source, error)) != SOURCE_END;
         items++) {
        if (item == SOURCE_PACKET)
            take_packet(c, tracker, &feed, source, error);
        else
            feed_item(&feed, source, item);
        last_packet_ns = item == SOURCE_PACKET ? clock->last_ns : last_packet_ns;
    }
    /* A recorder that was killed, or is still writing, leaves half a packet at the end. */
    if (items > 0 && g_error_matches(*error, FILE_ERROR, FILE_ERROR_CUT_SHORT)) {
        selection->cut_short = true;
        g_clear_error(error);
    }
    selection->items = items;
    selection->ends_with_packet = clock->last_ns == last_packet_ns;
    rdm1_engine_finish(feed.engine);
    rdm1_engine_free(feed.engine);
    tracker_free(tracker);
    source_close(source);
    return !*error;
}

static gboolean is_unwanted(gpointer key G_GNUC_UNUSED, gpointer connection, gpointer chooser)
{
    return !is_wanted(chooser, connection);
}

/* A call that was never answered is judged by how its connection ended. */
static void complete_choice(struct chooser *c)
{
    GHashTableIter each;

    g_hash_table_foreach_remove(c->connections, is_unwanted, c);
    for (guint i = 0; i < c->calls->len; i++) {
        const struct tracked_call *call = c->calls->pdata[i];
        struct tracked_connection *connection = call->connection;

        if (call->reply.last == 0 && !call->in_doubt && tracked_connection_is_down(connection))
            runs_add(&connection->wanted,
                     (struct run){MAX(connection->last_reply + 1, call->call.first), UINT64_MAX});
    }
    g_hash_table_iter_init(&each, c->connections);
    for (gpointer value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
        const struct tracked_connection *connection = value;

        runs_sort(connection->wanted);
        c->selection->connections += !connection->connection->merged_into;
    }
}

static bool mark_packets(struct chooser *c, GError **error)
{
    complete_choice(c);
    c->selection->comments = comments_new(c->stall_ms);
    c->in_first_pass = false;
    if (c->selection->connections == 0)
        return true;
    if (!read_capture(c, &(struct tracker_calls){mark_packet, .context = c}, error))
        return false;
    comments_end(c->selection->comments);
    for (guint i = 0; i < c->calls->len; i++)
        comments_add_call(c->selection->comments, c->calls->pdata[i]);
    return true;
}

struct selection *selection_new(const struct cut_input *input, const struct criteria *criteria,
                                GError **error)
{
    static const struct criteria nothing = {.from = {true, .ns = INT64_MAX}};
    struct selection *selection = g_new0(struct selection, 1);
    struct chooser c = {input,
                        criteria ? criteria : &nothing,
                        selection,
                        {UINT64_MAX, UINT64_MAX},
                        g_hash_table_new_full(NULL, NULL, NULL, tracked_connection_unref),
                        g_ptr_array_new_with_free_func(tracked_call_free),
                        .in_first_pass = true,
                        .stall_ms = input->options.analysis.stall_ms};

    selection->whole = rdm1_report_new(&input->policy);
    selection->bits = g_byte_array_new();
    if (!read_capture(&c, &(struct tracker_calls){note_packet, note_call, &c}, error) ||
        !mark_packets(&c, error))
        g_clear_pointer(&selection, selection_free);
    g_ptr_array_unref(c.calls);
    g_hash_table_unref(c.connections);
    return selection;
}

void selection_free(struct selection *selection)
{
    rdm1_report_free(selection->whole);
    g_byte_array_unref(selection->bits);
    g_clear_pointer(&selection->comments, comments_free);
    g_free(selection);
}
