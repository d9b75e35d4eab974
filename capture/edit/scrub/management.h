/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What scrub keeps of the connection manager's messages (InfiniBand volume 1, chapter 12). */
#ifndef RDM1_SCRUB_MANAGEMENT_H
#define RDM1_SCRUB_MANAGEMENT_H

#include "headers.h"

/* `datagram` is a management datagram. Of any other class only the common header is kept. */
void scrub_management(const struct header_copy *datagram);

#endif
