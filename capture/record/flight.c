/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "flight.h"

#include "edit/headers_only.h"
#include "file/feed.h"
#include "history.h"

/* An open finding may be withdrawn by an ACK that shows a hole, or by the count of the packets dropped before
 * it. */
#define SETTLING_TIME (300 * RDM1_MILLISECOND)

enum {
    /* The analysis tells this many spans of drops apart, and each takes two samples. */
    MAX_SAMPLES = 2 * RDM1_MAX_DROP_SPANS
};

/* The time and the drop count of a statistics block, which followed the packet `after`. */
struct sample {
    uint64_t after, dropped;
    int64_t ns, start_ns;
    bool drops_known;
};

struct flight {
    struct flight_settings settings;
    struct feed feed;
    struct tracker *tracker;
    struct editor *editor;
    struct history *history;
    struct rdm1_report *whole, *excerpt;
    uint64_t number;
    uint32_t link_type;
    struct tracked_packet next; /* of the packet that the editor passes on next */
    GArray *samples;            /* the latest, and those around each rise of the drop count */

    enum flight_state state;
    int64_t complete_ns;          /* by the engine's clock */
    struct rdm1_finding *trigger; /* or NULL */
    bool requested;

    GPtrArray *packets;
    struct comments *comments;
};

static void start_trigger(struct flight *f, int64_t wait_ns)
{
    if (f->state != FLIGHT_WATCHING)
        return;
    f->state = FLIGHT_TRIGGERED;
    f->complete_ns = rdm1_later(rdm1_engine_coverage(f->feed.engine)->last_ns, wait_ns);
}

static void on_finding(void *context, struct rdm1_finding *finding)
{
    struct flight *f = context;

    if (finding->state == RDM1_FINDING_WITHDRAWN || !rdm1_policy_fails(&f->settings.policy, finding, false))
        return;
    if (finding->revision == 0)
        history_add_finding(f->history, finding);
    if (f->state != FLIGHT_WATCHING)
        return;
    f->trigger = rdm1_finding_ref(finding);
    start_trigger(f, MAX(f->settings.after_ns, finding->state == RDM1_FINDING_OPEN ? SETTLING_TIME : 0));
}

/* The editor may hold packets back, so what the tracker says of each takes the same way to the history. */
static void on_tracked(void *context, const struct tracked_packet *packet)
{
    struct flight *f = context;

    if (packet->connection)
        tracked_connection_ref(packet->connection);
    editor_add_other(f->editor, packet, sizeof *packet);
}

static bool on_call_ended(void *context, struct tracked_call *call)
{
    return history_call_ended(((struct flight *)context)->history, call);
}

static void take_tracked(void *context, const void *item)
{
    struct flight *f = context;
    const struct tracked_packet *packet = item;

    if (packet->number > f->next.number)
        f->next = *packet;
    else
        history_promote(f->history, packet);
}

static void take_edited(void *context, const struct rdm1_captured *packet)
{
    struct flight *f = context;

    history_add(f->history, &f->next, packet);
}

struct flight *flight_new(const struct flight_settings *settings)
{
    struct flight *f = g_new0(struct flight, 1);
    struct rdm1_options options = rdm1_default_options();

    options.analysis.stall_ms = settings->stall_ms;
    f->settings = *settings;
    f->tracker = tracker_new(&(struct tracker_calls){on_tracked, on_call_ended, f});
    f->editor = headers_only_new(&(struct editor_sink){take_edited, take_tracked, f});
    f->history = history_new(settings->memory, settings->stall_ms * RDM1_MILLISECOND, f->tracker);
    f->whole = rdm1_report_new(&settings->policy);
    f->samples = g_array_new(FALSE, FALSE, sizeof(struct sample));

    const struct rdm1_listener listeners[] = {editor_attach(f->editor, &options),
                                              tracker_listener(f->tracker),
                                              rdm1_report_listener(f->whole),
                                              {.finding = on_finding, .context = f}};
    f->feed.engine =
        rdm1_engine_new(&options, tracker_observer(f->tracker), listeners, G_N_ELEMENTS(listeners));
    return f;
}

void flight_free(struct flight *f)
{
    editor_flush(f->editor);
    rdm1_engine_free(f->feed.engine);
    editor_free(f->editor);
    g_clear_pointer(&f->comments, comments_free);
    g_clear_pointer(&f->packets, g_ptr_array_unref);
    g_clear_pointer(&f->excerpt, rdm1_report_free);
    history_free(f->history);
    tracker_free(f->tracker);
    rdm1_report_free(f->whole);
    rdm1_finding_unref(f->trigger);
    g_array_unref(f->samples);
    g_free(f);
}

