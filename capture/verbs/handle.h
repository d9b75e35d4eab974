/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One device for the length of a recording: its events, and a port's later values. */
#ifndef RDM1_VERBS_HANDLE_H
#define RDM1_VERBS_HANDLE_H

#include "core/base/port_text.h"

struct ibv_context;
struct verbs_library;
struct verbs_handle;

/* For the device of a port from this host's inventory. */
struct verbs_handle *verbs_handle_new(const struct rdm1_port *port);
void verbs_handle_free(struct verbs_handle *handle);

/* Brings the port's state, MTU and so on up to date; they become absent while the device does not answer. */
void verbs_handle_refresh(struct verbs_handle *handle, struct rdm1_port *port);

/* Readable when there are events; -1 while none can come. It can differ after any other call. */
int verbs_handle_fd(const struct verbs_handle *handle);
/* Acknowledges those that wait. Returns whether there were any. */
bool verbs_handle_take_events(struct verbs_handle *handle);

/* For a sniffer: keeps the device open until the handle is freed. NULL and errno if it cannot be opened. */
struct ibv_context *verbs_handle_hold(struct verbs_handle *handle);
const struct verbs_library *verbs_handle_library(const struct verbs_handle *handle);
/* What an event has said that ends the work of a held device, or NULL. */
const char *verbs_handle_failure(const struct verbs_handle *handle);

#endif
