/* SPDX-License-Identifier: GPL-2.0-or-later */
/* InfiniBand's route headers, and the transport headers that RoCE shares. */
#ifndef RDM1_NET_IB_H
#define RDM1_NET_IB_H

#include "header.h"

enum {
    RDM1_PSN_MASK = 0xffffff,
    /*
     * The AETH syndrome: the kind of acknowledgement is in its top bits, and the code or timer in the rest.
     */
    RDM1_SYNDROME_KIND = 0xe0,
    RDM1_SYNDROME_RNR_NAK = 0x20,
    RDM1_SYNDROME_NAK = 0x60,
    RDM1_SYNDROME_CODE = 0x1f,
};

enum rdm1_header_kind rdm1_read_lrh(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_grh(struct rdm1_headers *h);
/* Reads the BTH of a reliable connection's packet, a congestion notification or a management datagram. */
enum rdm1_header_kind rdm1_read_bth(struct rdm1_headers *h);

#endif
