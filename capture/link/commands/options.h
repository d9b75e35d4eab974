/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1link's options: their tables, and the checks that involve more than one option. */
#ifndef RDM1_LINK_OPTIONS_H
#define RDM1_LINK_OPTIONS_H

#include "cli/table.h"
#include "link/endpoint/address.h"
#include "link/rpc/draft.h"

enum command {
    COMMAND_SERVE,
    COMMAND_PING,
    COMMAND_BRIDGE,
    COMMAND_CONFORM
};

enum format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_JUNIT
};

/* The sides that speak RDM1, as bit flags. */
enum {
    SIDE_LISTEN = 1,
    SIDE_CONNECT = 2,
    SIDE_BOTH = SIDE_LISTEN | SIDE_CONNECT
};

enum {
    MAX_GRANT = 65536
};

struct options {
    enum command command;
    const char *listen_text, *connect_text; /* as typed, or NULL */
    struct host_port listen, connect;       /* the host is empty if the option was not given */
    unsigned rdm1_sides;
    bool udp, rdma;
    enum rdm1_encoding encoding;
    int connect_timeout_ms, timeout_ms, rcvbuf, sndbuf, max_frame, max_connections, grant;
    int count, window, size, program, program_version;
    bool program_version_given;
    enum rdm1_rule_id fault; /* RULE_COUNT without --fault */
    bool list_faults;
    const char *recording_path;
    bool force;

    /* The remaining members are only for conform. */
    GPtrArray *only, *skip; /* case names, not yet validated */
    bool list;
    enum format format;
    const char *export_path; /* or NULL */
    GPtrArray *expect_paths;
    char **command_words; /* the words of COMMAND, or NULL */
};

/* The option groups of each command, defined in option_table.c. */
extern const struct cli_group *const conform_groups[], *const serve_groups[], *const ping_groups[],
                                                                                  *const bridge_groups[];

/* Parses and checks the command line; any error is a usage error. Call options_clear even after a failure. */
bool options_parse(struct options *options, enum command command, const struct cli_command *described,
                   int argc, char **argv, GError **error);
void options_clear(struct options *options);
/* The valid NULL call that the options describe, padded to `size`. */
struct draft options_call(const struct options *options, uint32_t xid, size_t size);

#endif
