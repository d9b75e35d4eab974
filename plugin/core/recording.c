/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "recording.h"

/* dumpcap reads each interface in batches, so one interface's packets may come this long after another's. */
#define INTERFACE_LAG (2 * RDM1_SECOND)
#define YEAR (366 * 86400 * RDM1_SECOND)

enum {
    MAX_INTERFACES = 1 << 16
};

struct interface {
    uint64_t packets;
    /* Two counts of the same drops: from the packets' options, and from the statistics blocks. */
    uint64_t dropped_by_packets, dropped_by_statistics;
    /* The times of the latest packet and statistics block; 0 before the first. */
    int64_t latest_ns, counted_ns;
    int64_t offset_ns; /* the sum of the clock's steps backwards */
    /* The value of `latest_ns` before its last jump forwards by more than the order window. */
    int64_t before_leap_ns;
};

struct file {
    uint32_t number, first_frame;
    int64_t from_ns;    /* the file's drops are no older than this, unless a statistics block says so */
    int64_t follows_ns; /* when the previous file stopped recording; 0 if it does not say */
    int64_t end_ns;     /* when this file stopped recording; 0 if it does not say */
    GArray *interfaces;
};

static void file_free(gpointer data)
{
    struct file *file = data;

    g_array_unref(file->interfaces);
    g_free(file);
}

void rdm1_recording_init(struct rdm1_recording *r, struct rdm1_capture_state *capture)
{
    *r = (struct rdm1_recording){.capture = capture, .files = g_ptr_array_new_with_free_func(file_free)};
}

void rdm1_recording_clear(struct rdm1_recording *r)
{
    g_ptr_array_unref(r->files);
}

static struct file *find_file(const struct rdm1_recording *r, uint32_t number)
{
    for (guint i = 0; i < r->files->len; i++) {
        struct file *file = r->files->pdata[i];
        if (file->number == number)
            return file;
    }
    return NULL;
}

static struct file *file_of(struct rdm1_recording *r, uint32_t number)
{
    struct file *file = find_file(r, number);

    if (file)
        return file;

    bool follows = r->file_has_ended && r->files->len == 0;
    file = g_new(struct file, 1);
    *file = (struct file){number, r->frame + 1, follows ? r->ns : 0, follows ? r->covered_ns : 0,
                          .interfaces = g_array_new(FALSE, TRUE, sizeof(struct interface))};
    if (follows)
        r->file_frame = file->first_frame;
    g_ptr_array_add(r->files, file);
    return file;
}

static struct interface *interface_of(struct file *file, uint32_t id)
{
    id %= MAX_INTERFACES;
    if (id >= file->interfaces->len)
        g_array_set_size(file->interfaces, id + 1);
    return &g_array_index(file->interfaces, struct interface, id);
}

static uint64_t dropped_on(const struct interface *interface)
{
    return MAX(interface->dropped_by_packets, interface->dropped_by_statistics);
}

/* Records the interface's drops beyond the count `before` as having happened between these two times. */
static void count_drops(struct rdm1_recording *r, const struct interface *interface, uint64_t before,
                        int64_t from_ns, int64_t to_ns)
{
    struct rdm1_coverage *coverage = &r->capture->coverage;
    uint64_t packets = dropped_on(interface) - before;

    coverage->drops_known = true;
    coverage->dropped_packets += MIN(packets, INT64_MAX - coverage->dropped_packets);
    if (packets > 0)
        rdm1_drops_add(&r->capture->drops,
                       (struct rdm1_drop_span){from_ns, to_ns, packets, RDM1_CAPTURE_LOSS});
}

static int64_t undo_step(struct rdm1_recording *r, struct interface *interface, int64_t ns)
{
    struct rdm1_coverage *coverage = &r->capture->coverage;

    rdm1_coverage_limit(coverage, RDM1_CLOCK_STEP, r->frame, RULE_COUNT, NULL);
    r->capture->step_ns = r->ns;
    /*
     * Add the step to the offset, unless two clocks are alternating. Adding each of those steps would make
     * time race, so it stands still instead.
     */
    if (interface->offset_ns == 0 || ns < interface->before_leap_ns - RDM1_ORDER_WINDOW) {
        interface->offset_ns = rdm1_later(interface->offset_ns, r->ns - ns);
        if (coverage->step_count < RDM1_MAX_CLOCK_STEPS)
            coverage->steps[coverage->step_count++] = (struct rdm1_clock_step){r->ns, interface->offset_ns};
    }
    return r->ns;
}

static int64_t time_on(const struct interface *interface, int64_t ns)
{
    return MIN(rdm1_later(ns, interface->offset_ns), INT64_MAX / 2);
}

