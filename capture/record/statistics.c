/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "statistics.h"

void statistics_build(struct pcapng_block *block, const struct statistics *statistics)
{
    g_autofree char *ending = statistics->ended_early
                                  ? g_strconcat("recording/1 ended_early=", statistics->ended_early, NULL)
                                  : NULL;

    pcapng_begin(block, PCAPNG_STATISTICS);
    pcapng_put32(block, statistics->interface);
    pcapng_put_time(block, statistics->time);
    pcapng_put_text_option(block, PCAPNG_OPT_COMMENT, ending);
    pcapng_put_text_option(block, PCAPNG_OPT_COMMENT, statistics->counters);
    pcapng_put_time_option(block, PCAPNG_ISB_START, statistics->start);
    if (statistics->closing)
        pcapng_put_time_option(block, PCAPNG_ISB_END, statistics->time);
    /* An unknown drop count is omitted, because 0 would claim that nothing was dropped. */
    if (statistics->drops_known) {
        pcapng_put_count_option(block, PCAPNG_ISB_RECEIVED, statistics->written + statistics->dropped);
        pcapng_put_count_option(block, PCAPNG_ISB_DROPPED, statistics->dropped);
    }
    pcapng_put_count_option(block, PCAPNG_ISB_DELIVERED, statistics->written);
    pcapng_end_options(block);
    pcapng_end(block);
}

void statistics_write(struct pcapng_writer *writer, const struct statistics *statistics)
{
    struct pcapng_block block = {0};

    statistics_build(&block, statistics);
    pcapng_write_block(writer, &block);
    pcapng_block_clear(&block);
}

void drop_samples_add(struct drop_samples *samples, uint64_t time, uint64_t dropped)
{
    /* After the clock was set back, samples with later times would block the queue, so discard them. */
    for (const struct drop_sample *last; (last = g_queue_peek_tail(&samples->waiting)) && last->time > time;)
        g_free(g_queue_pop_tail(&samples->waiting));
    g_queue_push_tail(&samples->waiting,
                      g_memdup2(&(struct drop_sample){time, dropped}, sizeof(struct drop_sample)));
}

bool drop_samples_next(struct drop_samples *samples, uint64_t time)
{
    const struct drop_sample *next = g_queue_peek_head(&samples->waiting);

    if (!next || next->time > time)
        return false;
    samples->current = *next;
    g_free(g_queue_pop_head(&samples->waiting));
    return true;
}

bool drop_samples_rising(struct drop_samples *samples)
{
    const struct drop_sample *next = g_queue_peek_head(&samples->waiting);

    return next && next->dropped != samples->current.dropped;
}

void drop_samples_clear(struct drop_samples *samples)
{
    g_queue_clear_full(&samples->waiting, g_free);
}
