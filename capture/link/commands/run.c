/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run.h"

#include <errno.h>

#include "cli/messages.h"
#include "cli/signals.h"
#include "link/endpoint/deadline.h"
#include "link/endpoint/verbs/verbs.h"

static bool resolve(GArray **addresses, const struct host_port *name, int64_t deadline)
{
    const char *cause = NULL;

    if (!name->host[0])
        return true;
    *addresses = address_resolve(name, deadline, &cause);
    if (!*addresses)
        say("cannot resolve '%s': %s", name->host, cause);
    return *addresses != NULL;
}

static bool catch_signals(struct run *run)
{
    /*
     * The third signal ends the process at once, because a write to a pipe that nobody reads blocks for ever.
     */
    bool caught = signals_catch(&(struct signals_plan){.stops = 2, .survives_broken_pipe = true});

    if (!caught)
        say("eventfd: %s", g_strerror(errno));
    run->stop_fd = signals_stop_fd();
    return caught;
}

bool run_prepare(struct run *run)
{
    const struct options *o = &run->options;

    run->connect_deadline = deadline_in(o->connect_timeout_ms);
    return resolve(&run->local, &o->listen, run->connect_deadline) &&
           resolve(&run->remote, &o->connect, run->connect_deadline) && catch_signals(run);
}

const struct endpoint_ops *run_endpoint_ops(const struct run *run)
{
    return run->options.rdma ? &verbs_endpoint : &socket_endpoint;
}

char *run_unavailable_reason(const struct run *run)
{
    g_autofree char *reason = endpoint_unavailable_reason(run_endpoint_ops(run));

    return reason ? g_strconcat("--rdma cannot be used: ", reason, NULL) : NULL;
}

struct endpoint_config run_endpoint_config(const struct run *run, unsigned side)
{
    const struct options *o = &run->options;

    return (struct endpoint_config){
        .ops = run_endpoint_ops(run),
        .addresses = side == SIDE_LISTEN ? run->local : run->remote,
        .cancel_fd = &run->stop_fd,
        .window = (unsigned)o->window,
        .udp = o->udp && (o->rdm1_sides & side),
        .rcvbuf = o->rcvbuf,
        .sndbuf = o->sndbuf,
        .max_frame = o->max_frame,
    };
}

bool run_record(struct run *run)
{
    return recording_open(&run->recording, run->options.recording_path, run->options.force);
}

bool run_close_recording(struct run *run)
{
    return !run->recording || recording_close(g_steal_pointer(&run->recording));
}

bool run_finish(struct run *run)
{
    bool whole = run_close_recording(run);

    whole &= finish_printing() == EXIT_SUCCESS;
    g_clear_pointer(&run->local, g_array_unref);
    g_clear_pointer(&run->remote, g_array_unref);
    options_clear(&run->options);
    return whole;
}
