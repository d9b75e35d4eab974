/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "follow.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "certainty.h"
#include "check/input.h"
#include "cli/signals.h"
#include "file/growing.h"
#include "file/reader.h"
#include "pipe_clock.h"

enum {
    TICK_US = 100000,
    /* timeout(1) sends its signal twice, so only a third ends the process without a report. */
    STOP_SIGNALS = 2,
};

struct following {
    struct input input; /* open only for a pipe or standard input */
    struct source *source;
    struct feed feed;
    struct lines *lines;
    struct certainty certainty;
    struct pipe_clock *clock; /* NULL unless the input is a pipe */
};

static ssize_t read_without_waiting(void *context, void *bytes, size_t size)
{
    const struct input *input = context;

    /* Poll first, because O_NONBLOCK would also affect other processes that share this standard input. */
    if (poll(&(struct pollfd){input->fd, POLLIN, 0}, 1, 0) > 0)
        return read(input->fd, bytes, size);
    errno = EAGAIN;
    return -1;
}

static struct source *open_source(struct input *input, GError **error)
{
    struct stat status;

    if (!g_str_equal(input->path, "-") && (stat(input->path, &status) != 0 || S_ISREG(status.st_mode)))
        return growing_open(input->path);
    return input_start(input, error)
               ? reader_new(&(struct file_stream){"the file", read_without_waiting, input}, NULL)
               : NULL;
}

static void run(struct following *f, GError **error)
{
    for (enum source_item item = SOURCE_IDLE;
         item != SOURCE_END && input_time_left() != 0 && !ferror(stdout);) {
        item = source_next(f->source, error);
        if (f->clock && pipe_clock_runs(f->clock))
            pipe_clock_take(f->clock, f->source, item, g_get_real_time() * 1000);
        if (feed_item(&f->feed, f->source, item) == RDM1_FED_UNREAD &&
            !feed_check_link_type(&f->source->packet, error))
            return;
        certainty_advance(&f->certainty, f->source, item);
        lines_tick(f->lines);
        if (item == SOURCE_IDLE)
            signals_wait(&(struct pollfd){f->input.fd, POLLIN, 0}, 1, TICK_US);
    }
}

/* Records how the input ended. A capture that is empty or cut short is checked as far as it goes. */
static void take_ending(struct result *result, const GError *error)
{
    result->interrupted = signals_stop_asked();
    if (!error)
        return;
    if (g_error_matches(error, FILE_ERROR, FILE_ERROR_CUT_SHORT))
        result->cut_short |= !result->interrupted;
    else if (g_error_matches(error, FILE_ERROR, FILE_ERROR_FOREIGN))
        result->error = g_strdup_printf("%s. That needs tshark, which --follow cannot use", error->message);
    else if (!g_error_matches(error, FILE_ERROR, FILE_ERROR_EMPTY))
        result->error = g_strdup(error->message);
}

/*
 * Turns a pass into no verdict if a finding is still suspected. The capture does not prove the finding, so it
 * cannot fail either.
 */
static void withhold_pass_if_suspected(struct result *result, const struct rdm1_finding *suspected)
{
    if (!suspected || result->verdict != RDM1_PASS)
        return;
    result->verdict = RDM1_NO_VERDICT;
    result->error =
        g_strdup_printf("%s is suspected in frame %u, but the recorder wrote nothing that proves it; "
                        "record with rdm1cap, which says how long a link was silent",
                        rdm1_rules[suspected->rule].name, suspected->frame);
}

void follow_check(struct result *result, const struct options *options)
{
    const gint64 started = g_get_monotonic_time();
    struct following f = {.lines = lines_new(&options->policy, options->format == FORMAT_JSON)};
    g_autoptr(GError) error = NULL;

    result->report = rdm1_report_new(&options->policy);
    f.certainty = (struct certainty){.policy = &options->policy, .lines = f.lines};

    const struct rdm1_listener listeners[] = {rdm1_report_listener(result->report),
                                              certainty_listener(&f.certainty)};
    f.feed.engine = rdm1_engine_new(&options->engine, NULL, listeners, G_N_ELEMENTS(listeners));
    f.certainty.coverage = rdm1_engine_coverage(f.feed.engine);
    lines_set_clock(f.lines, f.certainty.coverage);
    input_init(&f.input, result->paths[0]);
    /* Opening a FIFO waits for its writer, and until then a signal ends the process as usual. */
    f.source = open_source(&f.input, &error);
    if (f.input.is_pipe)
        f.clock = pipe_clock_new(&options->engine, &options->policy, f.lines);
    if (f.source) {
        signals_catch(&(struct signals_plan){.stops = STOP_SIGNALS});
        run(&f, &error);
        result->cut_short = f.input.fd < 0 && growing_was_cut_short(f.source);
    }
    f.certainty.finishing = true;
    rdm1_engine_finish(f.feed.engine);
    lines_close(f.lines);

    take_ending(result, error);
    result->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    result_judge(result, options);
    if (f.clock) {
        withhold_pass_if_suspected(result, pipe_clock_suspicion(f.clock));
        pipe_clock_free(f.clock);
    }
    rdm1_engine_free(f.feed.engine);
    certainty_clear(&f.certainty);
    if (f.source)
        source_close(f.source);
    input_clear(&f.input);
}
