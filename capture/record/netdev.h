/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A live source that captures a network interface, through libpcap. */
#ifndef RDM1_RECORD_NETDEV_H
#define RDM1_RECORD_NETDEV_H

#include "live.h"
#include "options.h"

struct live *netdev_open(const struct options *options, GError **error);

#endif
