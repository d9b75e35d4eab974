/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "capture.h"

#include "signals.h"
#include "source.h"

enum {
    PACKETS_PER_UPDATE = 256
};

struct member {
    struct input input;
    bool by_tshark;
    char *reason;     /* why, unless the options say so */
    int64_t first_ns; /* of its first packet, or failing that of its statistics */
};

/* A member that is being read, with the item that it is to feed next. */
struct reading {
    guint index;
    struct source source;
    enum file_item item;
    GError *error;
};

struct capture {
    struct result *result;
    const struct options *options;
    GArray *members;
    GStringChunk *descriptions;
    uint32_t frames; /* that have been fed */
    bool unread;     /* a packet may hold a tunnel that only Wireshark knows */
};

static struct member *member_at(const struct capture *capture, guint index)
{
    return &g_array_index(capture->members, struct member, index);
}

static bool open_member(struct source *source, const struct capture *capture, struct member *member,
                        GError **error)
{
    if (source_open(source, &member->input, member->by_tshark, capture->options, capture->descriptions,
                    error))
        return true;
    if (member->reason)
        g_prefix_error(error, "%s. That needs tshark, but ", member->reason);
    return false;
}

/* Whether the error only says that the member is one for tshark, which it is from now on. */
static bool hand_over(struct member *member, GError **error)
{
    if (!g_error_matches(*error, FILE_ERROR, FILE_ERROR_FOREIGN))
        return false;
    member->by_tshark = true;
    member->reason = g_strdup((*error)->message);
    g_clear_error(error);
    return true;
}

static void find_first_time(const struct capture *capture, struct member *member)
{
    g_autoptr(GError) error = NULL;
    struct source source;

    /* Any other error comes again when the file is read. */
    do {
        enum file_item item = open_member(&source, capture, member, &error) ? FILE_STATISTICS : FILE_END;
        member->first_ns = INT64_MAX;
        while (item == FILE_STATISTICS && (item = source_next(&source, &error)) != FILE_END)
            member->first_ns = item == FILE_PACKET ? source.packet.ns : source.statistics.ns;
        source_close(&source);
    } while (hand_over(member, &error));
}

static gint by_first_time(gconstpointer first, gconstpointer second)
{
    const struct member *a = first, *b = second;

    return a->first_ns < b->first_ns ? -1 : a->first_ns > b->first_ns;
}

static void feed(struct capture *capture, struct rdm1_engine *engine, struct reading *reading)
{
    struct source *source = &reading->source;

    if (reading->item == FILE_STATISTICS) {
        source->statistics.file = reading->index;
        rdm1_engine_statistics(engine, &source->statistics);
        return;
    }

    struct rdm1_captured packet = source->packet;
    packet.frame = ++capture->frames;
    packet.file = reading->index;
    capture->unread |= rdm1_engine_feed(engine, &packet) == RDM1_FED_UNREAD;
    if (packet.frame % PACKETS_PER_UPDATE == 1) {
        capture->result->permille =
            (unsigned)(1000 * (reading->index + input_share(source->input)) / capture->members->len);
        capture->result->packets = packet.frame;
    }
}

static int64_t time_of(const struct reading *reading)
{
    return reading->item == FILE_PACKET ? reading->source.packet.ns : INT64_MIN;
}

/* The member with the earliest packet. Rotated files follow each other; those of two vantage points
 * interleave. */
static struct reading *next_to_feed(struct capture *capture, GPtrArray *readings, guint *opened)
{
    struct reading *earliest = NULL;

    for (guint i = 0; i < readings->len; i++)
        if (!earliest || time_of(readings->pdata[i]) < time_of(earliest))
            earliest = readings->pdata[i];
    if (*opened == capture->members->len ||
        (earliest && member_at(capture, *opened)->first_ns >= time_of(earliest)))
        return earliest;

    struct reading *reading = g_new0(struct reading, 1);
    reading->index = (*opened)++;
    if (open_member(&reading->source, capture, member_at(capture, reading->index), &reading->error))
        reading->item = source_next(&reading->source, &reading->error);
    g_ptr_array_add(readings, reading);
    return reading;
}

