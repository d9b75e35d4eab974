/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides, without guessing, which RDMA port belongs to each interface of an existing capture. */
#ifndef RDM1_ANNOTATE_ASSIGN_H
#define RDM1_ANNOTATE_ASSIGN_H

#include "verbs/inventory.h"

/*
 * Sets `port` in each rewrite_interface that has one, and fails if none has. `only` (an interface's name or
 * number) and `device` (NAME[:PORT]) are the user's choices, or NULL.
 */
bool assign_ports(const GPtrArray *interfaces, const struct verbs_inventory *inventory, const char *only,
                  const char *device, GError **error);

#endif
