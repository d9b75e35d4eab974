/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <stdlib.h>

#include "commands/commands.h"
#include "commands/fault.h"
#include "commands/listener.h"
#include "conform/conform.h"
#include "process.h"

static bool connect_and_ping(struct run *run)
{
    struct endpoint_config config = run_endpoint_config(run, SIDE_CONNECT);
    struct endpoint *endpoint = endpoint_new(&config);
    bool done = peer_connect(endpoint, run, run->connect_deadline) && run_record(run);

    if (done) {
        endpoint_record(endpoint, run->recording);
        if (run->options.fault != RULE_COUNT)
            done = fault_run(run, connection_of(endpoint));
        else
            done = (!run->options.rdma || survey_run(run, endpoint)) && ping_run(run, endpoint);
    }
    endpoint_free(endpoint);
    return done;
}

static int perform(struct run *run)
{
    g_autofree char *lack = run_lacks(run);

    if (lack) {
        say("%s", lack);
        return EXIT_USAGE;
    }
    if (!run_prepare(run))
        return EXIT_FAILURE;
    if (run->options.command == COMMAND_PING)
        return connect_and_ping(run) ? EXIT_SUCCESS : EXIT_FAILURE;
    return listener_run(run, run->options.command == COMMAND_SERVE ? serve_connection : bridge_connection)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    struct run run = {0};
    int status = EXIT_SUCCESS;
    bool go_on = options_parse(&run.options, argc, argv, &status);
    bool conform = run.options.command == COMMAND_CONFORM;

    run.report = g_strcmp0(run.options.recording_path, "-") == 0 ? stderr : stdout;
    if (go_on)
        status = conform ? conform_run(&run) : perform(&run);
    /* conform's exit status 1 means that the peer has failed, so its own failure to write gives 2. */
    if (!run_finish(&run))
        status = conform ? EXIT_USAGE : EXIT_FAILURE;
    return status;
}
