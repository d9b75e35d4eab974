/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The private data of RFC 8797, which a peer announces while an RDMA connection is set up. */
#ifndef RDM1_CODEC_PRIVATE_DATA_H
#define RDM1_CODEC_PRIVATE_DATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RDM1_PRIVATE_DATA_SIZE = 8
};

struct rdm1_private_data {
    const uint8_t *bytes;
    uint32_t send_size, receive_size; /* in bytes */
    bool invalidate;
};

/* Searches at every offset, because the connection manager puts its own data in front. */
bool rdm1_private_data_find(const uint8_t *bytes, size_t size, struct rdm1_private_data *found);

#endif
