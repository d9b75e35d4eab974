/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --on-trouble: gives the packets to the flight recorder, and in the end writes what that holds. */
#include "sink.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/messages.h"
#include "cli/signals.h"
#include "core/report/cause.h"
#include "core/report/text.h"
#include "edit/excerpt/comments.h"
#include "file/destination.h"
#include "flight.h"
#include "metadata.h"
#include "trace.h"
#include "verbs/sysfs.h"

struct trouble_sink {
    struct sink sink;
    const struct options *options;
    const struct verbs_inventory *inventory;
    struct live *live;
    struct flight *flight;
    enum flight_state state;
    bool requested, has_dropped;
    /* A pipe or a device is open from the start. A file is made only when it is written. */
    bool is_open;
    struct destination destination;
    struct rdm1_port port;
    const char *first_description; /* of that port */
    GTree *counters_at_start;      /* NULL without a port */
    char *counters;                /* their change up to the trigger */
};

static void read_counters(struct trouble_sink *s)
{
    if (!s->counters_at_start)
        return;

    g_autoptr(GTree) now = verbs_error_counters(&s->port);
    g_free(s->counters);
    s->counters = g_tree_nnodes(now) ? metadata_counters(&s->port, s->counters_at_start, now) : NULL;
}

static void say_trigger(const struct trouble_sink *s, const char *what)
{
    char after[RDM1_DURATION_SIZE];

    say("%s; recording for another %s", what, rdm1_duration((int64_t)s->options->after_ns, after));
}

static bool take(struct sink *sink, enum source_item item)
{
    struct trouble_sink *s = (struct trouble_sink *)sink;
    const enum flight_state before = s->state;

    s->state = flight_take(s->flight, &s->live->source, item);
    if (item == SOURCE_STATISTICS && !s->has_dropped &&
        s->live->source.statistics.counters[RDM1_ISB_IFDROP] > 0) {
        s->has_dropped = true;
        say("packets are being dropped, which can hide a hang; raise -B, or give a filter");
    }
    if (G_LIKELY(s->state == before))
        return true;
    if (s->state == FLIGHT_WATCHING) {
        say("later packets have shown that there was no trouble; watching again");
    } else if (before == FLIGHT_WATCHING) {
        read_counters(s);
        say_trigger(s, rdm1_rules[flight_trigger_rule(s->flight)].name);
    }
    /* Ending as on a signal takes the packets that still wait, and then the count of drops up to the last. */
    if (s->state == FLIGHT_COMPLETE)
        signals_ask_stop();
    return true;
}

static bool tick(struct sink *sink, uint64_t settled G_GNUC_UNUSED)
{
    struct trouble_sink *s = (struct trouble_sink *)sink;

    if (!signals_got_usr1() || s->requested)
        return true;
    s->requested = true;
    flight_trigger(s->flight);
    if (s->state == FLIGHT_WATCHING) {
        s->state = FLIGHT_TRIGGERED;
        read_counters(s);
        say_trigger(s, "got SIGUSR1");
    }
    return true;
}

static int fd(const struct sink *sink)
{
    const struct trouble_sink *s = (const struct trouble_sink *)sink;

    return s->is_open ? s->destination.fd : -1;
}

/* The file has an interface block for each state of the port, and each counts its own packets and drops. */
struct written_interface {
    const char *description;
    struct statistics statistics;
    uint64_t dropped_before;
};

static void begin_interface(const struct trouble_sink *s, struct trace *trace,
                            struct written_interface *interface, const char *description)
{
    struct rdm1_port port;
    const bool has_port = description && rdm1_port_parse(description, &port) == RDM1_PORT_TEXT_OK;
    const uint32_t id = trace_add_interface(
        trace, &(struct trace_interface){s->options->interface, s->live->link_type, s->live->snaplen,
                                         s->options->filter, .port = has_port ? &port : NULL});
    const struct statistics *before = &interface->statistics;

    *interface = (struct written_interface){description,
                                            {id, before->time != 0 ? before->time : s->live->start,
                                             before->time, .drops_known = s->live->dropped != NULL},
                                            interface->dropped_before + before->dropped};
}

