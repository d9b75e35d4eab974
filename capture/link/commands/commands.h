/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef RDM1_LINK_COMMANDS_H
#define RDM1_LINK_COMMANDS_H

#include "connection.h"

/* Each is a listener_handler. */
void serve_connection(const struct run *run, struct connection *connection);
void bridge_connection(const struct run *run, struct connection *accepted);

/* True when every call got an RPC reply that says SUCCESS. */
bool ping_run(const struct run *run, struct connection *connection);

#endif
