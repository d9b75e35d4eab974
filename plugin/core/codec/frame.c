/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "frame.h"

#include <string.h>

#include "message.h"
#include "xdr.h"

static const uint8_t magic[XDR_WORD] = {'R', 'D', 'M', '1'};

enum rdm1_prefix rdm1_prefix_read(const uint8_t *bytes, size_t size, uint32_t max_frame, uint32_t *length)
{
    if (size >= sizeof magic ? xdr_load32(bytes) != RDM1_MAGIC : size > 0 && memcmp(bytes, magic, size) != 0)
        return RDM1_PREFIX_BAD_MAGIC;
    if (size < RDM1_PREFIX_SIZE)
        return RDM1_PREFIX_PARTIAL;
    *length = xdr_load32(bytes + XDR_WORD);
    return *length > max_frame ? RDM1_PREFIX_TOO_LONG : RDM1_PREFIX_OK;
}

void rdm1_prefix_write(uint8_t prefix[RDM1_PREFIX_SIZE], uint32_t length)
{
    xdr_store32(prefix, RDM1_MAGIC);
    xdr_store32(prefix + XDR_WORD, length);
}

bool rdm1_frame_plausible(const uint8_t *bytes, size_t size, uint32_t max_frame)
{
    uint32_t length = 0;
    enum rdm1_prefix prefix = rdm1_prefix_read(bytes, size, max_frame, &length);

    if (prefix != RDM1_PREFIX_OK)
        return prefix == RDM1_PREFIX_PARTIAL;
    if (length < RDM1_FIXED_SIZE)
        return false;

    const uint8_t *message = bytes + RDM1_PREFIX_SIZE;
    size -= RDM1_PREFIX_SIZE;
    if (size >= RDM1_AT_VERSION + XDR_WORD && xdr_load32(message + RDM1_AT_VERSION) != RPCRDMA_VERSION)
        return false;
    return size < RDM1_FIXED_SIZE || xdr_load32(message + RDM1_AT_PROC) <= RDMA_ERROR;
}

size_t rdm1_frame_find(const uint8_t *bytes, size_t size, uint32_t max_frame)
{
    for (size_t at = 0; at < size; at++) {
        const uint8_t *first = memchr(bytes + at, magic[0], size - at);
        if (!first)
            break;
        at = (size_t)(first - bytes);
        if (rdm1_frame_plausible(first, size - at, max_frame))
            return at;
    }
    return size;
}
