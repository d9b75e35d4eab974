/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "batch.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "capture.h"
#include "cli/signals.h"
#include "tshark/stage.h"

#define PROGRESS_AFTER G_TIME_SPAN_SECOND
#define PROGRESS_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)

struct batch {
    const struct options *options;
    struct result *results;
    size_t count;
    atomic_size_t taken, done;
    GAsyncQueue *finished; /* receives an item when every capture has been checked */
};

static atomic_bool progress_shown;

static gpointer work(gpointer data)
{
    struct batch *batch = data;

    for (size_t i; (i = batch->taken++) < batch->count; batch->done++)
        capture_check(&batch->results[i], batch->options);
    return NULL;
}

static void print_progress(const struct batch *batch, gint64 elapsed)
{
    uint64_t permille = 0, packets = 0;

    for (size_t i = 0; i < batch->count; i++) {
        permille += batch->results[i].permille;
        packets += batch->results[i].packets;
    }
    progress_shown = true;
    fprintf(stderr, "\rChecking: %" G_GINT64_FORMAT " s", elapsed / G_TIME_SPAN_SECOND);
    if (permille > 0)
        fprintf(stderr, ", %" PRIu64 "%%", permille / 10 / batch->count);
    else if (packets > 0)
        fprintf(stderr, ", past packet %" PRIu64, packets);
    if (batch->count > 1)
        fprintf(stderr, ", %zu of %zu files done", (size_t)batch->done, batch->count);
    fputs("\033[K", stderr);
}

static gpointer show_progress(gpointer data)
{
    const struct batch *batch = data;
    gint64 started = g_get_monotonic_time();

    for (guint64 wait = PROGRESS_AFTER; !g_async_queue_timeout_pop(batch->finished, wait);
         wait = PROGRESS_INTERVAL)
        print_progress(batch, g_get_monotonic_time() - started);
    return NULL;
}

static void tidy(void)
{
    static const char clear_line[] = "\r\033[K";

    if (atomic_exchange(&progress_shown, false) &&
        write(STDERR_FILENO, clear_line, sizeof clear_line - 1) < 0)
        progress_shown = true;
    stage_remove();
}

void batch_check(struct result *results, size_t count, const struct options *options)
{
    struct batch batch = {options, results, count, .finished = g_async_queue_new()};
    bool terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autoptr(GPtrArray) workers = g_ptr_array_new();

    signals_catch(&(struct signals_plan){.tidy = tidy});

    /* This thread checks captures too, so a failure to start another thread only costs time. */
    GThread *progress = terminal ? g_thread_try_new("progress", show_progress, &batch, NULL) : NULL;
    for (size_t i = 1; i < MIN(options->jobs, count); i++)
        g_ptr_array_add(workers, g_thread_try_new("worker", work, &batch, NULL));
    work(&batch);
    for (guint i = 0; i < workers->len; i++)
        if (workers->pdata[i])
            g_thread_join(workers->pdata[i]);
    g_async_queue_push(batch.finished, &batch);
    if (progress)
        g_thread_join(progress);
    g_async_queue_unref(batch.finished);
    tidy();
}
