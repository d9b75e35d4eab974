/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "chart.h"

#include <inttypes.h>

#include "core/base/printable.h"

#define MINUTE (60 * RDM1_SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

enum {
    WIDTH = 1000,
    LEFT = 86,
    RIGHT = 970,
    PANEL = 72,   /* the height of a panel */
    CAPTION = 26, /* the height of the caption above a panel */
    MARK_ROW = 16,
    LINKS_SHOWN = 3,
    /* Intervals are merged until there are at most this many columns, and a few replies in each. */
    MAX_COLUMNS = 220,
    MIN_COLUMNS = 50,
    REPLIES_IN_COLUMN = 4,
    MAX_MARKS = 200,
    MARKS_OF_RULE = 25,
    MAX_TICKS = 8,
    TOOLTIP_SIZE = 300,
};

/* The colours are Okabe and Ito's, which remain distinct under each kind of colour blindness. */
static const struct {
    const char *colour, *hatching;
} fills[RDM1_SHARES] = {
    [RDM1_SHARE_IDLE] = {"#f7f7f7", ""},
    [RDM1_SHARE_RECOVERY] = {"#d55e00", "M0 0L8 8M8 0L0 8"},
    [RDM1_SHARE_PAUSED] = {"#cc79a7", "M4 0V8"},
    [RDM1_SHARE_TRANSFER] = {"#f0e442", "M0 8L8 0"},
    [RDM1_SHARE_ROUND_TRIP] = {"#56b4e9", "M0 4H8"},
    [RDM1_SHARE_SERVER] = {"#004c77", ""},
    [RDM1_SHARE_UNKNOWN] = {"#cccccc", "M3 4H5"},
};

struct chart {
    GString *out;
    const struct rdm1_report *report;
    int64_t from_ns, to_ns;
    int y; /* the bottom of everything drawn so far */
};

struct column {
    int64_t ns;
    int left, right;
    double length_ns;
    struct rdm1_interval sums;
};

void rdm1_chart_patterns(GString *out)
{
    g_string_append(out, "<svg width=\"0\" height=\"0\" aria-hidden=\"true\"><defs>");
    for (enum rdm1_share share = 0; share < RDM1_SHARES; share++) {
        g_string_append_printf(out,
                               "<pattern id=\"%s\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\">"
                               "<rect width=\"8\" height=\"8\" fill=\"%s\"/>",
                               rdm1_share_names[share].key, fills[share].colour);
        if (*fills[share].hatching)
            g_string_append_printf(out, "<path d=\"%s\" stroke=\"#222\" stroke-width=\"0.8\"/>",
                                   fills[share].hatching);
        g_string_append(out, "</pattern>");
    }
    g_string_append(out, "</defs></svg>\n");
}

static int x_of(const struct chart *c, int64_t ns)
{
    return LEFT + (int)((RIGHT - LEFT) * (double)(CLAMP(ns, c->from_ns, c->to_ns) - c->from_ns) /
                            (double)(c->to_ns - c->from_ns) +
                        0.5);
}

static void put_text(const struct chart *c, int x, int y, const char *attributes, const char *text)
{
    g_string_append_printf(c->out, "<text x=\"%d\" y=\"%d\"%s>", x, y, attributes);
    rdm1_append_escaped(c->out, "%s", text);
    g_string_append(c->out, "</text>\n");
}

static GArray *columns_of(const struct chart *c, const struct rdm1_timeline *t)
{
    guint most = (guint)CLAMP(t->replies / REPLIES_IN_COLUMN, MIN_COLUMNS, MAX_COLUMNS);
    guint merged = (t->intervals->len + most - 1) / most;
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(struct column));

    for (guint first = 0; first < t->intervals->len; first += merged) {
        struct column column = {.ns = t->origin_ns + first * t->interval_ns};
        for (guint i = first; i < MIN(first + merged, t->intervals->len); i++)
            rdm1_interval_add(&column.sums, &g_array_index(t->intervals, struct rdm1_interval, i));
        column.length_ns = MAX(rdm1_time_spent_total(&column.sums.spent), 1);
        column.left = x_of(c, column.ns);
        column.right = MAX(x_of(c, column.ns + (int64_t)column.length_ns), column.left + 1);
        g_array_append_val(columns, column);
    }
    return columns;
}

