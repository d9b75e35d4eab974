/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef RDM1_LINK_COMMANDS_H
#define RDM1_LINK_COMMANDS_H

#include "peer.h"

/* The entry points of serve, bridge and ping. The first two are listener_handlers. */
void serve_connection(const struct run *run, struct connection *connection);
void bridge_connection(const struct run *run, struct connection *accepted);

/*
 * For ping --rdma: prints the device, and the server's inline thresholds, grant and NFS versions. Unless the
 * user chose a version, it selects one that the server supports. Returns false, and prints why, if the server
 * stops answering.
 */
bool probe_run(struct run *run, struct endpoint *endpoint);
/* Runs ping. Returns true when every call got an RPC reply that says SUCCESS. */
bool ping_run(const struct run *run, struct endpoint *endpoint);

#endif
