/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output.h"

#include <string.h>
#include <unistd.h>

#include "metadata.h"
#include "series.h"
#include "statistics.h"
#include "trace.h"
#include "verbs/sysfs.h"
#include "wall_clock.h"

#define NEVER UINT64_MAX
#define STATISTICS_PERIOD NS_PER_SECOND

enum {
    /* The most characters that a counter's value adds to the comment line. */
    COUNTER_DIGITS = 20,
    /* The size of a packet block without the packet's bytes. */
    PACKET_OVERHEAD = PCAPNG_PACKET_DATA + 3 + PCAPNG_TRAILER_SIZE,
};

struct change {
    uint64_t time;
    struct rdm1_port port;
};

/* A span is the packets of one interface block. It begins with a file, or with a change of the port. */
struct span {
    uint32_t interface;
    uint64_t start, offered;
    uint64_t statistics_due;
    uint64_t header_size;
    uint64_t offset, earlier_packets; /* the file's size and packet count just after the interface block */
};

struct output {
    const struct options *options;
    const struct verbs_inventory *inventory;
    struct live *live;
    struct trace *trace; /* NULL after a failed rotation */
    struct span span;
    struct rdm1_port *port;
    GTree *counters; /* the port's error counters when the last span ended */
    struct drop_samples drops;
    uint64_t reported_drops; /* the source's drop count when the last span ended */
    uint64_t last_packet;    /* the time of the latest packet */
    uint64_t settled;        /* the `settled` time of the last tick */
    bool has_statistics;     /* the current file has a periodic statistics block */
    GQueue changes;
    uint64_t rotate_at, next_event;
    uint64_t reserve; /* the bytes to reserve for a span's closing statistics */
    struct output_totals totals;
    GError *error;
};

static GError **first_error(struct output *output)
{
    return output->error ? NULL : &output->error;
}

static bool flush(struct output *output)
{
    return output->trace && pcapng_writer_flush(output->trace->writer, first_error(output));
}

static void begin_span(struct output *output, uint64_t time)
{
    const struct trace_interface interface = {.name = output->options->interface,
                                              .link_type = output->live->link_type,
                                              .snaplen = output->live->snaplen,
                                              .filter = output->options->filter,
                                              .port = output->port};
    const uint64_t before = pcapng_writer_size(output->trace->writer);

    output->span = (struct span){.interface = trace_add_interface(output->trace, &interface),
                                 .start = time,
                                 .statistics_due = time + STATISTICS_PERIOD};
    output->span.offset = pcapng_writer_size(output->trace->writer);
    output->span.header_size = output->span.offset - before;
    output->span.earlier_packets = pcapng_writer_packets(output->trace->writer);
    flush(output);
}

/*
 * Returns the comment with the error counters since the last call, or NULL if there is no port or it has no
 * counters.
 */
static char *take_counters(struct output *output)
{
    if (!output->port)
        return NULL;

    g_autoptr(GTree) before = output->counters;
    output->counters = verbs_error_counters(output->port);
    return before && g_tree_nnodes(output->counters)
               ? metadata_counters(output->port, before, output->counters)
               : NULL;
}

static void sample_drops(struct output *output)
{
    struct live *live = output->live;
    const uint64_t now = wall_clock();

    drop_samples_add(&output->drops, now, live->dropped ? live->dropped(live) : 0);
}

/*
 * Returns the span's counts as of the current drop sample. Packets that a failed write lost count as dropped.
 */
static struct statistics count_span(const struct output *output, uint64_t time)
{
    const struct span *span = &output->span;
    const uint64_t written = pcapng_writer_packets(output->trace->writer) - span->earlier_packets;

    return (struct statistics){
        .interface = span->interface,
        .start = span->start,
        .time = time,
        .written = written,
        .dropped = output->drops.current.dropped - output->reported_drops + span->offered - written,
        .drops_known = output->live->dropped != NULL,
    };
}