/* Returns the value that a panel shows for a column; negative if there is none. */
typedef double measure(const struct column *column);

static double throughput(const struct column *column)
{
    return (double)column->sums.bytes * 1e9 / column->length_ns;
}

static double call_rate(const struct column *column)
{
    return (double)column->sums.calls * 1e9 / column->length_ns;
}

static double depth(const struct column *column)
{
    return MAX(column->sums.spent.depth_ns, 0) / column->length_ns;
}

static double window(const struct column *column)
{
    return column->sums.spent.window_ns > 0 ? column->sums.spent.window_ns / column->length_ns : -1;
}

static double latency(const struct column *column)
{
    return column->sums.calls > 0 ? column->sums.response_ns / (double)column->sums.calls : -1;
}

static double highest(const GArray *columns, measure *of)
{
    double most = 0;

    for (guint i = 0; i < columns->len; i++)
        most = MAX(most, of(&g_array_index(columns, struct column, i)));
    return most;
}

/* Rounds up to the next of 1, 2, 5, 10, 20, 50 and so on. */
static double round_up(double value)
{
    double decade = 1;

    while (true) {
        for (int step = 1; step <= 5; step += step == 1 ? 1 : 3)
            if (step * decade >= value * 0.999)
                return step * decade;
        decade *= 10;
    }
}

static void begin_panel(struct chart *c, const char *caption, const char *top)
{
    c->y += CAPTION;
    put_text(c, LEFT, c->y - 6, "", caption);
    put_text(c, LEFT - 6, c->y + 9, " text-anchor=\"end\"", top);
    c->y += PANEL;
    put_text(c, LEFT - 6, c->y, " text-anchor=\"end\"", "0");
    g_string_append_printf(
        c->out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#888\"/>\n", LEFT,
        c->y - PANEL, RIGHT - LEFT, PANEL);
}

static int y_of(const struct chart *c, double fraction)
{
    return c->y - (int)(PANEL * CLAMP(fraction, 0, 1) + 0.5);
}

static void put_bars(const struct chart *c, const GArray *columns, measure *of, double top)
{
    g_string_append(c->out, "<path fill=\"#8c8c8c\" d=\"");
    for (guint i = 0; i < columns->len; i++) {
        const struct column *column = &g_array_index(columns, struct column, i);
        if (of(column) > 0)
            g_string_append_printf(c->out, "M%d %dV%dH%dV%dZ", column->left, c->y,
                                   MIN(y_of(c, of(column) / top), c->y - 1), column->right, c->y);
    }
    g_string_append(c->out, "\"/>\n");
}

static void put_throughput(struct chart *c, const GArray *columns)
{
    measure *of = highest(columns, throughput) > 0 ? throughput : call_rate;
    double top = round_up(highest(columns, of));
    g_autofree char *size = rdm1_size_text(top);
    g_autofree char *label =
        of == throughput ? g_strconcat(size, "/s", NULL) : g_strdup_printf("%.0f/s", top);

    begin_panel(c, of == throughput ? "File data" : "Calls answered", label);
    put_bars(c, columns, of, top);
}

static void put_depth(struct chart *c, const GArray *columns)
{
    double deepest = highest(columns, depth), widest = highest(columns, window);
    /* A window far above the calls in flight is not drawn, since it would flatten their bars. */
    bool drawn = widest > 0 && widest <= 8 * MAX(deepest, 1);
    double top = round_up(MAX(deepest, drawn ? widest * 1.1 : 0));
    g_autofree char *label = g_strdup_printf("%.0f", top);
    g_autofree char *caption =
        drawn        ? g_strdup("Calls in flight; the dashed line is the window")
        : widest > 0 ? g_strdup_printf("Calls in flight; the window of %.0f lies far above", widest)
                     : g_strdup("Calls in flight");

    begin_panel(c, caption, label);
    put_bars(c, columns, depth, top);
    if (!drawn)
        return;
    g_string_append(c->out,
                    "<path fill=\"none\" stroke=\"#000\" stroke-width=\"1.5\" stroke-dasharray=\"6 4\" d=\"");
    for (guint i = 0; i < columns->len; i++) {
        const struct column *column = &g_array_index(columns, struct column, i);
        if (window(column) >= 0)
            g_string_append_printf(c->out, "%c%d %dH%d", i > 0 && window(column - 1) >= 0 ? 'L' : 'M',
                                   column->left, y_of(c, window(column) / top), column->right);
    }
    g_string_append(c->out, "\"/>\n");
}