static void reading_free(gpointer data)
{
    struct reading *reading = data;

    source_close(&reading->source);
    g_clear_error(&reading->error);
    g_free(reading);
}

/* An idle file is no error, and one that is cut short is judged as far as it goes. */
static void take_ending(struct result *result, const struct member *member, const GError *error)
{
    bool interrupted = member->input.is_pipe && signals_interrupted();

    result->interrupted |= interrupted;
    if (g_error_matches(error, FILE_ERROR, FILE_ERROR_CUT_SHORT))
        result->cut_short |= !interrupted;
    else if (error && !g_error_matches(error, FILE_ERROR, FILE_ERROR_EMPTY) && !result->error)
        result->error =
            g_strchomp(result->path_count > 1 ? g_strdup_printf("%s: %s", member->input.path, error->message)
                                              : g_strdup(error->message));
}

/* Returns false when a member has turned out to be one for tshark, so that all must be read again. */
static bool read_members(struct capture *capture)
{
    struct result *result = capture->result;
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func(reading_free);
    guint opened = 0;
    bool done = true;

    result_clear(result);
    result->error = NULL;
    result->cut_short = result->by_tshark = false;
    result->report = rdm1_report_new(&capture->options->policy);
    capture->frames = 0;

    struct rdm1_listener listener = rdm1_report_listener(result->report);
    struct rdm1_engine *engine = rdm1_engine_new(&capture->options->engine, NULL, &listener, 1);
    for (struct reading *reading; done && (reading = next_to_feed(capture, readings, &opened));) {
        struct member *member = member_at(capture, reading->index);

        if (reading->item != FILE_END) {
            feed(capture, engine, reading);
            reading->item = source_next(&reading->source, &reading->error);
            continue;
        }
        rdm1_engine_end_file(engine, reading->index);
        result->by_tshark |= member->by_tshark;
        done = !hand_over(member, &reading->error);
        take_ending(result, member, reading->error);
        g_ptr_array_remove(readings, reading);
    }
    rdm1_engine_finish(engine);
    rdm1_engine_free(engine);
    return done;
}

/* Nothing was found here, so tshark may try, if it can; its result stands only if it does find something. */
static void look_in_tunnels(struct capture *capture)
{
    struct result *result = capture->result;
    struct result second = {result->paths, .path_count = result->path_count};

    for (guint i = 0; i < capture->members->len; i++) {
        if (!input_can_restart(&member_at(capture, i)->input))
            return;
        member_at(capture, i)->by_tshark = true;
    }
    capture->result = &second;
    read_members(capture);
    capture->result = result;
    if (second.report->connection_count > 0) {
        result_clear(result);
        result->report = g_steal_pointer(&second.report);
        result->error = g_steal_pointer(&second.error);
        result->by_tshark = true;
    }
    result_clear(&second);
}

void capture_check(struct result *result, const struct options *options)
{
    struct capture capture = {result, options, g_array_new(FALSE, FALSE, sizeof(struct member)),
                              .descriptions = g_string_chunk_new(256)};
    bool by_tshark = options->for_tshark->len > 0;
    gint64 started = g_get_monotonic_time();

    for (size_t i = 0; i < result->path_count; i++) {
        struct member member = {.by_tshark = by_tshark};
        input_init(&member.input, result->paths[i]);
        if (result->path_count > 1)
            find_first_time(&capture, &member);
        g_array_append_val(capture.members, member);
    }
    g_array_sort(capture.members, by_first_time);
    while (!read_members(&capture))
        continue;
    if (capture.unread && result->report->connection_count == 0 && !result->error && !result->by_tshark &&
        !result->interrupted)
        look_in_tunnels(&capture);
    for (guint i = 0; i < capture.members->len; i++) {
        result->paths[i] = (char *)member_at(&capture, i)->input.path;
        input_clear(&member_at(&capture, i)->input);
        g_free(member_at(&capture, i)->reason);
    }
    g_array_unref(capture.members);
    g_string_chunk_free(capture.descriptions);
    result->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    result->permille = 1000;
    result_judge(result, options);
}
