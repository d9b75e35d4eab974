/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parses, resolves and prints HOST:PORT. */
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

/*
 * Parses HOST:PORT, [IPV6]:PORT or a bare PORT, which means loopback. If `default_port` is not 0, it also
 * accepts HOST and [IPV6]. Returns NULL, or an error message.
 */
const char *address_parse(const char *text, uint16_t default_port, struct host_port *parsed);

/* Returns an array of union link_address, IPv4 first; or NULL, with the reason in *cause. */
GArray *address_resolve(const struct host_port *name, int64_t deadline, const char **cause);

struct address_text address_format(const union link_address *address);

#endif
