/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "live.h"

#include "wall_clock.h"

enum {
    SAMPLE_PERIOD_US = 250000,
    /* While packets keep arriving, the clock is read once for every this many packets. */
    PACKETS_PER_CHECK = 1024,
};

static struct statistics counts_at(const struct live *live, uint64_t time)
{
    return (struct statistics){.start = live->start,
                               .time = time,
                               .written = live->packets,
                               .dropped = live->drops.current.dropped,
                               .drops_known = live->dropped != NULL};
}

/*
 * Sets the source's statistics from the latest drop sample that is not after `time`. Returns false if there
 * is no new sample.
 */
static bool take_samples(struct live *live, uint64_t time)
{
    struct rdm1_statistics *statistics = &live->source.statistics;
    const struct drop_sample *sample = &live->drops.current;

    if (!drop_samples_next(&live->drops, time))
        return false;
    while (drop_samples_next(&live->drops, time))
        continue;
    *statistics = (struct rdm1_statistics){(int64_t)sample->time, .start_ns = (int64_t)live->start};
    rdm1_statistics_set(statistics, RDM1_ISB_USRDELIV, live->packets);
    if (live->dropped)
        rdm1_statistics_set(statistics, RDM1_ISB_IFDROP, sample->dropped);
    return true;
}

static void add_sample(struct live *live, uint64_t time)
{
    drop_samples_add(&live->drops, time, live->dropped ? live->dropped(live) : 0);
}

static bool statistics_are_due(struct live *live)
{
    const gint64 now = g_get_monotonic_time();

    if (now < live->next_sample)
        return false;
    live->next_sample = now + SAMPLE_PERIOD_US;
    add_sample(live, wall_clock());
    return take_samples(live, live->settled(live));
}

static enum source_item next_item(struct live *live, GError **error)
{
    if (live->item == SOURCE_PACKET && live->packets % PACKETS_PER_CHECK == 0 && statistics_are_due(live))
        return SOURCE_STATISTICS;

    const enum source_item item = live->receive(live, error);
    live->packets += item == SOURCE_PACKET;
    if (item == SOURCE_IDLE && statistics_are_due(live))
        return SOURCE_STATISTICS;
    if (item != SOURCE_END || !live->stopped)
        return item;
    add_sample(live, live->stopped);
    live->stopped = 0;
    take_samples(live, UINT64_MAX);
    return SOURCE_STATISTICS;
}

static enum source_item live_next(struct source *source, GError **error)
{
    struct live *live = (struct live *)source;

    return live->item = next_item(live, error);
}

static const struct pcapng_block *live_block(struct source *source)
{
    struct live *live = (struct live *)source;

    if (live->item == SOURCE_PACKET) {
        pcapng_begin_packet(&live->block, 0, (uint64_t)source->packet.ns, source->packet.bytes);
        pcapng_end(&live->block);
    } else {
        const struct statistics counts = counts_at(live, live->drops.current.time);
        statistics_build(&live->block, &counts);
    }
    return &live->block;
}

static void live_close(struct source *source)
{
    struct live *live = (struct live *)source;

    drop_samples_clear(&live->drops);
    pcapng_block_clear(&live->block);
    live->close(live);
}

void live_begin(struct live *live)
{
    live->source = (struct source){
        .packet.link_type = live->link_type, .next = live_next, .block = live_block, .close = live_close};
    live->start = wall_clock();
    live_set_port(live, live->port);
}

void live_set_port(struct live *live, const struct rdm1_port *port)
{
    char text[RDM1_PORT_TEXT_SIZE];

    /* Intern the text: the engine assumes that descriptions at the same address are equal. */
    live->source.packet.description = port ? g_intern_string(rdm1_port_format(port, text)) : NULL;
}

void live_stop(struct live *live, GError **error)
{
    live->stopped = wall_clock();
    live->stop(live, error);
    /* Take no more periodic samples, so that no statistics are later than the stop. */
    live->next_sample = G_MAXINT64;
}