static void close_span(struct output *output, uint64_t time, const char *ended_early)
{
    struct pcapng_writer *writer = output->trace->writer;
    g_autofree char *counters = take_counters(output);

    /* On a full disk, remove the last few packets to make room for the statistics, which matter more. */
    if (!flush(output) && pcapng_writer_size(writer) > output->span.offset)
        pcapng_writer_make_room(writer, STATISTICS_SIZE + (counters ? strlen(counters) : 0));

    struct statistics statistics = count_span(output, time);
    statistics.closing = true;
    statistics.counters = counters;
    statistics.ended_early = ended_early;
    statistics_write(writer, &statistics);
    output->totals.written += statistics.written;
    output->totals.dropped += statistics.dropped;
    output->reported_drops = output->drops.current.dropped;
}

/*
 * Closes a span that another will follow, and returns the time of the boundary. That is `time`, unless
 * packets were dropped around then; the boundary then moves back, so that the drops lie within the span that
 * counts them.
 */
static uint64_t end_span(struct output *output, uint64_t time)
{
    struct drop_samples *drops = &output->drops;

    sample_drops(output);
    while (drop_samples_next(drops, time))
        continue;
    if (drop_samples_rising(drops))
        time = MIN(time, MAX(MAX(drops->current.time, output->last_packet), output->span.start));
    close_span(output, time, NULL);
    return time;
}

static bool rotates(const struct options *options)
{
    return options->rotate_bytes || options->rotate_ns;
}

static void open_file(struct output *output, uint64_t time)
{
    const struct options *options = output->options;
    const uint64_t number = output->totals.files + 1;
    g_autofree char *path = rotates(options) ? series_name(options->path, number) : g_strdup(options->path);
    g_autofree char *comment = rotates(options) ? series_comment(number) : NULL;

    output->trace =
        trace_open_with_comment(path, options->force, "rdm1cap", output->inventory, comment, &output->error);
    if (!output->trace)
        return;
    pcapng_writer_bypass_cache(output->trace->writer);
    output->totals.files = number;
    output->has_statistics = false;
    if (options->keep && number > options->keep) {
        g_autofree char *oldest = series_name(options->path, number - options->keep);

        unlink(oldest);
    }
    begin_span(output, time);
}

static void rotate(struct output *output, uint64_t time)
{
    const uint64_t boundary = end_span(output, time);

    if (trace_close(g_steal_pointer(&output->trace), first_error(output)) && !output->error)
        open_file(output, boundary);
}

/*
 * A file that has only its headers is never full, so that a packet larger than the limit can still be
 * written.
 */
static bool is_full(const struct output *output, uint64_t more)
{
    const struct pcapng_writer *writer = output->trace->writer;

    return output->options->rotate_bytes && (pcapng_writer_packets(writer) || output->has_statistics) &&
           pcapng_writer_size(writer) + more + output->reserve > output->options->rotate_bytes;
}

/* Writes a statistics block for the current drop sample, if a period has passed or the clock was set back. */
static void report_sample(struct output *output)
{
    const uint64_t time = output->drops.current.time, due = output->span.statistics_due;

    if (time < due && time + STATISTICS_PERIOD >= due)
        return;
    if (is_full(output, STATISTICS_SIZE)) {
        rotate(output, MAX(time, output->last_packet));
        return;
    }

    const struct statistics statistics = count_span(output, time);
    statistics_write(output->trace->writer, &statistics);
    output->has_statistics = true;
    /* Count from `due`, so that the delays of the ticks do not add up. */
    output->span.statistics_due =
        (time >= due && time < due + STATISTICS_PERIOD ? due : time) + STATISTICS_PERIOD;
}

static void schedule(struct output *output)
{
    const struct change *change = g_queue_peek_head(&output->changes);

    output->next_event = MIN(output->rotate_at, change ? change->time : NEVER);
}

/* Applies the oldest port change, at its own time or at `latest` if that is earlier. */
static void apply_change(struct output *output, uint64_t latest)
{
    g_autofree struct change *change = g_queue_pop_head(&output->changes);
    const uint64_t time = MIN(change->time, latest);

    *output->port = change->port;
    if (is_full(output, output->span.header_size + RDM1_PORT_TEXT_SIZE + output->reserve)) {
        rotate(output, time);
        return;
    }

    const uint64_t boundary = end_span(output, time);
    if (flush(output) && !output->error)
        begin_span(output, boundary);
    else
        trace_close(g_steal_pointer(&output->trace), NULL);
}

