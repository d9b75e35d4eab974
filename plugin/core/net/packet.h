/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A captured packet without its link layer, tunnels and IP header. */
#ifndef RDM1_NET_PACKET_H
#define RDM1_NET_PACKET_H

#include "core/base/clock.h"
#include "core/base/endpoint.h"
#include "core/codec/message.h"

enum {
    RDM1_FIN = 0x01,
    RDM1_SYN = 0x02,
    RDM1_RST = 0x04,
    RDM1_ACK = 0x10,
    RDM1_ECE = 0x40,
};

struct rdm1_tcp {
    uint32_t seq, ack;
    uint8_t flags;
    bool zero_window;
};

enum rdm1_ib_kind {
    RDM1_IB_IGNORED,
    RDM1_IB_SEND,
    RDM1_IB_WRITE,
    RDM1_IB_READ_REQUEST,
    RDM1_IB_OTHER_REQUEST, /* an atomic or a flush, which only occupies a PSN */
    RDM1_IB_READ_RESPONSE,
    RDM1_IB_ACK, /* or a NAK */
    RDM1_IB_CONGESTION,
    RDM1_IB_MANAGEMENT,
};

struct rdm1_ib {
    struct rdm1_segment access; /* the RETH of a Read request, or of a Write's first packet */
    uint32_t psn;
    uint32_t invalidated; /* the handle, if it `invalidates` */
    uint8_t kind;
    uint8_t syndrome; /* the AETH syndrome of an ACK or NAK */
    bool first, last, invalidates, asks_ack;
    bool cut; /* the capture cut the extended transport headers, so their fields read as 0 */
};

struct rdm1_packet {
    /* Source and destination. An InfiniBand packet names its destination queue pair, but not its source. */
    struct rdm1_ends ends;
    struct rdm1_span payload;
    int64_t ns;
    int64_t age_ns; /* the time since the latest identical packet, or 0 */
    uint32_t frame;
    enum rdm1_transport transport; /* never RDM1_IWARP, since only the payload distinguishes iWARP from TCP */
    uint32_t ip_id;                /* 0 if the packet has none */
    struct rdm1_marks marks;
    bool marked;      /* a switch marked the packet as congested (ECN or FECN) */
    bool copy;        /* the capture has shown this very packet before */
    bool lags;        /* it is a copy, and other packets have come since its original */
    bool may_be_copy; /* other packets are copies, and the original of this one may have been forgotten */
    union {
        struct rdm1_tcp tcp;
        struct rdm1_ib ib;
    };
};

#endif