static void put_latency(struct chart *c, const GArray *columns)
{
    double top = round_up(MAX(highest(columns, latency), 1000));
    char label[RDM1_DURATION_SIZE];

    begin_panel(c, "Mean response time at the tap",
                rdm1_duration((int64_t)MIN(top, (double)RDM1_NEVER), label));
    put_bars(c, columns, latency, top);
}

/* The fraction of a column below this share's band. The stack runs from the server up to idle. */
static double stacked_below(const struct column *column, int share)
{
    double ns = 0;

    for (int below = share + 1; below < RDM1_SHARES; below++)
        ns += column->sums.spent.share_ns[below];
    return ns / column->length_ns;
}

static void put_shares(struct chart *c, const GArray *columns)
{
    begin_panel(c, "Where the time went", "100%");
    for (int share = 0, x = LEFT + 170; share < RDM1_SHARES; share++, x += 102) {
        const char *key = rdm1_share_names[share].key;
        g_string_append_printf(c->out, "<path fill=\"url(#%s)\" d=\"", key);
        for (guint i = 0; i < columns->len; i++) {
            const struct column *column = &g_array_index(columns, struct column, i);
            int bottom = y_of(c, stacked_below(column, share)),
                top = y_of(c, stacked_below(column, share - 1));
            if (top < bottom)
                g_string_append_printf(c->out, "M%d %dV%dH%dV%dZ", column->left, bottom, top, column->right,
                                       bottom);
        }
        g_string_append_printf(
            c->out,
            "\"/>\n<rect x=\"%d\" y=\"%d\" width=\"22\" height=\"14\" fill=\"url(#%s)\" stroke=\"#888\"/>", x,
            c->y - PANEL - 18, key);
        put_text(c, x + 26, c->y - PANEL - 6, "", rdm1_share_names[share].label);
    }
}

static void put_tooltip(const struct chart *c, const struct column *column, int top)
{
    g_autofree char *rate = rdm1_size_text(throughput(column));
    char time[RDM1_TIME_SIZE], length[RDM1_DURATION_SIZE], each[RDM1_DURATION_SIZE];

    g_string_append_printf(c->out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"><title>", column->left,
                           top, column->right - column->left, c->y - top);
    rdm1_append_escaped(c->out, "%s, for %s: %s/s, %.1f in flight, %" PRIu64 " answered",
                        rdm1_local_time(rdm1_coverage_time_of_day(&c->report->coverage, column->ns), time),
                        rdm1_duration((int64_t)column->length_ns, length), rate, depth(column),
                        column->sums.calls);
    if (column->sums.calls > 0)
        rdm1_append_escaped(c->out, " in %s each", rdm1_duration((int64_t)latency(column), each));
    for (enum rdm1_share share = 0; share < RDM1_SHARES; share++) {
        double percent = 100 * column->sums.spent.share_ns[share] / column->length_ns;
        if (percent >= 0.5)
            rdm1_append_escaped(c->out, "; %s %.0f%%", rdm1_share_names[share].label, percent);
    }
    g_string_append(c->out, "</title></rect>\n");
}

static int64_t tick_step(int64_t span_ns)
{
    static const int64_t steps[] = {15 * RDM1_SECOND, 30 * RDM1_SECOND, MINUTE,      2 * MINUTE, 5 * MINUTE,
                                    10 * MINUTE,      15 * MINUTE,      30 * MINUTE, HOUR,       2 * HOUR,
                                    3 * HOUR,         6 * HOUR,         12 * HOUR};
    int64_t least = span_ns / MAX_TICKS;

    if (least <= 10 * RDM1_SECOND)
        return (int64_t)round_up((double)MAX(least, 1000));
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] >= least)
            return steps[i];
    return (int64_t)round_up((double)least / (double)DAY) * DAY;
}

