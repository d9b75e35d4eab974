/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes each packet as it comes, whole or as --headers-only cuts it. */
#include "sink.h"

#include <inttypes.h>

#include "cli/messages.h"
#include "core/base/printable.h"
#include "edit/fed_editor.h"
#include "edit/headers_only.h"

struct file_sink {
    struct sink sink;
    const struct options *options;
    struct live *live;
    struct output *output;
    struct fed_editor cutter; /* its editor is NULL without --headers-only */
    bool failed;
};

static void write_packet(void *context, const struct rdm1_captured *packet)
{
    struct file_sink *s = context;

    s->failed |= !output_packet(s->output, packet);
}

/* The output counts statistics for each file itself. */
static bool take(struct sink *sink, enum source_item item)
{
    struct file_sink *s = (struct file_sink *)sink;

    if (s->cutter.editor)
        fed_editor_take(&s->cutter, &s->live->source, item);
    else if (item == SOURCE_PACKET)
        write_packet(s, &s->live->source.packet);
    return !s->failed;
}

static bool tick(struct sink *sink, uint64_t settled)
{
    struct file_sink *s = (struct file_sink *)sink;

    if (s->cutter.editor)
        settled = (uint64_t)editor_advance(s->cutter.editor, (int64_t)settled);
    return output_tick(s->output, settled) && !s->failed;
}

static void change_port(struct sink *sink, const struct rdm1_port *port)
{
    output_change_port(((struct file_sink *)sink)->output, port);
}

static int fd(const struct sink *sink)
{
    return output_fd(((const struct file_sink *)sink)->output);
}

static void say_summary(const struct file_sink *s, const struct output_totals *totals)
{
    g_autofree char *files = g_strdup_printf(" to %" PRIu64 " files", totals->files);
    g_autofree char *dropped = g_strdup_printf("%" PRIu64 " dropped", totals->dropped);

    say("%" PRIu64 " packet%s written%s, %s", totals->written, rdm1_plural(totals->written),
        totals->files > 1 ? files : "", s->live->dropped ? dropped : "drops unknown");
}

static int close_sink(struct sink *sink, const struct output_end *end, struct sink_result *result)
{
    g_autofree struct file_sink *s = (struct file_sink *)sink;
    struct output_totals totals;
    GError *error = NULL;

    if (s->cutter.editor) {
        fed_editor_finish(&s->cutter);
        editor_free(s->cutter.editor);
    }
    output_close(s->output, end, &totals, &error);
    result->reader_gone |= g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_PIPE);
    if (result->reader_gone)
        g_clear_error(&error);

    const int status = error ? say_error(error) : EXIT_SUCCESS;
    if (!s->options->quiet && !result->reader_gone)
        say_summary(s, &totals);
    return status;
}

struct sink *file_sink_open(const struct options *options, const struct verbs_inventory *inventory,
                            struct live *live, const struct rdm1_port *port, GError **error)
{
    struct output *output = output_open(options, inventory, live, port, error);

    if (!output)
        return NULL;

    struct file_sink *s = g_new(struct file_sink, 1);
    *s = (struct file_sink){{take, tick, change_port, fd, close_sink}, options, live, .output = output};
    if (options->headers_only)
        s->cutter = fed_editor_start(headers_only_new(&(struct editor_sink){write_packet, .context = s}));
    return &s->sink;
}
