/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs one recording, from opening the source to the closing summary. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "adapter.h"
#include "cli/child.h"
#include "cli/signals.h"
#include "commands.h"
#include "netdev.h"
#include "privilege.h"
#include "problems.h"
#include "sink.h"
#include "wall_clock.h"
#include "watch.h"

enum {
    /* How often the packet count is shown and the file is flushed. */
    TICK_US = 100000,
    /* The number of packets between two checks of the signals, COMMAND and the clock. */
    BATCH = 1024,
    COMMAND_END_US = 2000000,
};

struct recording {
    const struct options *options;
    struct verbs_inventory *inventory;
    struct child command;
    struct live *live;
    struct sink *sink;
    struct watch watch;
    uint64_t packets;
    struct output_end end;
    bool failed;      /* writing has failed */
    bool surplus;     /* a packet arrived after --count was reached */
    bool shows_count; /* the packet count is shown on a terminal */
    struct sink_result result;
};

/*
 * Opens the source, which needs CAP_NET_RAW, and then drops that capability. No packet is missed once this
 * has returned.
 */
static struct live *open_source(const struct options *options, const struct verbs_inventory *inventory,
                                GError **error)
{
    struct live *live = adapter_is_named(options->interface, inventory)
                            ? adapter_open(options, inventory, error)
                            : netdev_open(options, error);

    if (!live && error && (*error)->domain != G_OPTION_ERROR)
        g_prefix_error(error, "cannot capture on %s: ", options->interface);
    return live;
}

static bool choose_port(const struct recording *r, const struct rdm1_port **port, GError **error)
{
    const struct options *options = r->options;
    g_autoptr(GPtrArray) behind = verbs_ports_behind(r->inventory, options->interface);
    const struct verbs_port *chosen = behind->len ? behind->pdata[0] : NULL;

    if (options->device) {
        chosen = verbs_port_named(r->inventory, options->device, options->interface, error);
        if (!chosen)
            return false;
    }
    *port = chosen ? &chosen->values : NULL;
    if (options->quiet)
        return true;

    g_autofree char *names = verbs_port_names(behind);
    if (!chosen && r->inventory->devices->len)
        say("no RDMA port is behind %s; --device names one", options->interface);
    if (!options->device && behind->len > 1)
        say("%s are all behind %s; taking the first, and --device names another", names, options->interface);
    if (chosen && !verbs_is_software(*port))
        say("%s is an adapter: its RDMA traffic bypasses the kernel, and will not show on %s; -i %s:%u "
            "records it",
            (*port)->device, options->interface, (*port)->device, (*port)->number);
    return true;
}

static void say_ready(const struct recording *r, const struct rdm1_port *port)
{
    g_autofree char *behind = port ? g_strdup_printf(", RDMA port %s:%u", port->device, port->number) : NULL;

    if (!r->options->quiet)
        say("listening on %s (%s)%s", r->options->interface, r->live->kind, port ? behind : "");
}

/* The output is opened last, so that any other error leaves an existing file untouched. */
static bool start(struct recording *r, GError **error)
{
    const struct options *options = r->options;

    if (options->command &&
        !child_hold(&r->command, options->command, g_str_equal(options->path, "-"), privilege_drop, error))
        return false;
    signals_catch(&(struct signals_plan){.stops = G_MAXUINT,
                                         .interrupts_calls = true,
                                         .survives_broken_pipe = true,
                                         .catches_usr1 = options->on_trouble});
    r->inventory = verbs_inventory_take();
    r->live = open_source(options, r->inventory, error);
    if (!r->live)
        return false;
    if (!options->quiet)
        say_problems(r->inventory);

    const struct rdm1_port *port = r->live->port;
    if (!port && !choose_port(r, &port, error))
        return false;
    live_set_port(r->live, port);
    watch_open(&r->watch, port, r->live->handle);
    if ((options->on_trouble || options->headers_only) && !privilege_confine(error))
        return false;
    r->sink = (options->on_trouble ? trouble_sink_open : file_sink_open)(options, r->inventory, r->live, port,
                                                                         error);
    if (!r->sink)
        return false;
    /* COMMAND's own output, or a message about trouble, would break up the line that shows the count. */
    r->shows_count = !options->quiet && !options->command && !options->on_trouble && isatty(STDERR_FILENO);
    say_ready(r, port);
    if (!signals_stop_asked())
        child_release(&r->command);
    return true;
}

static bool has_count(const struct recording *r)
{
    return r->options->count && r->packets == r->options->count;
}

static bool is_done(const struct recording *r)
{
    return r->failed || has_count(r);
}

/* Returns true if more items are wanted. */
static bool take_item(struct recording *r, enum source_item item)
{
    r->surplus |= item == SOURCE_PACKET && has_count(r);
    if (r->surplus)
        return false;
    r->failed |= !r->sink->take(r->sink, item);
    r->packets += item == SOURCE_PACKET && !r->failed;
    return !r->failed;
}

/* Takes up to `most` packets and statistics, and returns the last item. */
static enum source_item take_packets(struct recording *r, uint64_t most, GError **error)
{
    enum source_item item;

    do
        item = source_next(&r->live->source, error);
    while ((item == SOURCE_PACKET || item == SOURCE_STATISTICS) && take_item(r, item) && --most > 0);
    return item;
}

static void erase_count(const struct recording *r)
{
    if (r->shows_count)
        fputs("\r\033[K", stderr);
}