/* Draws the time axis below the panels, with a grid line up to `top` at each tick. */
static void put_axis(struct chart *c, int top)
{
    const struct rdm1_coverage *coverage = &c->report->coverage;
    int64_t step = tick_step(c->to_ns - c->from_ns),
            start = MAX(rdm1_coverage_time_of_day(coverage, c->from_ns), 0);
    g_autoptr(GDateTime) first = g_date_time_new_from_unix_local(start / RDM1_SECOND);
    int64_t into_step = (start + g_date_time_get_utc_offset(first) * 1000 + DAY) % step;

    c->y += 16;
    for (int64_t ns = c->from_ns + (step - into_step) % step; ns <= c->to_ns; ns += step) {
        int64_t day_ns = MAX(rdm1_coverage_time_of_day(coverage, ns), 0);
        g_autoptr(GDateTime) second = g_date_time_new_from_unix_local(day_ns / RDM1_SECOND);
        g_autoptr(GDateTime) time = g_date_time_add(second, day_ns % RDM1_SECOND / 1000);
        g_autofree char *label = g_date_time_format(time, step >= 2 * HOUR      ? "%m-%d %H:%M"
                                                          : step >= MINUTE      ? "%H:%M"
                                                          : step >= RDM1_SECOND ? "%H:%M:%S"
                                                                                : "%H:%M:%S.%f");
        if (step >= RDM1_MILLISECOND && step < RDM1_SECOND)
            label[strlen(label) - 3] = '\0';
        g_string_append_printf(c->out, "<path d=\"M%d %dV%d\" stroke=\"#000\" stroke-opacity=\"0.12\"/>",
                               x_of(c, ns), top, c->y - 12);
        put_text(c, x_of(c, ns), c->y, " text-anchor=\"middle\"", label);
    }
}

static void put_link(struct chart *c, const struct rdm1_link_totals *link)
{
    g_autoptr(GArray) columns = columns_of(c, &link->timeline);
    char client[RDM1_ENDPOINT_TEXT_SIZE], server[RDM1_ENDPOINT_TEXT_SIZE];
    g_autofree char *title =
        g_strdup_printf("Client %s, server %s", rdm1_host_text(&link->link.hosts.end[RDM1_CLIENT], client),
                        rdm1_host_text(&link->link.hosts.end[RDM1_SERVER], server));

    c->y += CAPTION;
    put_text(c, 0, c->y, " font-weight=\"bold\"", title);

    int top = c->y + CAPTION;
    put_throughput(c, columns);
    put_depth(c, columns);
    put_latency(c, columns);
    put_shares(c, columns);
    put_axis(c, top);
    g_string_append(c->out, "<g fill-opacity=\"0\">");
    for (guint i = 0; i < columns->len; i++)
        put_tooltip(c, &g_array_index(columns, struct column, i), top);
    g_string_append(c->out, "</g>\n");
}

/*
 * Draws a finding: a square for an error, a triangle for a warning, a ring for a note, and a line for its
 * duration.
 */
static void put_mark(const struct chart *c, const struct rdm1_finding *finding, int y)
{
    static const char *const shapes[] = {
        [RDM1_NOTE] = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0\" fill=\"#fff",
        [RDM1_WARNING] = "m0 -6l6 11h-12z\" fill=\"#e69f00",
        [RDM1_ERROR] = "m-5 -5h10v10h-10z\" fill=\"#a40000",
    };
    const struct rdm1_rule *rule = &rdm1_rules[finding->rule];
    int x = x_of(c, finding->ns);

    g_string_append_printf(c->out, "<path stroke=\"#000\" d=\"M%d %dH%dM%d %d%s\"><title>",
                           MAX(x_of(c, finding->until_ns), x), y, x, x, y, shapes[rule->severity]);
    rdm1_append_escaped(c->out, "%s %s, frame %u: %.*s", rdm1_severity_name(rule->severity), rule->name,
                        finding->frame, TOOLTIP_SIZE, finding->text);
    g_string_append(c->out, "</title></path>\n");
}

