/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line. */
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
    bool udp;
    enum rdm1_encoding encoding;
    int connect_timeout_ms, timeout_ms, rcvbuf, sndbuf, max_frame, max_connections, grant;
    int count, window, size, program, program_version;
    enum rdm1_rule_id fault; /* RULE_COUNT: none */
    const char *recording_path;
    bool force;

    /* conform */
    GPtrArray *only, *skip; /* names, which may be no case's */
    bool list;
    enum format format;
    char **client; /* the words of COMMAND, or NULL */
};

/* False when there is nothing more to do, with the exit status in *status. */
bool options_parse(struct options *options, int argc, char **argv, int *status);
void options_clear(struct options *options);
/* The healthy call that they describe, padded to `size`. */
struct draft options_call(const struct options *options, uint32_t xid, size_t size);

#endif