static void follow_port(struct recording *r, bool last)
{
    g_autofree char *changes = watch_check(&r->watch, last);

    /* Packets that were already waiting belong to the port's earlier values. */
    if (changes && r->live->catch_up)
        r->live->catch_up(r->live);
    if (changes && r->sink->change_port)
        r->sink->change_port(r->sink, &r->watch.port);
    if (changes)
        live_set_port(r->live, &r->watch.port);
    if (changes && !r->options->quiet) {
        erase_count(r);
        say("%s:%u changed: %s", r->watch.port.device, r->watch.port.number, changes);
    }
}

static void count(const struct recording *r)
{
    if (r->shows_count && r->live->dropped)
        fprintf(stderr, "\r%" PRIu64 " packets, %" PRIu64 " dropped", r->packets, r->live->dropped(r->live));
    else if (r->shows_count)
        fprintf(stderr, "\r%" PRIu64 " packets", r->packets);
}

/* Writes the packets that are still waiting, and notes when and why the recording ends. */
static void stop(struct recording *r, bool timed_out, GError **error)
{
    child_poll(&r->command);

    const bool runs_on = r->command.pid != 0;
    const uint64_t now = wall_clock();
    /*
     * Packets are delivered late, so only draining shows whether a finished COMMAND sent more packets than
     * --count.
     */
    if (!r->failed && !r->surplus && (!has_count(r) || (r->options->command && !runs_on))) {
        live_stop(r->live, *error ? NULL : error);
        take_packets(r, UINT64_MAX, error);
    }
    r->end.time = is_done(r) ? 0 : now;
    if (r->options->command && has_count(r) && (runs_on || r->surplus))
        r->end.early = "count";
    else if (runs_on && timed_out)
        r->end.early = "duration";
    follow_port(r, true);
    g_prefix_error(error, "the capture on %s ended: ", r->options->interface);
}

static void run(struct recording *r, GError **error)
{
    enum {
        SOURCE,
        OUTPUT,
        WATCH,
        FDS = WATCH + WATCH_FDS
    };
    const gint64 duration = (gint64)(r->options->duration_ns / 1000);
    gint64 now = g_get_monotonic_time(), next_tick = now + TICK_US;
    const gint64 deadline = duration ? now + duration : G_MAXINT64;
    bool idle = false;

    while (!is_done(r) && now < deadline && !signals_stop_asked() && !child_poll(&r->command)) {
        struct pollfd fds[FDS] = {
            [SOURCE] = {r->live->fd, POLLIN, 0}, [OUTPUT] = {r->sink->fd(r->sink), 0, 0}};

        watch_fds(&r->watch, fds + WATCH);
        signals_wait(fds, FDS, idle ? MIN(next_tick, deadline) - now : 0);
        r->result.reader_gone = fds[OUTPUT].revents & (POLLERR | POLLHUP);
        if (r->result.reader_gone)
            return;

        const enum source_item last = take_packets(r, BATCH, error);
        if (last == SOURCE_END || is_done(r))
            break;
        idle = last == SOURCE_IDLE;

        now = g_get_monotonic_time();
        if (now < next_tick && !fds[WATCH].revents && !fds[WATCH + 1].revents)
            continue;
        next_tick = now + TICK_US;
        follow_port(r, false);
        count(r);
        r->failed |= !r->sink->tick(r->sink, r->live->settled(r->live));
    }
    stop(r, now >= deadline, error);
}

static int finish(struct recording *r, GError *source_error)
{
    erase_count(r);

    const int source_status = source_error ? say_error(source_error) : EXIT_SUCCESS;
    const int status = r->sink->close(r->sink, &r->end, &r->result);
    if (r->end.early)
        say("--%s ended the recording early: %s kept running, and its later packets are not in the capture",
            r->end.early, r->options->command[0]);
    return status ? status : source_status;
}

/* A command that hangs on the failed mount may ignore the signal, so it is not waited for long. */
static void end_command(struct child *command)
{
    const gint64 deadline = g_get_monotonic_time() + COMMAND_END_US;

    child_signal(command, SIGTERM);
    while (command->pid != 0 && !child_poll(command) && g_get_monotonic_time() < deadline)
        signals_wait(NULL, 0, TICK_US);
}

int record(const struct options *options)
{
    struct recording r = {.options = options, .watch.links = -1};
    GError *error = NULL;
    int status;

    if (start(&r, &error)) {
        run(&r, &error);
        status = finish(&r, error);
    } else {
        status = say_error(error);
    }
    watch_close(&r.watch);
    if (r.live)
        source_close(&r.live->source);
    verbs_inventory_free(r.inventory);
    if (r.result.trouble) {
        end_command(&r.command);
        return status;
    }
    child_wait(&r.command);

    const int command_status = child_exit_status(&r.command);
    return command_status ? command_status : status;
}

static int record_main(int argc, char **argv)
{
    struct options options = {0};
    GError *error = NULL;
    const int status =
        options_parse(&options, &record_command, argc, argv, &error) ? record(&options) : say_error(error);

    g_free(options.filter);
    return status;
}

const struct cli_command record_command = {
    .synopsis = "-i INTERFACE -w FILE [OPTION...] [FILTER...] [-- COMMAND...]",
    .groups = (const struct cli_group *const[]){&recording_options, &interface_options, &rotation_options,
                                                &trouble_options, NULL},
    .run = record_main,
    .takes_operands = true,
    .takes_child = true,
};
