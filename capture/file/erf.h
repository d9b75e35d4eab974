/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * ERF headers for InfiniBand packets. Wireshark cannot open link type 247, but opens the same packets inside
 * ERF.
 */
#ifndef RDM1_FILE_ERF_H
#define RDM1_FILE_ERF_H

#include <stdint.h>

enum {
    ERF_HEADER_SIZE = 16,
    /* ERF's length fields have 16 bits. An InfiniBand packet is under 8 KiB. */
    ERF_MAX_PACKET = UINT16_MAX - ERF_HEADER_SIZE,
};

/* `time` is in nanoseconds since 1970. */
void erf_infiniband_header(uint8_t header[ERF_HEADER_SIZE], uint64_t time, uint32_t captured,
                           uint32_t length);
void erf_time(const uint8_t header[ERF_HEADER_SIZE], int64_t *seconds, int64_t *ns);

#endif
