/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A handle on one RDMA device for the duration of a recording. It delivers the device's asynchronous events,
 * and re-queries a port's attributes.
 */
#ifndef RDM1_VERBS_HANDLE_H
#define RDM1_VERBS_HANDLE_H

#include "core/base/port_text.h"

struct ibv_context;
struct verbs_library;
struct verbs_handle;

/* Returns a handle on the device of `port`, which must come from this host's inventory. */
struct verbs_handle *verbs_handle_new(const struct rdm1_port *port);
void verbs_handle_free(struct verbs_handle *handle);

/*
 * Updates the port's state, MTU and other attributes. They are marked absent while the device does not
 * answer.
 */
void verbs_handle_refresh(struct verbs_handle *handle, struct rdm1_port *port);

/*
 * Returns a descriptor that is readable when events are pending, or -1 if none can arrive. Any other call on
 * the handle may change it.
 */
int verbs_handle_fd(const struct verbs_handle *handle);
/* Reads and acknowledges the pending events. Returns true if there were any. */
bool verbs_handle_take_events(struct verbs_handle *handle);

/*
 * Opens the device for a sniffer, and keeps it open until the handle is freed. Returns NULL, with errno set,
 * on failure.
 */
struct ibv_context *verbs_handle_hold(struct verbs_handle *handle);
const struct verbs_library *verbs_handle_library(const struct verbs_handle *handle);
/* Describes the fatal event that has made a held device unusable, or returns NULL. */
const char *verbs_handle_failure(const struct verbs_handle *handle);

#endif
