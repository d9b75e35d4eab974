/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "management.h"

#include "core/codec/private_data.h"
#include "core/codec/xdr.h"
#include "core/transport/cm.h"

enum {
    MAD_HEADER_SIZE = 24,
    MAD_CLASS_CM = 7,
    AT_CLASS = 1,
    AT_ATTRIBUTE = 16,
    GUID_SIZE = 8,
    GID_SIZE = 16,
    /* Offsets in a REQ. */
    AT_SERVICE = 8,
    AT_PRIMARY_PATH = 52,
    AT_ALTERNATE_PATH = 96,
    /* The service IDs of the RDMA IP CM (annex A11) are this number, a port space and a port. */
    IP_SERVICES = 1,
};

/*
 * For each CM message from REQ to DREP: the size of the numeric fields at its start, and the offset of its
 * private data.
 */
static const struct {
    uint8_t numbers_size, private_at;
} layouts[] = {{4, 140}, {10, 10}, {12, 84}, {8, 36}, {8, 8}, {12, 12}, {8, 8}};

static void copy_path(const struct header_copy *request, uint32_t at)
{
    header_keep(request, at, at + 4); /* the LIDs */
    header_replace_address(request, at + 4, GID_SIZE);
    header_replace_address(request, at + 20, GID_SIZE);
    /* The fields after the flow label: rate, traffic class, hop limit, service level and ACK timeout. */
    header_keep(request, at + 39, at + 44);
}

/* The RDMA IP CM starts the private data with its version, the IP version, a port and both addresses. */
static void copy_ip_header(const struct header_copy *h)
{
    const unsigned version = h->size > 1 && h->in[0] == 0 ? h->in[1] >> 4 : 0;

    if (version != 4 && version != 6)
        return;
    header_keep(h, 0, 4);
    for (uint32_t end = 4 + GID_SIZE; end <= 4 + 2 * GID_SIZE; end += GID_SIZE)
        header_replace_address(h, end - (version == 4 ? 4 : GID_SIZE), version == 4 ? 4 : GID_SIZE);
}

/* Copies a REQ, except the Q_Key at offset 28 and the partition key at offset 48. */
static void copy_request(const struct header_copy *request, const struct header_copy *private)
{
    header_keep(request, AT_SERVICE, AT_SERVICE + 8);
    header_replace_address(request, 16, GUID_SIZE);
    header_keep(request, 32, 48);
    header_keep(request, 50, AT_PRIMARY_PATH);
    copy_path(request, AT_PRIMARY_PATH);
    copy_path(request, AT_ALTERNATE_PATH);
    if (private->size > 0 && xdr_load64(request->in + AT_SERVICE) >> 24 == IP_SERVICES)
        copy_ip_header(private);
}

void scrub_management(const struct header_copy *datagram)
{
    const struct header_copy body = header_after(datagram, MAD_HEADER_SIZE);
    const bool cm = body.size > 0 && datagram->in[AT_CLASS] == MAD_CLASS_CM;
    const uint32_t kind = cm ? xdr_load16(datagram->in + AT_ATTRIBUTE) : 0;
    struct rdm1_private_data found;

    header_keep(datagram, 0, MAD_HEADER_SIZE);
    if (kind < RDM1_CM_REQ || kind > RDM1_CM_DREP)
        return;

    const struct header_copy private = header_after(&body, layouts[kind - RDM1_CM_REQ].private_at);
    header_keep(&body, 0, layouts[kind - RDM1_CM_REQ].numbers_size);
    if (kind == RDM1_CM_REQ)
        copy_request(&body, &private);
    if (kind == RDM1_CM_REP) {
        header_keep(&body, 12, 28);
        header_replace_address(&body, 28, GUID_SIZE);
    }
    /* The connecting program defines the private data, so only RFC 8797's format is known to be safe. */
    if (rdm1_private_data_find(private.in, private.size, &found))
        header_keep(&private, (uint32_t)(found.bytes - private.in),
                    (uint32_t)(found.bytes - private.in) + RDM1_PRIVATE_DATA_SIZE);
}
