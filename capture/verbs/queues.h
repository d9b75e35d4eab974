/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A connection's queue pair: its buffers, its memory regions, its completions, and the events that end it. */
#ifndef RDM1_VERBS_QUEUES_H
#define RDM1_VERBS_QUEUES_H

#include "connection_state.h"

/* Creates the queue pair and posts its receive buffers. */
enum verbs_result verbs_queues_create(struct verbs_connection *c);
/* Releases the queue pair and its memory, even if verbs_queues_create failed halfway. */
void verbs_queues_destroy(struct verbs_connection *c);
/* Handles the pending events of the connection manager. Call it only on an established connection. */
void verbs_take_cm_events(struct verbs_connection *c);

#endif
