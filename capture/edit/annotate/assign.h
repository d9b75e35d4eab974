/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Deciding which interfaces of an existing capture get which RDMA port, without guessing. */
#ifndef RDM1_ANNOTATE_ASSIGN_H
#define RDM1_ANNOTATE_ASSIGN_H

#include "verbs/inventory.h"

/*
 * Sets `port` in the rewrite_interface of each that gets one, and fails when none does. `only` (an
 * interface's name or number) and `device` (NAME[:PORT]) are the user's choices, or NULL.
 */
bool assign_ports(const GPtrArray *interfaces, const struct verbs_inventory *inventory, const char *only,
                  const char *device, GError **error);

#endif
