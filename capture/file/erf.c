/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "erf.h"

#include <endian.h>
#include <string.h>

#include "block.h"

enum {
    ERF_TYPE_INFINIBAND = 21,
    ERF_VARYING_LENGTH = 0x04,
};

void erf_infiniband_header(uint8_t header[ERF_HEADER_SIZE], uint64_t time, uint32_t captured, uint32_t length)
{
    /* The fraction is rounded up, so a reader gets the same nanosecond whether it rounds or truncates. */
    const uint64_t fraction = ((time % NS_PER_SECOND << 32) + NS_PER_SECOND - 1) / NS_PER_SECOND;
    const uint64_t stamp = htole64(time / NS_PER_SECOND << 32 | fraction);
    const uint16_t record_loss_wire[] = {htobe16((uint16_t)(ERF_HEADER_SIZE + MIN(captured, ERF_MAX_PACKET))),
                                         0, htobe16((uint16_t)MIN(length, UINT16_MAX))};

    memcpy(header, &stamp, sizeof stamp);
    header[8] = ERF_TYPE_INFINIBAND;
    header[9] = ERF_VARYING_LENGTH;
    memcpy(header + 10, record_loss_wire, sizeof record_loss_wire);
}

void erf_time(const uint8_t header[ERF_HEADER_SIZE], int64_t *seconds, int64_t *ns)
{
    uint64_t stamp;

    memcpy(&stamp, header, sizeof stamp);
    stamp = le64toh(stamp);
    *seconds = (int64_t)(stamp >> 32);
    *ns = (int64_t)(((stamp & UINT32_MAX) * NS_PER_SECOND + (UINT64_C(1) << 31)) >> 32);
}
