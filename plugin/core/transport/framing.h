/* SPDX-License-Identifier: GPL-2.0-or-later */
/* RDM1 on TCP and UDP: turns RDM1 frames into Send events, and the bytes between them into junk events. */
#ifndef RDM1_TRANSPORT_FRAMING_H
#define RDM1_TRANSPORT_FRAMING_H

#include "stream.h"

extern const struct rdm1_protocol rdm1_framing;

/* Handles a UDP datagram, which must hold whole RDM1 frames. */
void rdm1_framing_datagram(struct rdm1_stream *stream, int side, const struct rdm1_packet *packet);
/* Records that the first `count` bytes from `side` were not an RDM1 frame. */
void rdm1_framing_opens_with_junk(struct rdm1_stream *stream, int side, uint32_t count);

#endif
