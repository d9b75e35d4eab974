/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "capture.h"

#include "cli/signals.h"
#include "file/feed.h"
#include "file/reader.h"
#include "tshark/tshark.h"

enum {
    PACKETS_PER_UPDATE = 4096
};

/* One file of the capture. */
struct capture_file {
    struct input input;
    bool by_tshark;
    char *reason;     /* why the file needs tshark; NULL if the options ask for tshark */
    int64_t first_ns; /* the time of the file's first packet, or else of its statistics */
};

/* A file that is being read, with the next item to feed from it. */
struct reading {
    guint index;
    struct capture_file *file;
    struct source *source; /* NULL if the file could not be opened */
    enum source_item item;
    GError *error;
};

struct capture {
    struct result *result;
    const struct options *options;
    GArray *files;
    GStringChunk *descriptions;
    struct feed feed;
    bool unread; /* some packet may hold a tunnel that only Wireshark can decode */
};

static struct capture_file *file_at(const struct capture *capture, guint index)
{
    return &g_array_index(capture->files, struct capture_file, index);
}

/* Opens a file of the capture, and reads its first item. */
static struct reading *reading_new(const struct capture *capture, struct capture_file *file, guint index)
{
    struct reading *reading = g_new(struct reading, 1);
    struct input *input = &file->input;

    *reading = (struct reading){index, file, .item = SOURCE_END};
    if (input_start(input, &reading->error))
        reading->source =
            file->by_tshark
                ? tshark_open(input, capture->options->for_tshark, capture->descriptions, &reading->error)
                : reader_new(&(struct file_stream){"the file", input_read, input}, capture->descriptions);
    if (reading->source) {
        reading->source->file = index;
        reading->item = source_next(reading->source, &reading->error);
    } else if (file->reason) {
        g_prefix_error(&reading->error, "%s. That needs tshark, but ", file->reason);
    }
    return reading;
}

static void reading_free(gpointer data)
{
    struct reading *reading = data;

    if (reading->source)
        source_close(reading->source);
    input_release(&reading->file->input);
    g_clear_error(&reading->error);
    g_free(reading);
}

/*
 * If the reading's error says that only Wireshark reads the file, marks the file for tshark and returns true.
 */
static bool switch_to_tshark(struct reading *reading)
{
    if (!g_error_matches(reading->error, FILE_ERROR, FILE_ERROR_FOREIGN))
        return false;
    reading->file->by_tshark = true;
    reading->file->reason = g_strdup(reading->error->message);
    g_clear_error(&reading->error);
    return true;
}

/*
 * Finds the time of a file's first packet. Errors are ignored here, since the real reading meets them again.
 */
static void find_first_time(const struct capture *capture, struct capture_file *file)
{
    for (bool again = true; again;) {
        struct reading *reading = reading_new(capture, file, 0);

        file->first_ns = INT64_MAX;
        for (; reading->item != SOURCE_END && reading->item != SOURCE_PACKET;
             reading->item = source_next(reading->source, &reading->error))
            if (reading->item == SOURCE_STATISTICS)
                file->first_ns = reading->source->statistics.ns;
        if (reading->item == SOURCE_PACKET)
            file->first_ns = reading->source->packet.ns;
        again = switch_to_tshark(reading);
        reading_free(reading);
    }
}

static gint by_first_time(gconstpointer first, gconstpointer second)
{
    const struct capture_file *a = first, *b = second;

    return a->first_ns < b->first_ns ? -1 : a->first_ns > b->first_ns;
}

/* Feeds the reading's item to the engine, and reads the next. */
static void advance(struct capture *capture, struct reading *reading)
{
    const struct capture_file *file = reading->file;

    if (feed_item(&capture->feed, reading->source, reading->item) == RDM1_FED_UNREAD) {
        capture->unread = true;
        if (!file->by_tshark && !feed_check_link_type(&reading->source->packet, &reading->error)) {
            reading->item = SOURCE_END;
            return;
        }
    }
    if (capture->feed.frame % PACKETS_PER_UPDATE == 1) {
        capture->result->permille =
            (unsigned)(1000 * (reading->index + input_fraction_read(&file->input)) / capture->files->len);
        capture->result->packets = capture->feed.frame;
    }
    reading->item = source_next(reading->source, &reading->error);
}

static int64_t time_of(const struct reading *reading)
{
    return reading->item == SOURCE_PACKET ? reading->source->packet.ns : INT64_MIN;
}

/*
 * Returns the reading with the earliest packet, and opens the next file if its turn has come. Rotated files
 * follow each other, and the files of two taps interleave.
 */