int64_t rdm1_recording_packet(struct rdm1_recording *r, const struct rdm1_captured *packet)
{
    struct file *file = file_of(r, packet->file);
    struct interface *interface = interface_of(file, packet->interface);
    int64_t ns = time_on(interface, packet->ns);

    if (r->frame == 0)
        r->capture->coverage.first_ns = r->first_ns = packet->ns;
    r->frame = packet->frame;
    if (ns < interface->latest_ns - RDM1_ORDER_WINDOW || ns < r->ns - INTERFACE_LAG)
        ns = undo_step(r, interface, ns);
    else if (ns > interface->latest_ns + RDM1_ORDER_WINDOW)
        interface->before_leap_ns = interface->latest_ns;
    if (packet->frame == r->file_frame)
        r->capture->between_files =
            (struct rdm1_drop_span){file->from_ns, ns, RDM1_ANY_NUMBER, RDM1_MISSING_TIME};
    if (packet->dropped > 0) {
        uint64_t before = dropped_on(interface);
        interface->dropped_by_packets += MIN(packet->dropped, INT64_MAX - interface->dropped_by_packets);
        count_drops(r, interface, before, MAX(interface->latest_ns, file->from_ns), ns);
    }
    interface->packets++;
    interface->latest_ns = MAX(interface->latest_ns, ns);
    r->end_known &= ns <= r->ns;
    r->ns = MAX(r->ns, ns);
    return ns;
}

/* dumpcap 4.0 declares nanoseconds, and writes the times of its statistics in microseconds. */
static int64_t statistics_time(const struct rdm1_recording *r, const struct interface *interface, int64_t ns)
{
    if (ns < r->first_ns - YEAR && ns < INT64_MAX / 1000 && ABS(ns * 1000 - r->first_ns) < YEAR)
        ns *= 1000;
    return time_on(interface, ns);
}

static bool has(const struct rdm1_statistics *statistics, enum rdm1_counter counter)
{
    return statistics->present >> counter & 1;
}

/*
 * Whether the file has all the packets that its statistics count. editcap and tshark keep the statistics when
 * they cut packets out, and such statistics do not prove that the link was silent. The last file of a dumpcap
 * ring counts the packets of all its files.
 */
static bool has_all_packets(const struct rdm1_recording *r, const struct file *file,
                            const struct interface *interface, const struct rdm1_statistics *s)
{
    uint64_t packets = interface->packets + file->first_frame - 1;

    if (has(s, RDM1_ISB_USRDELIV))
        return s->counters[RDM1_ISB_USRDELIV] <= interface->packets;
    return r->frame > 0 &&
           s->counters[has(s, RDM1_ISB_FILTERACCEPT) ? RDM1_ISB_FILTERACCEPT : RDM1_ISB_IFRECV] <=
               packets + dropped_on(interface);
}

static void check_for_missing_time(struct rdm1_recording *r, struct file *file, int64_t start_ns)
{
    if (file->follows_ns != 0 && start_ns > file->follows_ns + RDM1_ORDER_WINDOW) {
        rdm1_drops_add(&r->capture->drops, (struct rdm1_drop_span){file->follows_ns, start_ns,
                                                                   RDM1_ANY_NUMBER, RDM1_MISSING_TIME});
        rdm1_coverage_missing(&r->capture->coverage, RDM1_MISSING_TIME, MIN(file->first_frame, r->frame),
                              RDM1_IN_ANY_PACKET, NULL);
    }
    file->follows_ns = 0;
}

void rdm1_recording_statistics(struct rdm1_recording *r, const struct rdm1_statistics *s)
{
    struct file *file = file_of(r, s->file);
    struct interface *interface = interface_of(file, s->interface);
    int64_t ns = statistics_time(r, interface, s->ns), from_ns = file->from_ns;
    uint64_t before = dropped_on(interface);

    if (s->start_ns != 0) {
        int64_t start_ns = statistics_time(r, interface, s->start_ns);
        check_for_missing_time(r, file, start_ns);
        from_ns = MIN(from_ns, start_ns + RDM1_ORDER_WINDOW);
    }
    if (has(s, RDM1_ISB_IFDROP) || has(s, RDM1_ISB_OSDROP)) {
        uint64_t dropped = MIN(s->counters[RDM1_ISB_IFDROP], INT64_MAX / 2) +
                           MIN(s->counters[RDM1_ISB_OSDROP], INT64_MAX / 2);
        from_ns = MAX(from_ns, interface->counted_ns);
        interface->dropped_by_statistics = MAX(interface->dropped_by_statistics, dropped);
        /* A block whose time is before the first packet has no usable time, so the latest time is used. */
        count_drops(r, interface, before, from_ns, ns > MAX(from_ns, r->first_ns) ? ns : r->ns);
        interface->counted_ns = MAX(interface->counted_ns, ns);
    }
    if (s->ended_early)
        rdm1_coverage_missing(&r->capture->coverage, RDM1_ENDED_EARLY, r->frame, RDM1_IN_ANY_PACKET, NULL);
    if (ns < r->ns - RDM1_ORDER_WINDOW || !has_all_packets(r, file, interface, s))
        return;
    file->end_ns = r->ns = MAX(r->ns, ns);
    r->end_known = true;
}

void rdm1_recording_end_file(struct rdm1_recording *r, uint32_t number)
{
    struct file *file = find_file(r, number);

    if (!file)
        return;
    r->file_has_ended = true;
    r->covered_ns = r->end_known ? file->end_ns : 0;
    g_ptr_array_remove(r->files, file);
}
