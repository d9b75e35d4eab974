/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "pipe_clock.h"

#include "file/reader.h"

/*
 * The longest that a packet takes to reach the pipe. tcpdump lets the kernel keep packets for up to a second;
 * the rest is for scheduling.
 */
#define DELIVERY_TIME (1500 * RDM1_MILLISECOND)
/* How far a recorder's clock may be ahead of this host's. */
#define CLOCK_ERROR (100 * RDM1_MILLISECOND)
/*
 * Items come at least every 100 ms. A longer gap means that this process was stopped, or the clock was set.
 */
#define LONGEST_GAP (500 * RDM1_MILLISECOND)

enum {
    /* The size of stdio's buffer for a pipe. Other libraries buffer as much or more. */
    SMALLEST_BUFFER = 4096
};

struct pipe_clock {
    struct feed feed; /* its engine is NULL once the clock has stopped for good */
    const struct rdm1_policy *policy;
    struct lines *lines;
    int64_t first_bytes_ns; /* when the pipe's first block arrived; 0 before that */
    int64_t looked_ns;      /* when the pipe was last read */
    int64_t awake_ns;       /* the pipe has been read without a gap since this time */
    int64_t complete_ns;    /* every packet from before this time is assumed to have arrived */
    /* The reader's offset and the number of packets when the pipe was last idle. */
    uint64_t idle_offset;
    uint32_t idle_frame;
    bool is_live, flushes;
    bool advancing;       /* the engine is being advanced by this host's clock */
    GPtrArray *suspected; /* the open findings that were printed */
    GPtrArray *unsettled; /* the findings that were printed since the last packet */
};

static void on_finding(void *context, struct rdm1_finding *finding)
{
    struct pipe_clock *clock = context;

    if (finding->state == RDM1_FINDING_WITHDRAWN)
        g_ptr_array_remove(clock->unsettled, finding);
    if (finding->state != RDM1_FINDING_OPEN && g_ptr_array_remove(clock->suspected, finding) &&
        finding->state == RDM1_FINDING_WITHDRAWN && !finding->superseded)
        lines_add(clock->lines, LINE_WITHDRAWN, finding);
    if (!clock->advancing || finding->revision > 0 || !rdm1_policy_fails(clock->policy, finding, false))
        return;
    lines_add(clock->lines, LINE_SUSPECTED, finding);
    g_ptr_array_add(clock->unsettled, rdm1_finding_ref(finding));
    if (finding->state == RDM1_FINDING_OPEN)
        g_ptr_array_add(clock->suspected, rdm1_finding_ref(finding));
}

struct pipe_clock *pipe_clock_new(const struct rdm1_options *options, const struct rdm1_policy *policy,
                                  struct lines *lines)
{
    struct pipe_clock *clock = g_new0(struct pipe_clock, 1);
    const struct rdm1_listener listener = {.finding = on_finding, .context = clock};

    clock->feed.engine = rdm1_engine_new(options, NULL, &listener, 1);
    clock->policy = policy;
    clock->lines = lines;
    clock->suspected = g_ptr_array_new_with_free_func(rdm1_finding_unref);
    clock->unsettled = g_ptr_array_new_with_free_func(rdm1_finding_unref);
    return clock;
}

static void stop(struct pipe_clock *clock)
{
    g_clear_pointer(&clock->feed.engine, rdm1_engine_free);
    g_ptr_array_set_size(clock->unsettled, 0);
}

static void take_packet(struct pipe_clock *clock, struct source *reader, int64_t now)
{
    const int64_t ns = reader->packet.ns;

    if (ns < clock->complete_ns || ns > now + CLOCK_ERROR) {
        for (guint i = 0; i < clock->unsettled->len; i++)
            lines_add(clock->lines, LINE_WITHDRAWN, clock->unsettled->pdata[i]);
        stop(clock);
        return;
    }
    clock->is_live |= ns > clock->first_bytes_ns;
    feed_item(&clock->feed, reader, SOURCE_PACKET);
    /*
     * This packet is later than every suspected deadline, so the verdict's own engine now checks those calls.
     */
    g_ptr_array_set_size(clock->unsettled, 0);
}

static void take_idle(struct pipe_clock *clock, const struct source *reader, int64_t now)
{
    const bool between_blocks = reader_is_between_blocks(reader);

    clock->flushes |= between_blocks && clock->feed.frame != clock->idle_frame &&
                      reader_offset(reader) - clock->idle_offset < SMALLEST_BUFFER;
    clock->idle_offset = reader_offset(reader);
    clock->idle_frame = clock->feed.frame;
    /* The writer may have been stopped along with this process, and then needs time to catch up. */
    if (now - clock->awake_ns < DELIVERY_TIME || !between_blocks)
        return;
    clock->complete_ns = MAX(clock->complete_ns, now - DELIVERY_TIME);
    if (!clock->is_live || !clock->flushes)
        return;
    clock->advancing = true;
    rdm1_engine_statistics(clock->feed.engine, &(struct rdm1_statistics){.ns = clock->complete_ns});
    clock->advancing = false;
}

void pipe_clock_take(struct pipe_clock *clock, struct source *reader, enum source_item item, int64_t now)
{
    if (!pipe_clock_runs(clock) || (clock->first_bytes_ns == 0 && item == SOURCE_IDLE))
        return;
    if (clock->first_bytes_ns == 0) {
        clock->first_bytes_ns = clock->awake_ns = clock->looked_ns = now;
        clock->complete_ns = now - DELIVERY_TIME;
    }
    if (ABS(now - clock->looked_ns) > LONGEST_GAP)
        clock->awake_ns = now;
    clock->looked_ns = now;
    if (item == SOURCE_PACKET) {
        take_packet(clock, reader, now);
    } else if (item == SOURCE_IDLE) {
        take_idle(clock, reader, now);
    } else if (item == SOURCE_STATISTICS) {
        /*
         * The block's drop count may withdraw a suspected finding. From here on, the recorder's statistics
         * give the time.
         */
        feed_item(&clock->feed, reader, item);
        stop(clock);
    }
}

bool pipe_clock_runs(const struct pipe_clock *clock)
{
    return clock->feed.engine != NULL;
}

const struct rdm1_finding *pipe_clock_suspicion(const struct pipe_clock *clock)
{
    return clock->unsettled->len > 0 ? clock->unsettled->pdata[0] : NULL;
}

void pipe_clock_free(struct pipe_clock *clock)
{
    stop(clock);
    g_ptr_array_unref(clock->suspected);
    g_ptr_array_unref(clock->unsettled);
    g_free(clock);
}
