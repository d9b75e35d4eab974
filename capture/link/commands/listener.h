/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Accepts connections and serves each in its own thread, so that a stalled connection delays no other. */
#ifndef RDM1_LINK_LISTENER_H
#define RDM1_LINK_LISTENER_H

#include "peer.h"

/* A handler returns when its connection has ended, or soon after a stop was requested. */
typedef void listener_handler(const struct run *run, struct connection *connection);

/*
 * Binds the listening socket, opens the recording, and prints the address or the error. The caller must close
 * `bound` even after a failure.
 */
bool listener_bind(struct run *run, struct link *bound, const struct link_config *config);
/* Accepts connections until a stop is requested. Returns false when it could not listen. */
bool listener_run(struct run *run, listener_handler *handler);

#endif
