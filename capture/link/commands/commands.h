/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef RDM1_LINK_COMMANDS_H
#define RDM1_LINK_COMMANDS_H

#include "peer.h"

/* The listener_handlers of serve and bridge. */
void serve_connection(const struct run *run, struct connection *connection);
void bridge_connection(const struct run *run, struct connection *accepted);

/*
 * For ping --rdma: prints the device and what the server offers. Unless the user has chosen a version, it
 * sets the run's to one that the server has. Returns false, and prints why, when the server stops answering.
 */
bool survey_run(struct run *run, struct endpoint *endpoint);
/* Runs ping. Returns true when every call got an RPC reply that says SUCCESS. */
bool ping_run(const struct run *run, struct endpoint *endpoint);

#endif
