/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1link's command line. */
#ifndef RDM1_LINK_OPTIONS_H
#define RDM1_LINK_OPTIONS_H

#include "link/endpoint/address.h"
#include "link/rpc/draft.h"

enum command {
    COMMAND_SERVE = 1,
    COMMAND_PING = 2,
    COMMAND_BRIDGE = 4,
    COMMAND_CONFORM = 8
};

enum format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_JUNIT
};

/* The sides that speak RDM1. */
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
    struct host_port listen, connect; /* the host is empty when it was not given */
    unsigned rdm1_sides;
    bool udp, rdma;
    bool program_version_given;
    enum rdm1_encoding encoding;
    int connect_timeout_ms, timeout_ms, rcvbuf, sndbuf, max_frame, max_connections, grant;
    int count, window, size, program, program_version;
    enum rdm1_rule_id fault; /* RULE_COUNT without --fault */
    const char *recording_path;
    bool force;

    /* The rest is only for conform. */
    GPtrArray *only, *skip; /* names of cases, not yet checked */
    bool list;
    enum format format;
    const char *export_path; /* or NULL */
    GPtrArray *expect_paths;
    char **command_words; /* the words of COMMAND, or NULL */
};

/* Returns false, with the exit status in *status, after --help, --version or a usage error. */
bool options_parse(struct options *options, int argc, char **argv, int *status);
void options_clear(struct options *options);
/* The healthy NULL call that the options describe, padded to `size`. */
struct draft options_call(const struct options *options, uint32_t xid, size_t size);

#endif
