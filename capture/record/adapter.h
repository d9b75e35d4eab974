/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A live source that captures an adapter's port, through libibverbs. */
#ifndef RDM1_RECORD_ADAPTER_H
#define RDM1_RECORD_ADAPTER_H

#include "live.h"
#include "options.h"
#include "verbs/inventory.h"

/*
 * Returns true if `name` is DEVICE[:PORT] for an RDMA device, usable or not, and is not a network interface.
 */
bool adapter_is_named(const char *name, const struct verbs_inventory *inventory);

struct live *adapter_open(const struct options *options, const struct verbs_inventory *inventory,
                          GError **error);

#endif
