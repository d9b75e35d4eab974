/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies the safe fields of the headers below RPC-over-RDMA, and replaces their addresses. */
#ifndef RDM1_SCRUB_HEADERS_H
#define RDM1_SCRUB_HEADERS_H

#include "addresses.h"
#include "edit/parsed.h"

/* A header and its position in the output. The output is all zeros until a field is kept or replaced. */
struct header_copy {
    const uint8_t *in;
    uint8_t *out;
    uint32_t size; /* the number of bytes that were captured */
    struct addresses *addresses;
    struct pseudonyms *pseudonyms;
};

/* Keeps the bytes from `at` up to `end`, as far as they were captured. */
void header_keep(const struct header_copy *header, uint32_t at, uint32_t end);
/*
 * Replaces the address at `at`, whose `size` selects IPv4, MAC, GUID or IPv6. A truncated address stays zero.
 */
void header_replace_address(const struct header_copy *header, uint32_t at, uint32_t size);
/* Returns the part of the header from `at` on. */
struct header_copy header_after(const struct header_copy *header, uint32_t at);

/* Copies every header of the packet into `whole`, except the checksums. */
void scrub_headers(const struct parsed *packet, const struct header_copy *whole);

#endif
