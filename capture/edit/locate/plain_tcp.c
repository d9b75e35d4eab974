/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plain_tcp.h"

#include "core/codec/frame.h"
#include "core/codec/xdr.h"

#define LAST_FRAGMENT 0x80000000U

enum {
    NFS_PORT = 2049,
    /*
     * The bytes to keep, including the record mark: a call up to its procedure number, and a reply up to its
     * reply_stat.
     */
    CALL_SIZE = 7 * XDR_WORD,
    REPLY_SIZE = 4 * XDR_WORD,
    AT_TYPE = 2 * XDR_WORD,
    AT_VERSION = 3 * XDR_WORD,
    AT_PROGRAM = 4 * XDR_WORD,
    /* No program numbers are assigned between this number and the transient range. */
    ASSIGNED_PROGRAMS = 1 << 20,
};

/* The values of a range's key: where the range ends. */
enum {
    INSIDE_FRAGMENT,
    ENDS_RECORD,
    ENDS_FRAGMENT,
};

bool plain_tcp_is_nfs(const struct rdm1_packet *packet)
{
    const uint8_t *bytes = packet->payload.bytes;

    if (packet->transport != RDM1_TCP)
        return false;
    return packet->ends.end[0].port == NFS_PORT || packet->ends.end[1].port == NFS_PORT ||
           (packet->payload.captured >= CALL_SIZE && xdr_load32(bytes + AT_PROGRAM) == RDM1_NFS_PROGRAM &&
            xdr_load32(bytes + AT_TYPE) == RDM1_RPC_CALL &&
            xdr_load32(bytes + AT_VERSION) == RDM1_RPC_VERSION);
}

/*
 * Returns the size of the RPC header at the start of `bytes`, including its record mark; 0 if they do not
 * start an RPC message.
 */
static uint32_t header_size(const GByteArray *bytes, bool certain)
{
    if (bytes->len < REPLY_SIZE)
        return 0;

    const uint32_t type = xdr_load32(bytes->data + AT_TYPE), third = xdr_load32(bytes->data + AT_VERSION);
    /*
     * Small numbers are common in file data, so a reply at an unexpected position must at least be a
     * single-fragment record.
     */
    if (type == RDM1_RPC_REPLY)
        return third <= 1 && (certain || (bytes->data[0] & 0x80)) ? REPLY_SIZE : 0;
    if (type != RDM1_RPC_CALL || third != RDM1_RPC_VERSION)
        return 0;
    if (certain || bytes->len < AT_PROGRAM + XDR_WORD)
        return CALL_SIZE;

    const uint32_t program = xdr_load32(bytes->data + AT_PROGRAM);
    return program >= RDM1_NFS_PROGRAM - 3 &&
                   (program < ASSIGNED_PROGRAMS || program >= RDM1_TRANSIENT_PROGRAMS)
               ? CALL_SIZE
               : 0;
}

/* Adds a record fragment to the byte map. Returns false if `bytes` do not start a fragment. */
static bool put_fragment(struct byte_map *map, int64_t position, const GByteArray *bytes, uint64_t before)
{
    const uint32_t header = before == ENDS_FRAGMENT ? XDR_WORD : header_size(bytes, before == ENDS_RECORD);

    if (header == 0 || bytes->len < XDR_WORD)
        return false;

    const uint32_t mark = xdr_load32(bytes->data), size = XDR_WORD + (mark & ~LAST_FRAGMENT);
    const uint32_t kept = MIN(header, bytes->len);
    const uint64_t ending = mark & LAST_FRAGMENT ? ENDS_RECORD : ENDS_FRAGMENT;
    if (size < MAX(header, 2 * XDR_WORD) || size > RDM1_DEFAULT_MAX_FRAME)
        return false;
    byte_map_put(
        map,
        (struct range){position, kept, .key = kept == size ? ending : INSIDE_FRAGMENT, .kind = RANGE_BYTES},
        bytes->data);
    byte_map_put(map, (struct range){position + kept, size - kept, .key = ending, .kind = RANGE_DATA}, NULL);
    return true;
}

bool plain_tcp_read(const struct place *own, bool may_wait)
{
    struct byte_map *map = &own->space->map;
    g_autoptr(GByteArray) bytes = NULL;

    for (int64_t position = own->position; position < own->position + own->payload.captured;) {
        const struct range *known = byte_map_at(map, position), *before = byte_map_at(map, position - 1);

        if (known) {
            position = range_end(known);
            continue;
        }
        bytes = bytes ? g_byte_array_set_size(bytes, 0) : g_byte_array_new();
        space_gather(own->space, own, position, CALL_SIZE, bytes);
        /* The segment ends inside a possible header. Wait for the next segment to complete it. */
        if (may_wait && bytes->len < CALL_SIZE && own->payload.captured == own->payload.length &&
            (before || (bytes->data[0] & 0x7f) == 0))
            return false;
        if (!put_fragment(map, position, bytes, before ? before->key : INSIDE_FRAGMENT))
            break;
    }
    return true;
}