static void advance(struct output *output, uint64_t time)
{
    const uint64_t period = output->options->rotate_ns;

    for (; output->next_event <= time && !output->error; schedule(output)) {
        if (output->next_event != output->rotate_at) {
            apply_change(output, time);
            continue;
        }
        rotate(output, output->rotate_at);
        /* Periods that were skipped, as when the clock is set forward, get no files. */
        output->rotate_at += ((time - output->rotate_at) / period + 1) * period;
    }
}

static void output_free(struct output *output)
{
    g_queue_clear_full(&output->changes, g_free);
    drop_samples_clear(&output->drops);
    g_clear_pointer(&output->counters, g_tree_unref);
    g_free(output->port);
    g_free(output);
}

struct output *output_open(const struct options *options, const struct verbs_inventory *inventory,
                           struct live *live, const struct rdm1_port *port, GError **error)
{
    /* Check the rotation's file names now, instead of failing hours later. */
    if (rotates(options) && !series_clear(options->path, options->force, error))
        return NULL;

    const uint64_t now = wall_clock();
    struct output *output = g_new0(struct output, 1);
    output->options = options;
    output->inventory = inventory;
    output->live = live;
    output->rotate_at = options->rotate_ns ? now + options->rotate_ns : NEVER;
    output->reserve =
        STATISTICS_SIZE + (options->rotate_bytes > PCAPNG_WRITER_BUFFER ? PCAPNG_MAX_PADDING : 0);
    if (port) {
        output->port = g_memdup2(port, sizeof *port);
        output->counters = verbs_error_counters(port);

        g_autofree char *line = metadata_counters(port, output->counters, output->counters);
        output->reserve += strlen(line) + (uint64_t)g_tree_nnodes(output->counters) * COUNTER_DIGITS;
    }
    schedule(output);
    open_file(output, now);
    if (!output->error)
        return output;
    output_close(output, &(struct output_end){now, NULL}, &(struct output_totals){0}, error);
    return NULL;
}

bool output_packet(struct output *output, const struct rdm1_captured *packet)
{
    const uint64_t time = (uint64_t)packet->ns;

    if (G_UNLIKELY(time >= output->next_event))
        advance(output, time);
    if (!output->error && is_full(output, PACKET_OVERHEAD + packet->bytes.captured))
        rotate(output, time);
    if (G_UNLIKELY(output->error)) {
        output->totals.dropped++;
        return false;
    }
    output->span.offered++;
    output->last_packet = time;
    return pcapng_write_captured(output->trace->writer, output->span.interface, packet) || flush(output);
}

bool output_tick(struct output *output, uint64_t settled)
{
    sample_drops(output);
    output->settled = settled;
    advance(output, settled);
    while (!output->error && drop_samples_next(&output->drops, settled))
        report_sample(output);
    /*
     * A buffer that fills within a tick is written soon enough, and flushing it would break its page
     * alignment.
     */
    return !output->error && pcapng_writer_flush_if_slow(output->trace->writer, &output->error);
}

void output_change_port(struct output *output, const struct rdm1_port *port)
{
    const struct change change = {wall_clock(), *port};

    g_queue_push_tail(&output->changes, g_memdup2(&change, sizeof change));
    schedule(output);
}

int output_fd(const struct output *output)
{
    return pcapng_writer_fd(output->trace->writer);
}

bool output_close(struct output *output, const struct output_end *end, struct output_totals *totals,
                  GError **error)
{
    const uint64_t start = MIN(output->span.start, wall_clock()); /* the clock may have been set back */
    const uint64_t time = MAX(MAX(end->time, start), MAX(output->last_packet, output->settled));

    while (output->changes.length && !output->error)
        apply_change(output, time);
    sample_drops(output);
    while (drop_samples_next(&output->drops, NEVER))
        continue;
    if (output->trace) {
        close_span(output, time, end->early);
        trace_close(output->trace, first_error(output));
    } else {
        /* The file that would have counted these drops could not be created. */
        output->totals.dropped += output->drops.current.dropped - output->reported_drops;
    }
    *totals = output->totals;

    GError *failure = output->error;
    output_free(output);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
