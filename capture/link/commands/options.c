/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "options.h"

#include "cli/messages.h"
#include "cli/parse.h"
#include "core/codec/frame.h"
#include "fault_table.h"
#include "link/endpoint/socket/socket.h"
#include "link/endpoint/verbs/verbs.h"

enum {
    /* The size of a header without chunks in the compact encoding; in XDR it is smaller. */
    INLINE_HEADER = 32,
    NOT_GIVEN = -1,
    DEFAULT_NFS_VERSION = 3,
};

/* With --rdma, rejects the options that apply only to RDM1. */
static bool check_rdma(const struct options *o, GError **error)
{
    const struct {
        bool given;
        const char *option;
    } rdm1_only[] = {
        {o->listen_text, "--listen"},
        {o->fault != RULE_COUNT, "--fault"},
        {o->udp, "--udp"},
        {o->rcvbuf, "--rcvbuf"},
        {o->sndbuf, "--sndbuf"},
        {o->max_frame, "--max-frame"},
        {o->force, "--force"},
        {o->encoding == RDM1_COMPACT, "--encoding compact"},
    };

    if (o->recording_path)
        return usage_error(error, "-w is only for RDM1; record a run with --rdma with rdm1cap");
    for (size_t i = 0; i < G_N_ELEMENTS(rdm1_only); i++)
        if (rdm1_only[i].given)
            return usage_error(error, "%s is only for RDM1, and cannot be used with --rdma",
                               rdm1_only[i].option);
    return o->window <= VERBS_MAX_WINDOW ||
           usage_error(error, "--window can be at most %d with --rdma", VERBS_MAX_WINDOW);
}

static bool take_address(const char *option, const char *text, bool required, uint16_t default_port,
                         struct host_port *address, GError **error)
{
    if (!text)
        return !required || usage_error(error, "%s HOST:PORT is required", option);

    const char *wrong = address_parse(text, default_port, address);
    return !wrong || usage_error(error, "%s '%s': %s", option, text, wrong);
}

static bool take_addresses(struct options *o, GError **error)
{
    bool bridge = o->command == COMMAND_BRIDGE;

    if (!take_address("--listen", o->listen_text, bridge || o->command == COMMAND_SERVE, 0, &o->listen,
                      error) ||
        !take_address("--connect", o->connect_text, bridge || o->command == COMMAND_PING,
                      o->rdma ? RDM1_RPC_PORT : 0, &o->connect, error))
        return false;
    if (o->connect_text && o->connect.port == 0)
        return usage_error(error, "--connect '%s': port 0 cannot be connected to", o->connect_text);
    if (!bridge)
        o->rdm1_sides = (o->listen_text ? SIDE_LISTEN : 0) | (o->connect_text ? SIDE_CONNECT : 0);
    return !bridge || o->rdm1_sides ||
           usage_error(error, "--rdm1 must name the side that speaks RDM1: listen, connect or both");
}

static bool check_conform(const struct options *o, GError **error)
{
    if (o->rdm1_sides == SIDE_BOTH || (o->rdm1_sides == 0 && !o->list))
        return usage_error(
            error,
            "give either --connect HOST:PORT to test a server, or --listen HOST:PORT to test a client");
    if (o->export_path && !o->rdma)
        return usage_error(error, "--export needs --rdma, since RDM1 moves no chunk data");
    if (o->export_path && o->export_path[0] != '/')
        return usage_error(error,
                           "--export takes a path from the server's NFSv4 root, such as /scratch, not '%s'",
                           o->export_path);
    return true;
}

/* Checks that the fault fits the other options, and sets the encoding if the fault needs a particular one. */
static bool take_fault(struct options *o, GError **error)
{
    const struct fault *fault = &faults[o->fault];
    const char *name = rdm1_rules[o->fault].name;

    if (fault->needs_stream && o->udp)
        return usage_error(
            error, "--fault %s needs TCP: over UDP the fault looks like a lost or duplicated datagram", name);
    if (fault->only_in && o->encoding && o->encoding != fault->only_in)
        return usage_error(error, "--fault %s exists only with --encoding %s", name,
                           rdm1_encoding_name(fault->only_in));
    if (fault->only_in)
        o->encoding = fault->only_in;
    return true;
}

static void set_defaults(struct options *o)
{
    static const int timeouts_ms[] = {
        [COMMAND_SERVE] = 30000, [COMMAND_PING] = 5000, [COMMAND_BRIDGE] = 30000, [COMMAND_CONFORM] = 2000};

    o->program_version_given = o->program_version != NOT_GIVEN;
    if (!o->program_version_given)
        o->program_version = DEFAULT_NFS_VERSION;
    if (o->timeout_ms == 0)
        o->timeout_ms = timeouts_ms[o->command];
    if (o->max_frame == 0)
        o->max_frame = RDM1_DEFAULT_MAX_FRAME;
    if (o->encoding == RDM1_UNSETTLED)
        o->encoding = o->rdma ? RDM1_XDR : RDM1_COMPACT;
}

static bool check_size(const struct options *o, GError **error)
{
    int room = o->udp ? SOCKET_MAX_DATAGRAM - RDM1_PREFIX_SIZE : o->max_frame;
    int most = o->rdma ? VERBS_INLINE_SIZE - MIN_HEADER : (room - INLINE_HEADER) & ~3;
    const char *when = o->rdma ? "with --rdma" : o->udp ? "over UDP" : "without a larger --max-frame";

    return o->size <= most || usage_error(error, "--size can be at most %d %s", most, when);
}

bool options_parse(struct options *o, enum command command, const struct cli_command *described, int argc,
                   char **argv, GError **error)
{
    struct cli_words words;

    *o = (struct options){
        .command = command,
        .program_version = NOT_GIVEN,
        .fault = RULE_COUNT,
        .only = g_ptr_array_new_with_free_func(g_free),
        .skip = g_ptr_array_new_with_free_func(g_free),
        .expect_paths = g_ptr_array_new(),
    };
    if (!cli_parse(described, argc, argv, o, &words, error))
        return false;
    o->command_words = words.child;
    if (o->list_faults)
        return true;
    if ((o->rdma && !check_rdma(o, error)) || !take_addresses(o, error) ||
        (command == COMMAND_CONFORM && !check_conform(o, error)) ||
        (o->fault != RULE_COUNT && !take_fault(o, error)))
        return false;
    set_defaults(o);
    return check_size(o, error);
}

void options_clear(struct options *options)
{
    g_ptr_array_unref(options->only);
    g_ptr_array_unref(options->skip);
    g_ptr_array_unref(options->expect_paths);
}

struct draft options_call(const struct options *o, uint32_t xid, size_t size)
{
    struct caller caller = {o->encoding, (uint32_t)o->window, (uint32_t)o->program,
                            (uint32_t)o->program_version};

    return draft_call(&caller, xid, size);
}
