/* SPDX-License-Identifier: GPL-2.0-or-later */
/* iWARP on a TCP stream: turns MPA's start-up frames and FPDUs into the operations of RDMAP (RFC 5040). */
#ifndef RDM1_TRANSPORT_IWARP_H
#define RDM1_TRANSPORT_IWARP_H

#include "stream.h"

extern const struct rdm1_protocol rdm1_iwarp;

#endif
