/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "timeline.h"

#define FIRST_INTERVAL_NS INT64_C(100000)

enum {
    /* The number of marks for all links together, and the fewest and the most for one link. */
    ALL_MARKS = 1 << 16,
    MIN_MARKS = 64,
    MAX_MARKS = 1 << 14,
    /* A mark that belongs further back than this is left for one sort of the whole buffer. */
    MAX_MARKS_PASSED = 256,
    ALL_INTERVALS = 16000,
    MIN_INTERVALS = 8,
    /* In a capture with few links, each link may have this many intervals, even with fewer replies. */
    SHORT_SERIES = 128,
    FEW_LINKS = 16,
    FIRST_ROOM = 16,
};

/* The start or end of a period, or a change in a window's size. */
struct rdm1_mark {
    int64_t ns;
    int32_t value;
    uint32_t what; /* an enum rdm1_period, or RDM1_PERIODS plus an enum rdm1_window */
};

const struct rdm1_share_name rdm1_share_names[RDM1_SHARES] = {
    {"idle", "idle"},         {"recovery", "recovery"},     {"paused", "paused"},
    {"transfer", "transfer"}, {"round_trip", "round trip"}, {"server", "server"},
    {"unknown", "unknown"}};

void rdm1_timeline_init(struct rdm1_timeline *t, int64_t origin_ns)
{
    *t = (struct rdm1_timeline){origin_ns,
                                origin_ns,
                                .interval_ns = FIRST_INTERVAL_NS,
                                .intervals = g_array_new(FALSE, TRUE, sizeof(struct rdm1_interval)),
                                .links = 1,
                                .swept_ns = origin_ns,
                                .stop_ns = origin_ns,
                                .in_intervals_ns = origin_ns};
}

void rdm1_timeline_clear(struct rdm1_timeline *t)
{
    g_clear_pointer(&t->intervals, g_array_unref);
    g_clear_pointer(&t->marks, g_free);
}

static void add_spent(struct rdm1_time_spent *to, const struct rdm1_time_spent *from, double sign)
{
    for (int share = 0; share < RDM1_SHARES; share++)
        to->share_ns[share] += sign * from->share_ns[share];
    for (int window = 0; window < RDM1_WINDOWS; window++)
        to->full_ns[window] += sign * from->full_ns[window];
    to->depth_ns += sign * from->depth_ns;
    to->window_ns += sign * from->window_ns;
}

void rdm1_interval_add(struct rdm1_interval *to, const struct rdm1_interval *from)
{
    add_spent(&to->spent, &from->spent, 1);
    to->calls += from->calls;
    to->bytes += from->bytes;
    to->response_ns += from->response_ns;
}

static void merge_pairs(struct rdm1_timeline *t)
{
    struct rdm1_interval *all = (struct rdm1_interval *)(void *)t->intervals->data;

    for (guint i = 1; i < t->intervals->len; i++) {
        struct rdm1_interval *merged = &all[i / 2];
        if (i % 2 == 0) {
            *merged = all[i];
            continue;
        }
        rdm1_interval_add(merged, &all[i]);
    }
    g_array_set_size(t->intervals, (t->intervals->len + 1) / 2);
    t->interval_ns *= 2;
}

static struct rdm1_interval *interval_at(struct rdm1_timeline *t, int64_t ns)
{
    int64_t offset = MAX(ns - t->origin_ns, 0), index = (int64_t)t->intervals->len - 1;

    /* Most replies fall in the last interval, and a division is slow. */
    if ((uint64_t)(offset - index * t->interval_ns) >= (uint64_t)t->interval_ns)
        index = offset / t->interval_ns;
    if (index >= t->intervals->len) {
        uint64_t worthwhile =
            t->links <= FEW_LINKS ? MAX(t->replies, SHORT_SERIES) : MAX(t->replies / 8, MIN_INTERVALS);
        int64_t most =
            MIN((int64_t)MIN(worthwhile, RDM1_MAX_INTERVALS), MAX(ALL_INTERVALS / t->links, MIN_INTERVALS));
        while ((index = offset / t->interval_ns) >= most)
            merge_pairs(t);
        g_array_set_size(t->intervals, MAX((guint)index + 1, t->intervals->len));
    }
    return &g_array_index(t->intervals, struct rdm1_interval, index);
}

static void end_gap(struct rdm1_timeline *t)
{
    double ns = t->spent.share_ns[RDM1_SHARE_IDLE] - t->idle_before_gap_ns, *longest = t->longest_gaps_ns;

    t->idle_before_gap_ns = t->spent.share_ns[RDM1_SHARE_IDLE];
    for (int i = 0; i < RDM1_LONGEST_GAPS && ns > longest[i]; i++) {
        if (i > 0)
            longest[i - 1] = longest[i];
        longest[i] = ns;
    }
}

