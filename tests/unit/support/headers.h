/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds packets: each function puts one header in front of a payload. Checksums and CRCs are left 0. */
#ifndef RDM1_TESTS_HEADERS_H
#define RDM1_TESTS_HEADERS_H

#include "bytes.h"

enum {
    ETHERNET_SIZE = 14,
    IPV4_SIZE = 20,
    /* The payload's offset in an Ethernet frame with IPv4 and no optional headers. */
    TCP_PAYLOAD_AT = 54,
    UDP_PAYLOAD_AT = 42,
    ROCE_PAYLOAD_AT = 54,
    ROCE_PORT = 4791,
    TCP_PROTOCOL = 6,
    UDP_PROTOCOL = 17,
};

/* A host is the last byte of 192.0.2.0/24 or of 2001:db8::/120, or a LID. */
struct ip {
    uint32_t source, destination, protocol;
    uint32_t id, ecn;  /* `ecn` is the whole traffic class: DSCP and ECN */
    uint32_t fragment; /* IPv4's flags and offset */
};

struct tcp {
    uint32_t source, destination, seq, ack, flags;
    bool zero_window;
};

struct bth {
    uint32_t opcode, queue_pair, psn;
    bool marked, asks_ack;
};

struct bytes ethernet(uint32_t type, struct bytes payload);
struct bytes ipv4(struct ip ip, struct bytes payload);
struct bytes ipv6(struct ip ip, struct bytes payload);
struct bytes tcp(struct tcp header, struct bytes payload);
struct bytes udp(uint32_t source, uint32_t destination, struct bytes payload);
struct bytes lrh(uint32_t source, uint32_t destination, struct bytes payload);
/* Adds the BTH, the padding and the invariant CRC. `payload` includes the extended headers. */
struct bytes bth(struct bth header, struct bytes payload);
/* A management datagram of the connection manager. */
struct bytes mad(uint32_t attribute, struct bytes body);
struct bytes fpdu(struct bytes ulpdu);

/* Wrap an Ethernet frame as a switch would. */
struct bytes with_vlan(struct bytes frame);
struct bytes in_vxlan(struct bytes frame);
struct bytes in_erspan(struct bytes frame);

#endif
