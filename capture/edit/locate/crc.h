/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The CRCs that zlib lacks, and what becomes of a checksum whose bytes have changed. */
#ifndef RDM1_LOCATE_CRC_H
#define RDM1_LOCATE_CRC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* MPA's CRC32c (RFC 3720 appendix B.4) and InfiniBand's VCRC. As in zlib, `crc` is 0 or an earlier result. */
uint32_t crc_32c(uint32_t crc, const uint8_t *bytes, size_t size);
uint32_t crc_variant(uint32_t crc, const uint8_t *bytes, size_t size);

/* A CRC of `size` bytes travels with its least significant byte first. */
uint32_t crc_load(const uint8_t *bytes, size_t size);
void crc_store(uint8_t *bytes, size_t size, uint32_t crc);

enum checksum_state {
    CHECKSUM_ZERO, /* its sender did not fill it in */
    CHECKSUM_RIGHT,
    CHECKSUM_WRONG, /* or not all that it covers was captured */
    CHECKSUM_UNCHECKED,
};

static inline enum checksum_state checksum_state_of(uint32_t sent, bool verifies)
{
    return verifies ? CHECKSUM_RIGHT : sent == 0 ? CHECKSUM_ZERO : CHECKSUM_WRONG;
}

/*
 * The checksum to write, where `right` would verify and `mask` has its bits. A wrong one stays wrong, and
 * owes nothing to its old value: an offloaded TCP checksum is the sum of the two addresses.
 */
uint32_t checksum_renewed(enum checksum_state state, uint32_t right, uint32_t mask);

#endif