static void spend(struct rdm1_timeline *t, int64_t to_ns)
{
    const int32_t *active = t->active;
    double *share_ns = t->spent.share_ns, ns = (double)(to_ns - t->swept_ns);
    /* A count is briefly negative if the start of a period arrived after the sweep had passed its time. */
    int32_t slotted = MAX(active[RDM1_PERIOD_SLOTTED_CALL], 0),
            calls = MAX(active[RDM1_PERIOD_CALL], 0) + slotted;
    int32_t unseen = MAX(active[RDM1_PERIOD_UNSEEN_CALL], 0);
    uint32_t credits = t->windows[RDM1_WINDOW_CREDITS], slots = t->windows[RDM1_WINDOW_SLOTS];

    t->swept_ns = to_ns;
    t->spent.window_ns += ns * (slots != 0 && (slots < credits || credits == 0) ? slots : credits);
    if (calls == 0) {
        share_ns[unseen > 0 ? RDM1_SHARE_UNKNOWN : RDM1_SHARE_IDLE] += ns;
        return;
    }

    enum rdm1_share rest = active[RDM1_PERIOD_RECOVERY] > 0   ? RDM1_SHARE_RECOVERY
                           : active[RDM1_PERIOD_PAUSED] > 0   ? RDM1_SHARE_PAUSED
                           : active[RDM1_PERIOD_TRANSFER] > 0 ? RDM1_SHARE_TRANSFER
                                                              : RDM1_SHARE_SERVER;
    int32_t on_path = CLAMP(active[RDM1_PERIOD_ROUND_TRIP], 0, calls);
    int32_t maybe_on_path =
        rest == RDM1_SHARE_SERVER ? CLAMP(active[RDM1_PERIOD_UNKNOWN_PATH], 0, calls - on_path) : 0;
    double each = ns / (calls + unseen);
    share_ns[RDM1_SHARE_ROUND_TRIP] += each * on_path;
    share_ns[RDM1_SHARE_UNKNOWN] += each * (unseen + maybe_on_path);
    share_ns[rest] += each * (calls - on_path - maybe_on_path);
    t->spent.depth_ns += ns * calls;
    if (share_ns[RDM1_SHARE_IDLE] > t->idle_before_gap_ns)
        end_gap(t);
    if (credits != 0 && (uint32_t)(calls + unseen) >= credits) {
        t->spent.full_ns[RDM1_WINDOW_CREDITS] += ns;
        t->full_sizes[RDM1_WINDOW_CREDITS] = credits;
    }
    if (slots != 0 && slotted > 0 && (uint32_t)(slotted + unseen) >= slots) {
        t->spent.full_ns[RDM1_WINDOW_SLOTS] += ns;
        t->full_sizes[RDM1_WINDOW_SLOTS] = slots;
    }
}

/* Stores the totals when the sweep reaches the end of an interval, or the last reply. */
static void stop(struct rdm1_timeline *t)
{
    if (t->swept_ns > t->in_intervals_ns) {
        struct rdm1_time_spent *spent = &interval_at(t, t->in_intervals_ns)->spent;
        add_spent(spent, &t->spent, 1);
        add_spent(spent, &t->spent_in_intervals, -1);
        t->spent_in_intervals = t->spent;
        t->in_intervals_ns = t->swept_ns;
    }
    if (!t->past_last_reply && t->swept_ns >= t->last_reply_ns) {
        t->until_last_reply = t->spent;
        t->last_reply_ns = t->swept_ns;
        t->past_last_reply = true;
    }
    t->stop_ns = t->swept_ns + t->interval_ns - (t->swept_ns - t->origin_ns) % t->interval_ns;
    if (!t->past_last_reply)
        t->stop_ns = MIN(t->stop_ns, t->last_reply_ns);
}

static void sweep_to(struct rdm1_timeline *t, int64_t ns)
{
    if (ns > t->stop_ns)
        interval_at(t, ns - 1);
    while (ns > t->stop_ns) {
        spend(t, t->stop_ns);
        stop(t);
    }
    if (ns > t->swept_ns)
        spend(t, ns);
}

static void sweep(struct rdm1_timeline *t, const struct rdm1_mark *marks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct rdm1_mark *mark = &marks[i];
        sweep_to(t, mark->ns);
        if (mark->what < RDM1_PERIODS)
            t->active[mark->what] += mark->value;
        else
            t->windows[mark->what - RDM1_PERIODS] = (uint32_t)mark->value;
    }
}

