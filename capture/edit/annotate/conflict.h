/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What annotate does only with --replace: overwriting a port that was measured, or adding another host's. */
#ifndef RDM1_ANNOTATE_CONFLICT_H
#define RDM1_ANNOTATE_CONFLICT_H

#include "verbs/inventory.h"

/*
 * For the rewrite_interfaces that were assigned a port of `inventory`. Fails at the first conflict, and names
 * both sides. An interface whose measured port equals the assigned one is kept as it is: its `port` is
 * cleared.
 */
bool conflict_check(const GPtrArray *interfaces, const struct verbs_inventory *inventory, GError **error);

#endif
