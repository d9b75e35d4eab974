/* SPDX-License-Identifier: GPL-2.0-or-later */
/* HOST:PORT as users type it, and as they read it. */
#ifndef RDM1_LINK_ADDRESS_H
#define RDM1_LINK_ADDRESS_H

#include <glib.h>
#include <netdb.h>
#include <stdint.h>

#include "socket_address.h"

struct host_port {
    char host[NI_MAXHOST];
    uint16_t port;
};

struct address_text {
    char text[96];
};

/* Takes HOST:PORT, [IPV6]:PORT or a bare PORT, which means loopback. Returns NULL, or what is wrong. */
const char *address_parse(const char *text, struct host_port *parsed);

/* An array of union link_address, IPv4 first; or NULL and the cause. */
GArray *address_resolve(const struct host_port *name, int64_t deadline, const char **cause);

struct address_text address_format(const union link_address *address);

#endif