static gint by_time(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const struct rdm1_mark *a = first, *b = second;

    return (a->ns > b->ns) - (a->ns < b->ns);
}

/* GLib's sort is stable, so marks with the same time keep the order in which they came. */
static void sort_marks(struct rdm1_timeline *t)
{
    if (t->unsorted)
        g_qsort_with_data(t->marks, (gint)t->mark_count, sizeof *t->marks, by_time, NULL);
    t->unsorted = false;
}

static void make_room(struct rdm1_timeline *t)
{
    uint32_t half = t->mark_count / 2;

    if (t->mark_room < CLAMP(ALL_MARKS / t->links, MIN_MARKS, MAX_MARKS)) {
        t->mark_room = MAX(2 * t->mark_room, FIRST_ROOM);
        t->marks = g_renew(struct rdm1_mark, t->marks, t->mark_room);
        return;
    }
    sort_marks(t);
    sweep(t, t->marks, half);
    t->mark_count -= half;
    memmove(t->marks, t->marks + half, t->mark_count * sizeof *t->marks);
}

static void add_mark(struct rdm1_timeline *t, int64_t ns, uint32_t what, int32_t value)
{
    if (G_UNLIKELY(t->mark_count == t->mark_room))
        make_room(t);

    struct rdm1_mark *place = t->marks + t->mark_count++;
    if (place > t->marks && place[-1].ns > ns) {
        t->unsorted |= t->mark_count > MAX_MARKS_PASSED && place[-MAX_MARKS_PASSED].ns > ns;
        for (; !t->unsorted && place > t->marks && place[-1].ns > ns; place--)
            place[0] = place[-1];
    }
    *place = (struct rdm1_mark){ns, value, what};
}

static void note_reply(struct rdm1_timeline *t, int64_t ns)
{
    if (ns <= t->last_reply_ns)
        return;
    t->last_reply_ns = ns;
    if (t->past_last_reply)
        t->stop_ns = t->swept_ns;
    t->past_last_reply = false;
}

void rdm1_timeline_period(struct rdm1_timeline *t, enum rdm1_period kind, int64_t from_ns, int64_t to_ns)
{
    if (from_ns != RDM1_NEVER)
        add_mark(t, from_ns, kind, 1);
    if (to_ns != RDM1_NEVER)
        add_mark(t, to_ns, kind, -1);
    /* The last reply may reach the client later than it passed the tap. */
    if (kind <= RDM1_PERIOD_SLOTTED_CALL && from_ns <= t->last_reply_ns && to_ns != RDM1_NEVER)
        note_reply(t, to_ns);
}

void rdm1_timeline_window(struct rdm1_timeline *t, enum rdm1_window window, int64_t ns, uint32_t size)
{
    add_mark(t, ns, RDM1_PERIODS + window, (int32_t)size);
    t->latest_sizes[window] = size;
}

void rdm1_timeline_reply(struct rdm1_timeline *t, int64_t ns, int64_t response_ns, uint64_t bytes)
{
    struct rdm1_interval *interval = interval_at(t, ns - 1);

    t->replies++;
    memcpy(t->sizes, t->latest_sizes, sizeof t->sizes);
    interval->calls++;
    interval->bytes += bytes;
    interval->response_ns += (double)response_ns;
    note_reply(t, ns);
}

struct rdm1_timeline rdm1_timeline_finish(const struct rdm1_timeline *timeline, int64_t end_ns)
{
    struct rdm1_timeline t = *timeline;

    t.marks = g_memdup2(t.marks, t.mark_count * sizeof *t.marks);
    sort_marks(&t);
    t.intervals = g_array_new(FALSE, TRUE, sizeof(struct rdm1_interval));
    g_array_append_vals(t.intervals, timeline->intervals->data, timeline->intervals->len);
    /* A connection that closes long after its last call does not lengthen the series. */
    while (t.mark_count > 0 && t.marks[t.mark_count - 1].what >= RDM1_PERIODS)
        t.mark_count--;
    sweep(&t, t.marks, t.mark_count);
    g_clear_pointer(&t.marks, g_free);
    sweep_to(&t, t.active[RDM1_PERIOD_CALL] + t.active[RDM1_PERIOD_SLOTTED_CALL] > 0
                     ? MAX(end_ns, t.last_reply_ns)
                     : t.last_reply_ns);
    stop(&t);
    return t;
}

double rdm1_time_spent_total(const struct rdm1_time_spent *spent)
{
    double total = 0;

    for (int share = 0; share < RDM1_SHARES; share++)
        total += spent->share_ns[share];
    return total;
}
