/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Detects the changes that annotate makes only with --replace: overwriting a measured port, or adding another
 * host's port.
 */
#ifndef RDM1_ANNOTATE_CONFLICT_H
#define RDM1_ANNOTATE_CONFLICT_H

#include "verbs/inventory.h"

/*
 * Checks the rewrite_interfaces that were assigned a port of `inventory`. Fails at the first conflict, with
 * the old and the new port in the message. If an interface's measured port equals the assigned one, its
 * `port` is cleared, so that it stays unchanged.
 */
bool conflict_check(const GPtrArray *interfaces, const struct verbs_inventory *inventory, GError **error);

#endif