static void write_items(const struct trouble_sink *s, struct trace *trace, const struct output_end *end)
{
    struct source *source = flight_replay(s->flight);
    struct written_interface interface = {0};
    struct statistics *statistics = &interface.statistics;
    GError *none = NULL;

    begin_interface(s, trace, &interface, s->first_description);
    for (enum source_item item; (item = source_next(source, &none)) != SOURCE_END;) {
        if (item == SOURCE_STATISTICS) {
            statistics->time = (uint64_t)source->statistics.ns;
            statistics->dropped = source->statistics.counters[RDM1_ISB_IFDROP] - interface.dropped_before;
            statistics_write(trace->writer, statistics);
            continue;
        }
        if (source->packet.description != interface.description)
            begin_interface(s, trace, &interface, source->packet.description);
        pcapng_write_captured(trace->writer, statistics->interface, &source->packet);
        statistics->written++;
        statistics->time = MAX(statistics->time, (uint64_t)source->packet.ns);
    }
    source_close(source);
    statistics->closing = true;
    statistics->counters = s->counters;
    statistics->ended_early = end->early;
    statistics->time = MAX(statistics->time, statistics->start);
    statistics_write(trace->writer, statistics);
}

static bool open_destination(struct trouble_sink *s, GError **error)
{
    return s->is_open =
               destination_open(&s->destination, s->options->path,
                                DESTINATION_HIDDEN | (s->options->force ? DESTINATION_FORCE : 0), error);
}

/* The file gets its name only when it is whole. */
static bool write_file(struct trouble_sink *s, const struct output_end *end, GError **error)
{
    if (!s->is_open && !open_destination(s, error))
        return false;

    struct trace *trace = trace_begin(pcapng_writer_adopt(s->destination.fd, s->destination.label), "rdm1cap",
                                      s->inventory, NULL);
    write_items(s, trace, end);

    const bool ok = trace_close(trace, error) && destination_publish(&s->destination, error);
    destination_clear(&s->destination);
    return ok;
}

/* The file's own report has the file's frame numbers. */
static void say_diagnosis(const struct flight_result *result, bool written)
{
    const bool same = have_same_cause(result->excerpt, result->whole);
    g_autoptr(GString) text = g_string_new(NULL);

    if (written && !same)
        say("the packets that fitted into --memory do not show this cause; its frame numbers count all that "
            "were seen");
    rdm1_text_diagnosis(text, written && same ? result->excerpt : result->whole);
    fputs(text->str, stderr);
}

static int close_sink(struct sink *sink, const struct output_end *end, struct sink_result *outcome)
{
    struct trouble_sink *s = (struct trouble_sink *)sink;
    GError *error = NULL;

    if (s->state == FLIGHT_WATCHING)
        read_counters(s);

    const struct flight_result result = flight_finish(s->flight);
    const bool written = write_file(s, end, &error);
    if (written) {
        g_autofree char *dropped =
            g_strdup_printf("%" PRIu64 " dropped", result.whole->coverage.dropped_packets);

        say("%" PRIu64 " of %" PRIu64 " packet%s written, %s", result.packets, result.whole->packets,
            rdm1_plural(result.whole->packets), s->live->dropped ? dropped : "drops unknown");
    } else {
        say_error(error);
    }
    outcome->trouble = s->requested || rdm1_report_cause(result.whole);
    if (outcome->trouble)
        say_diagnosis(&result, written);
    flight_free(s->flight);
    g_clear_pointer(&s->counters_at_start, g_tree_unref);
    g_free(s->counters);
    g_free(s);
    return written && !outcome->trouble ? EXIT_SUCCESS : EXIT_FAILURE;
}

struct sink *trouble_sink_open(const struct options *options, const struct verbs_inventory *inventory,
                               struct live *live, const struct rdm1_port *port, GError **error)
{
    struct trouble_sink *s = g_new(struct trouble_sink, 1);

    *s = (struct trouble_sink){{take, tick, NULL, fd, close_sink},
                               options,
                               inventory,
                               live,
                               .first_description = live->source.packet.description};
    /* A file that cannot be made is refused now, and not days later. */
    if (!open_destination(s, error)) {
        g_free(s);
        return NULL;
    }
    if (s->destination.created) {
        close(s->destination.fd);
        destination_clear(&s->destination);
        s->is_open = false;
    }
    if (port) {
        s->port = *port;
        s->counters_at_start = verbs_error_counters(port);
    }
    s->flight = flight_new(&(struct flight_settings){
        (size_t)options->memory_mib << 20, (int64_t)options->after_ns, options->stall_ms, options->policy});
    return &s->sink;
}