/* Draws the row of one rule's findings. If there are many, those too close together are left out. */
static void put_marks(struct chart *c, enum rdm1_rule_id rule, unsigned *marks)
{
    const GPtrArray *findings = c->report->findings;
    int last_x = -WIDTH, first_x = -1;

    c->y += MARK_ROW;
    for (guint i = 0; i < findings->len; i++) {
        const struct rdm1_finding *finding = findings->pdata[i];
        int x = x_of(c, finding->ns);
        if (finding->rule != rule || (first_x >= 0 && *marks >= MAX_MARKS) ||
            (c->report->counts[rule] > MARKS_OF_RULE && ABS(x - last_x) < (RIGHT - LEFT) / MARKS_OF_RULE))
            continue;
        put_mark(c, finding, c->y);
        first_x = first_x < 0 ? x : MIN(first_x, x);
        last_x = x;
        ++*marks;
    }
    c->y += 6;

    g_autofree char *label =
        g_strdup_printf("%s (%" PRIu64 ")", rdm1_rules[rule].name, c->report->counts[rule]);
    put_text(c, first_x > WIDTH / 2 ? first_x + 6 : first_x - 6, c->y + 12,
             first_x > WIDTH / 2 ? " text-anchor=\"end\"" : "", label);
    c->y += 10;
}

static void put_findings(struct chart *c, const struct rdm1_finding *cause)
{
    unsigned marks = 0;

    c->y += 14;
    put_text(c, 0, c->y, " font-weight=\"bold\"", "Findings");
    if (cause)
        put_marks(c, cause->rule, &marks);
    for (int severity = RDM1_ERROR; severity >= RDM1_NOTE; severity--)
        for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
            if (c->report->counts[rule] > 0 && (int)rdm1_rules[rule].severity == severity &&
                (!cause || rule != cause->rule))
                put_marks(c, rule, &marks);
}

static void extend_time_range(struct chart *c, int64_t from_ns, int64_t to_ns)
{
    c->from_ns = MIN(c->from_ns, from_ns);
    c->to_ns = MAX(c->to_ns, MAX(to_ns, from_ns + 1000));
}

void rdm1_chart(GString *out, const struct rdm1_report *report, const struct rdm1_finding *cause)
{
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    struct chart c = {body, report, RDM1_NEVER, .to_ns = -RDM1_NEVER};

    /* The link with the cause comes first, however few calls it has. */
    for (guint i = 0; i < report->links.busiest->len; i++) {
        struct rdm1_link_totals *link = report->links.busiest->pdata[i];
        if (link->timeline.intervals->len > 0)
            g_ptr_array_insert(
                links, cause && rdm1_same_hosts(&link->link.hosts, &cause->connection->ends) ? 0 : -1, link);
    }
    g_ptr_array_set_size(links, (gint)MIN(links->len, LINKS_SHOWN));
    for (guint i = 0; i < links->len; i++) {
        const struct rdm1_timeline *t = &((const struct rdm1_link_totals *)links->pdata[i])->timeline;
        extend_time_range(&c, t->origin_ns, t->swept_ns);
    }
    for (guint i = 0; i < report->findings->len; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        extend_time_range(&c, finding->ns, finding->until_ns);
    }
    if (c.from_ns == RDM1_NEVER)
        return;
    if (report->findings->len > 0)
        put_findings(&c, cause);
    if (links->len == 0)
        put_axis(&c, 0);
    for (guint i = 0; i < links->len; i++)
        put_link(&c, links->pdata[i]);
    g_string_append_printf(out,
                           "<svg role=\"img\" aria-label=\"The findings and the links over time\" "
                           "width=\"100%%\" viewBox=\"0 0 %d %d\" "
                           "font-family=\"sans-serif\" font-size=\"12\">\n%s</svg>\n",
                           WIDTH, c.y + 8, body->str);
}
