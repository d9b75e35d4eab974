/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which bytes of a packet the engine gets: the whole frame, unless that has a link type or a tunnel which
 * only Wireshark knows. Then it gets the innermost IP packet that Wireshark has come to.
 */
#ifndef RDM1_DISSECTOR_LOCATE_H
#define RDM1_DISSECTOR_LOCATE_H

#include "dissector/compat.h"

#include "core/engine.h"

struct tcpinfo;

/* What TCP or UDP hands over. */
struct handed {
    tvbuff_t *payload;
    const struct tcpinfo *tcp; /* or NULL */
    bool forced;               /* the user says that it is RDM1 */
};

struct located {
    struct rdm1_captured captured;
    struct rdm1_span source; /* the data source that holds those bytes, if one does */
    uint8_t source_number;
    struct rdm1_packet packet; /* for captured.unwrapped */
};

/* `handed` may be NULL. */
void locate(packet_info *pinfo, const struct handed *handed, struct located *located);
tvbuff_t *locate_source(const packet_info *pinfo, uint8_t number);

#endif
