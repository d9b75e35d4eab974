/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Classifies the bytes of an iWARP stream: MPA's set-up, markers and CRCs, and the DDP and RDMAP headers. */
#ifndef RDM1_LOCATE_FPDUS_H
#define RDM1_LOCATE_FPDUS_H

#include "core/transport/tracer.h"
#include "directions.h"

/*
 * Writes a record that the engine has found into the byte map, with RANGE_SEND for a Send's payload. `own` is
 * the current packet if it belongs to this direction, or else NULL. Returns the position of the record's end.
 */
int64_t fpdus_take(struct edited *edited, struct direction *direction, const struct rdm1_traced *record,
                   const struct place *own);

/*
 * Does the same for a record that the engine has not found, if one starts at `position` and ends by `limit`.
 */
void fpdus_read(struct edited *edited, const struct place *own, int64_t position, int64_t limit);

enum {
    /* An event's position ignores the markers in its first FPDU. They total fewer bytes than this. */
    MARKERS_IN_FPDU = 1024,
};

/* Returns the key of the RANGE_DATA that holds a tagged FPDU's payload. No other RANGE_DATA has a key. */
static inline uint64_t fpdus_tagged_key(uint32_t handle, uint64_t offset)
{
    return (offset + ((uint64_t)handle << 32)) | UINT64_C(1) << 63;
}

/* Returns the position at which the FPDU of this RANGE_CRC starts. */
int64_t fpdus_start(const struct range *crc);
/* Writes the bytes of a RANGE_CRC to `out`, computed over the edited FPDU in the byte map. */
void fpdus_write_crc(const struct byte_map *map, const struct range *crc, uint8_t *out);

#endif
