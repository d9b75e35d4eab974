/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * flight_file IN OUT MEMORY_BYTES AFTER_MS: what --on-trouble would have made of the packets of a
 * file, with a memory so small that a test's few packets overflow it. It exits 1 after trouble.
 */
#include <stdio.h>
#include <stdlib.h>

#include "core/analysis/judge.h"
#include "core/report/cause.h"
#include "file/reader.h"
#include "record/flight.h"
#include "record/statistics.h"

#define SAMPLE_PERIOD (250 * RDM1_MILLISECOND)

struct player {
    struct flight *flight;
    int64_t start_ns, sample_ns;
    uint64_t packets, dropped;
};

/* Gives statistics as a live source does, up to this time. Returns whether the recording goes on. */
static bool play_until(struct player *p, int64_t ns)
{
    for (; p->start_ns != 0 && p->sample_ns < ns;
         p->sample_ns += MAX(SAMPLE_PERIOD, (ns - p->sample_ns) / 64)) {
        struct source source = {.statistics = {.ns = p->sample_ns, .start_ns = p->start_ns}};

        rdm1_statistics_set(&source.statistics, RDM1_ISB_USRDELIV, p->packets);
        rdm1_statistics_set(&source.statistics, RDM1_ISB_IFDROP, p->dropped);
        if (flight_take(p->flight, &source, SOURCE_STATISTICS) == FLIGHT_COMPLETE)
            return false;
    }
    return true;
}

static void play(struct player *p, struct source *source, GError **error)
{
    for (enum source_item item; (item = source_next(source, error)) != SOURCE_END;) {
        if (item == SOURCE_STATISTICS) {
            const int64_t ns = source->statistics.ns;

            if (!play_until(p, ns))
                return;
            p->dropped = source->statistics.counters[RDM1_ISB_IFDROP];
            p->sample_ns = ns;
            if (!play_until(p, ns + 1))
                return;
        } else if (item == SOURCE_PACKET) {
            if (p->start_ns == 0)
                p->start_ns = p->sample_ns = source->packet.ns;
            if (!play_until(p, source->packet.ns))
                return;
            source->packet.interface = 0;
            source->packet.description = g_intern_string(source->packet.description);
            p->packets++;
            flight_take(p->flight, source, item);
        }
    }
    p->sample_ns = MAX(source->packet.ns, source->statistics.ns);
    play_until(p, p->sample_ns + 1);
}

static void write_held(struct flight *flight, struct pcapng_writer *writer)
{
    struct source *source = flight_replay(flight);
    struct pcapng_block block = {0};
    const uint8_t nanoseconds = 9;
    bool has_interface = false;
    GError *none = NULL;

    pcapng_begin_section(&block);
    pcapng_end(&block);
    pcapng_write_block(writer, &block);
    for (enum source_item item; (item = source_next(source, &none)) != SOURCE_END;) {
        const struct rdm1_statistics *s = &source->statistics;

        if (item == SOURCE_PACKET && !has_interface) {
            pcapng_begin_interface(&block, (uint16_t)source->packet.link_type, 0);
            pcapng_put_option(&block, PCAPNG_IF_TSRESOL, &nanoseconds, 1);
            pcapng_put_text_option(&block, PCAPNG_IF_DESCRIPTION, source->packet.description);
            pcapng_end_options(&block);
            pcapng_end(&block);
            has_interface = pcapng_write_block(writer, &block);
        }
        if (item == SOURCE_PACKET)
            pcapng_write_captured(writer, 0, &source->packet);
        else if (has_interface)
            statistics_write(writer, &(struct statistics){0, (uint64_t)s->start_ns, (uint64_t)s->ns,
                                                          s->counters[RDM1_ISB_USRDELIV],
                                                          s->counters[RDM1_ISB_IFDROP], .drops_known = true});
    }
    pcapng_block_clear(&block);
    source_close(source);
}

int main(int argc, char **argv)
{
    GError *error = NULL;
    struct source *source = argc >= 5 ? reader_open(argv[1], &error) : NULL;
    struct pcapng_writer *writer = source ? pcapng_writer_open(argv[2], true, &error) : NULL;

    if (!writer) {
        fprintf(stderr, "%s\n", error ? error->message : "usage: flight_file IN OUT MEMORY_BYTES AFTER_MS");
        return 2;
    }

    struct player player = {.flight = flight_new(&(struct flight_settings){
                                strtoul(argv[3], NULL, 10), strtol(argv[4], NULL, 10) * RDM1_MILLISECOND,
                                RDM1_DEFAULT_STALL_MS, RDM1_DEFAULT_POLICY})};
    play(&player, source, &error);
    g_clear_error(&error);

    const struct flight_result result = flight_finish(player.flight);
    const struct rdm1_finding *cause = rdm1_report_cause(result.whole);
    const int status = cause != NULL;
    if (cause)
        printf("%s\n", rdm1_rules[cause->rule].name);
    write_held(player.flight, writer);
    flight_free(player.flight);
    source_close(source);
    return pcapng_writer_close(writer, NULL) ? status : 2;
}