static struct reading *next_to_feed(struct capture *capture, GPtrArray *readings, guint *opened)
{
    struct reading *earliest = NULL;

    for (guint i = 0; i < readings->len; i++)
        if (!earliest || time_of(readings->pdata[i]) < time_of(earliest))
            earliest = readings->pdata[i];
    if (*opened == capture->files->len ||
        (earliest && file_at(capture, *opened)->first_ns >= time_of(earliest)))
        return earliest;

    struct reading *reading = reading_new(capture, file_at(capture, *opened), *opened);
    ++*opened;
    g_ptr_array_add(readings, reading);
    return reading;
}

/*
 * Records how a file ended. An empty file is not an error, and a file that is cut short is checked as far as
 * it goes.
 */
static void take_ending(struct result *result, const struct capture_file *file, const GError *error)
{
    bool interrupted = file->input.is_pipe && signals_stop_asked();

    result->interrupted |= interrupted;
    if (g_error_matches(error, FILE_ERROR, FILE_ERROR_CUT_SHORT))
        result->cut_short |= !interrupted;
    else if (error && !g_error_matches(error, FILE_ERROR, FILE_ERROR_EMPTY) && !result->error)
        result->error =
            g_strchomp(result->path_count > 1 ? g_strdup_printf("%s: %s", file->input.path, error->message)
                                              : g_strdup(error->message));
}

/*
 * Feeds all the files to a new engine. Returns false if a file turns out to need tshark, after which all must
 * be read again.
 */
static bool read_files(struct capture *capture)
{
    struct result *result = capture->result;
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func(reading_free);
    guint opened = 0;
    bool done = true;

    result_clear(result);
    result->error = NULL;
    result->cut_short = result->by_tshark = false;
    result->report = rdm1_report_new(&capture->options->policy);

    struct rdm1_listener listener = rdm1_report_listener(result->report);
    capture->feed = (struct feed){.engine = rdm1_engine_new(&capture->options->engine, NULL, &listener, 1)};
    for (struct reading *reading; done && (reading = next_to_feed(capture, readings, &opened));) {
        if (reading->item != SOURCE_END) {
            const bool is_alone = readings->len == 1 && opened == capture->files->len;

            do
                advance(capture, reading);
            while (is_alone && reading->item != SOURCE_END);
            continue;
        }
        if (reading->source)
            feed_item(&capture->feed, reading->source, SOURCE_END);
        result->by_tshark |= reading->file->by_tshark;
        done = !switch_to_tshark(reading);
        take_ending(result, reading->file, reading->error);
        g_ptr_array_remove(readings, reading);
    }
    rdm1_engine_finish(capture->feed.engine);
    rdm1_engine_free(capture->feed.engine);
    return done;
}

/*
 * Reads the capture again through tshark, which decodes more tunnels. Keeps that result if it has a
 * connection.
 */
static void look_in_tunnels(struct capture *capture)
{
    struct result *result = capture->result;
    struct result second = {result->paths, .path_count = result->path_count};

    for (guint i = 0; i < capture->files->len; i++) {
        if (!input_can_restart(&file_at(capture, i)->input))
            return;
        file_at(capture, i)->by_tshark = true;
    }
    capture->result = &second;
    read_files(capture);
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
    struct capture capture = {result, options, g_array_new(FALSE, FALSE, sizeof(struct capture_file)),
                              .descriptions = g_string_chunk_new(256)};
    bool by_tshark = options->for_tshark->len > 0;
    gint64 started = g_get_monotonic_time();

    for (size_t i = 0; i < result->path_count; i++) {
        struct capture_file file = {.by_tshark = by_tshark};
        input_init(&file.input, result->paths[i]);
        if (result->path_count > 1)
            find_first_time(&capture, &file);
        g_array_append_val(capture.files, file);
    }
    g_array_sort(capture.files, by_first_time);
    while (!read_files(&capture))
        continue;
    if (capture.unread && result->report->connection_count == 0 && !result->error && !result->by_tshark &&
        !result->interrupted)
        look_in_tunnels(&capture);
    for (guint i = 0; i < capture.files->len; i++) {
        result->paths[i] = (char *)file_at(&capture, i)->input.path;
        input_clear(&file_at(&capture, i)->input);
        g_free(file_at(&capture, i)->reason);
    }
    g_array_unref(capture.files);
    g_string_chunk_free(capture.descriptions);
    result->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    result->permille = 1000;
    result_judge(result, options);
}
