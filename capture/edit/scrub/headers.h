/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What scrub keeps of the headers below RPC-over-RDMA. */
#ifndef RDM1_SCRUB_HEADERS_H
#define RDM1_SCRUB_HEADERS_H

#include "addresses.h"
#include "edit/parsed.h"

/* A header, and its place in the output, which is all zeros until a field is kept or replaced. */
struct header_copy {
    const uint8_t *in;
    uint8_t *out;
    uint32_t size; /* that was captured */
    struct addresses *addresses;
    struct pseudonyms *pseudonyms;
};

/* Keeps the bytes from `at` up to `end`, as far as they were captured. */
void header_keep(const struct header_copy *header, uint32_t at, uint32_t end);
/* Replaces the address of `size` bytes at `at`: of IPv4, a MAC, a GUID, or of IPv6. A part of one stays zero.
 */
void header_replace_address(const struct header_copy *header, uint32_t at, uint32_t size);
/* The bytes from `at` on. */
struct header_copy header_after(const struct header_copy *header, uint32_t at);

/* Copies every header of the packet, which `whole` is a copy of, but for the checksums. */
void scrub_headers(const struct parsed *packet, const struct header_copy *whole);

#endif
