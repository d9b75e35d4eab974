/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies the safe fields of the connection manager's messages (InfiniBand volume 1, chapter 12). */
#ifndef RDM1_SCRUB_MANAGEMENT_H
#define RDM1_SCRUB_MANAGEMENT_H

#include "headers.h"

/* `datagram` is a management datagram. If it is not a CM message, only its common header is kept. */
void scrub_management(const struct header_copy *datagram);

#endif