static void add_sample(struct flight *f, const struct rdm1_statistics *statistics)
{
    const struct sample sample = {f->number, statistics->counters[RDM1_ISB_IFDROP], statistics->ns,
                                  statistics->start_ns, statistics->present >> RDM1_ISB_IFDROP & 1};
    GArray *samples = f->samples;
    const struct sample *last =
        samples->len >= 2 ? &g_array_index(samples, struct sample, samples->len - 1) : NULL;

    if (last && last[0].dropped == sample.dropped && last[-1].dropped == sample.dropped)
        g_array_set_size(samples, samples->len - 1);
    else if (samples->len == MAX_SAMPLES)
        g_array_remove_index(samples, 0);
    g_array_append_val(samples, sample);
}

static bool has_trouble(struct flight *f)
{
    rdm1_report_refresh(f->whole, rdm1_engine_coverage(f->feed.engine));
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        if (f->whole->failing[rule] > 0)
            return true;
    return f->requested;
}

/* Only a statistics block ends the recording, so that the drops up to then are known. */
static void end_if_due(struct flight *f)
{
    if (f->state != FLIGHT_TRIGGERED || rdm1_engine_coverage(f->feed.engine)->last_ns < f->complete_ns)
        return;
    f->state = has_trouble(f) ? FLIGHT_COMPLETE : FLIGHT_WATCHING;
    if (f->state == FLIGHT_COMPLETE)
        return;
    g_clear_pointer(&f->trigger, rdm1_finding_unref);
    history_freeze(f->history, 0);
}

enum flight_state flight_take(struct flight *f, struct source *source, enum source_item item)
{
    const enum flight_state before = f->state;

    if (item == SOURCE_PACKET) {
        f->number = tracker_begin(f->tracker);
        editor_begin(f->editor, &source->packet);
    }
    feed_item(&f->feed, source, item);
    if (item == SOURCE_PACKET) {
        f->link_type = source->packet.link_type;
        tracker_end(f->tracker, &source->packet);
        editor_end(f->editor, &source->packet);
    } else if (item == SOURCE_STATISTICS) {
        editor_advance(f->editor, source->statistics.ns);
        add_sample(f, &source->statistics);
    }
    if (before == FLIGHT_WATCHING && f->state == FLIGHT_TRIGGERED)
        history_freeze(f->history, f->number);
    if (item == SOURCE_STATISTICS)
        end_if_due(f);
    return f->state;
}

void flight_trigger(struct flight *f)
{
    f->requested = true;
    if (f->state == FLIGHT_WATCHING)
        history_freeze(f->history, f->number);
    start_trigger(f, f->settings.after_ns);
}

enum rdm1_rule_id flight_trigger_rule(const struct flight *f)
{
    return f->trigger ? f->trigger->rule : RULE_COUNT;
}

struct replay {
    struct source source;
    const struct flight *flight;
    guint packets, samples; /* that have been given */
    char *comment;
};

static enum source_item replay_next(struct source *source, GError **error G_GNUC_UNUSED)
{
    struct replay *r = (struct replay *)source;
    const struct flight *f = r->flight;
    const struct history_packet *packet = r->packets < f->packets->len ? f->packets->pdata[r->packets] : NULL;
    const struct sample *sample =
        r->samples < f->samples->len ? &g_array_index(f->samples, struct sample, r->samples) : NULL;

    if (sample && (!packet || sample->after < packet->tracked.number)) {
        r->samples++;
        source->statistics = (struct rdm1_statistics){sample->ns, .start_ns = sample->start_ns};
        rdm1_statistics_set(&source->statistics, RDM1_ISB_USRDELIV, r->packets);
        if (sample->drops_known)
            rdm1_statistics_set(&source->statistics, RDM1_ISB_IFDROP, sample->dropped);
        return SOURCE_STATISTICS;
    }
    if (!packet)
        return SOURCE_END;
    g_free(r->comment);
    r->comment = comments_text(f->comments, packet->tracked.number, r->packets++ == 0, NULL);
    source->packet = (struct rdm1_captured){{packet->bytes, packet->captured, packet->length},
                                            packet->ns,
                                            .link_type = f->link_type,
                                            .description = packet->description,
                                            .excerpt = r->comment};
    return SOURCE_PACKET;
}

static void replay_close(struct source *source)
{
    g_free(((struct replay *)source)->comment);
    g_free(source);
}

struct source *flight_replay(struct flight *f)
{
    struct replay *r = g_new(struct replay, 1);

    *r = (struct replay){{.next = replay_next, .close = replay_close}, .flight = f};
    return &r->source;
}

static struct source *open_replay(void *flight, GError **error G_GNUC_UNUSED)
{
    return flight_replay(flight);
}

struct flight_result flight_finish(struct flight *f)
{
    GError *error = NULL;

    rdm1_engine_finish(f->feed.engine);
    editor_flush(f->editor);
    f->comments = comments_new(f->settings.stall_ms);
    f->packets = history_packets(f->history, f->comments);
    f->excerpt = comments_check(f->comments, f->whole, open_replay, f, &error);
    return (struct flight_result){f->whole, f->excerpt, f->packets->len};
}
