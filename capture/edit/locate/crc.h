/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The CRCs that zlib lacks, and the rule for replacing a checksum whose data was edited. */
#ifndef RDM1_LOCATE_CRC_H
#define RDM1_LOCATE_CRC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* MPA's CRC32c (RFC 3720 appendix B.4) and InfiniBand's VCRC. As in zlib, `crc` is 0 or an earlier result. */
uint32_t crc_32c(uint32_t crc, const uint8_t *bytes, size_t size);
uint32_t crc_variant(uint32_t crc, const uint8_t *bytes, size_t size);

/* Load and store a CRC of `size` bytes, which is sent least significant byte first. */
uint32_t crc_load(const uint8_t *bytes, size_t size);
void crc_store(uint8_t *bytes, size_t size, uint32_t crc);

enum checksum_state {
    CHECKSUM_ZERO, /* the sender did not compute the checksum */
    CHECKSUM_RIGHT,
    CHECKSUM_WRONG, /* also used if the checksummed data was not all captured */
    CHECKSUM_UNCHECKED,
};

static inline enum checksum_state checksum_state_of(uint32_t sent, bool verifies)
{
    return verifies ? CHECKSUM_RIGHT : sent == 0 ? CHECKSUM_ZERO : CHECKSUM_WRONG;
}

/*
 * Returns the checksum to write. `right` is the valid value, and `mask` covers the checksum's bits. A wrong
 * checksum stays wrong, but its new value does not depend on the old one: an offloaded TCP checksum is the
 * sum of the two addresses, and would reveal them.
 */
uint32_t checksum_replacement(enum checksum_state state, uint32_t right, uint32_t mask);

#endif
