/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "program.h"

#include "cli/messages.h"
#include "commands/commands.h"
#include "commands/fault.h"
#include "commands/fault_table.h"
#include "commands/listener.h"
#include "conform/conform.h"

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
            done = (!run->options.rdma || probe_run(run, endpoint)) && ping_run(run, endpoint);
    }
    endpoint_free(endpoint);
    return done;
}

static int run_traffic_command(struct run *run)
{
    g_autofree char *reason = run_unavailable_reason(run);

    if (reason) {
        say("%s", reason);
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

static int run_command(enum command command, int argc, char **argv)
{
    struct run run = {0};
    GError *error = NULL;
    bool parsed = options_parse(&run.options, command, cli_command_named(&rdm1link_program, argv[0]), argc,
                                argv, &error);
    int status = EXIT_SUCCESS;

    run.report = g_strcmp0(run.options.recording_path, "-") == 0 ? stderr : stdout;
    if (!parsed)
        status = say_error(error);
    else if (run.options.list_faults)
        fault_list();
    else
        status = command == COMMAND_CONFORM ? conform_run(&run) : run_traffic_command(&run);
    /* For conform, exit status 1 means that the peer has failed, so a write error gives status 2. */
    if (!run_finish(&run))
        status = command == COMMAND_CONFORM ? EXIT_USAGE : EXIT_FAILURE;
    return status;
}

static int run_conform(int argc, char **argv)
{
    return run_command(COMMAND_CONFORM, argc, argv);
}

static int run_serve(int argc, char **argv)
{
    return run_command(COMMAND_SERVE, argc, argv);
}

static int run_ping(int argc, char **argv)
{
    return run_command(COMMAND_PING, argc, argv);
}

static int run_bridge(int argc, char **argv)
{
    return run_command(COMMAND_BRIDGE, argc, argv);
}

static const struct cli_command conform_command = {
    .name = "conform",
    .synopsis = "--connect|--listen HOST:PORT [OPTION...] [-- COMMAND...]",
    .summary = "test a server or a client against RFC 8166, case by case",
    .notes = "The suite sends invalid messages, so use it on test servers only.\n"
             "\n"
             "With --connect, COMMAND starts the server; it is run again after a crash.\n"
             "With --listen, COMMAND starts the client, once for each case. The case fails if\n"
             "the client dies of a signal, or exits non-zero except to refuse a bad reply.\n"
             "COMMAND finds HOST:PORT in $RDM1_ADDRESS.\n"
             "\n"
             "Examples:\n"
             "  rdm1link conform --connect 20049 --encoding xdr -- ./server\n"
             "  rdm1link conform --connect 20049 --only bad_version -w case.pcapng\n"
             "  rdm1link conform --rdma --connect server --export /scratch\n"
             "  rdm1link conform --listen 0 -- sh -c 'exec ./client $RDM1_ADDRESS'\n"
             "\n"
             "Exit status: 0 the peer conforms, 1 it broke a MUST, 2 no verdict or a usage\nerror.\n",
    .groups = conform_groups,
    .run = run_conform,
    .takes_child = true,
};

static const struct cli_command serve_command = {
    .name = "serve",
    .synopsis = "--listen HOST:PORT [OPTION...]",
    .summary = "answer RPC NULL calls over RDM1 until interrupted",
    .notes = "Examples:\n"
             "  rdm1link serve --listen 20049\n"
             "  rdm1link serve --listen '[::1]:20049' --udp --grant 4 -w serve.pcapng\n",
    .groups = serve_groups,
    .run = run_serve,
};

static const struct cli_command ping_command = {
    .name = "ping",
    .synopsis = "--connect HOST:PORT [OPTION...]",
    .summary = "send RPC NULL calls, and print rate and latency",
    .notes = "With --rdma, ping calls an NFS/RDMA server, and first prints its inline\nthresholds, credit "
             "grant and NFS versions.\n"
             "\n"
             "Examples:\n"
             "  rdm1link ping --connect 20049 --count 10000 --window 16 --size 4096\n"
             "  rdm1link ping --rdma --connect server\n"
             "  rdm1link ping --connect server:20049 --fault bad_version -w fault.pcapng\n"
             "\n"
             "Exit status: 0 every call got SUCCESS; 1 no connection, or a call failed, was\n"
             "refused or was lost; 2 a usage error, or no RDMA library or device.\n"
             "With --fault: 0 the server survived; 1 it did not, or no fault could be sent.\n",
    .groups = ping_groups,
    .run = run_ping,
};

static const struct cli_command bridge_command = {
    .name = "bridge",
    .synopsis = "--listen HOST:PORT --connect HOST:PORT --rdm1 SIDE [OPTION...]",
    .summary = "convert between RPC over TCP and RDM1, or relay and record RDM1",
    .notes = "For each connection that it accepts, the bridge opens one to --connect.\n"
             "There is no authentication, and the server sees the bridge as its client.\n"
             "\n"
             "Examples:\n"
             "  rdm1link bridge --listen 20049 --connect 2049 --rdm1 listen    # for a server\n"
             "  rdm1link bridge --listen 12049 --connect 20049 --rdm1 connect  # for a client\n"
             "  rdm1link bridge --listen 20050 --connect 20049 --rdm1 both -w link.pcapng\n",
    .groups = bridge_groups,
    .run = run_bridge,
};

static void print_version(void)
{
    puts("rdm1link " RDM1_VERSION);
}

const struct cli_program rdm1link_program = {
    .name = "rdm1link",
    .summary = "A test link for RPC-over-RDMA (RFC 8166): in the RDM1 framing, or with --rdma\n"
               "on an RDMA device.\n",
    .notes = "Examples:\n"
             "  rdm1link serve --listen 20049 &\n"
             "  rdm1link conform --connect 20049\n"
             "  rdm1link ping --connect 20049 --count 1000 --window 8 -w ping.pcapng\n"
             "  rdm1link ping --rdma --connect server\n"
             "  rdm1link bridge --listen 12049 --connect server:20049 --rdm1 connect\n",
    .commands = (const struct cli_command *const[]){&conform_command, &serve_command, &ping_command,
                                                    &bridge_command, NULL},
    .print_version = print_version,
    .failure_status = EXIT_FAILURE,
};
