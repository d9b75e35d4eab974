/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Chooses the bytes of a packet that the engine gets. That is the whole packet, unless it has a link type or
 * a tunnel that only Wireshark can decode. Then it is the innermost IP packet that Wireshark has reached.
 */
#ifndef RDM1_DISSECTOR_LOCATE_H
#define RDM1_DISSECTOR_LOCATE_H

#include "dissector/compat.h"

#include "core/engine.h"

struct tcpinfo;

/* The arguments with which TCP or UDP calls the dissector. */
struct handed {
    tvbuff_t *payload;
    const struct tcpinfo *tcp; /* NULL on UDP */
    bool forced;               /* the user has assigned the port to RDM1 */
};

struct located {
    struct rdm1_captured captured;
    struct rdm1_span source; /* the data source that holds the captured bytes, if one does */
    uint8_t source_number;
    struct rdm1_packet packet; /* the storage for captured.unwrapped */
};

/* Fills in *located for the current packet. `handed` may be NULL. */
void locate(packet_info *pinfo, const struct handed *handed, struct located *located);
tvbuff_t *locate_source(const packet_info *pinfo, uint8_t number);

#endif
