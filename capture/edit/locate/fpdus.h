/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fields of an iWARP stream: MPA's set-up, markers and CRCs, and the headers of DDP and RDMAP. */
#ifndef RDM1_LOCATE_FPDUS_H
#define RDM1_LOCATE_FPDUS_H

#include "core/transport/tracer.h"
#include "directions.h"

/*
 * Puts a record that the engine has found into the ledger, with RANGE_SEND for a Send's payload. `own` is the
 * current packet if that is this direction's, or NULL. Returns the position of the record's end.
 */
int64_t fpdus_take(struct edited *edited, struct direction *direction, const struct rdm1_traced *record,
                   const struct place *own);

/* The same for one that the engine has not found, if one begins at `position` and ends by `limit`. */
void fpdus_read(struct edited *edited, const struct place *own, int64_t position, int64_t limit);

enum {
    /* An event's position leaves out the markers in its first FPDU, which are fewer bytes than this. */
    MARKERS_IN_FPDU = 1024,
};

/* The key of the RANGE_DATA that holds a tagged FPDU's payload. No other range of that kind has a key. */
static inline uint64_t fpdus_tagged_key(uint32_t handle, uint64_t offset)
{
    return (offset + ((uint64_t)handle << 32)) | UINT64_C(1) << 63;
}

/* Where the FPDU begins to which this RANGE_CRC belongs. */
int64_t fpdus_start(const struct range *crc);
/* Writes the bytes of a RANGE_CRC, for the FPDU as the ledger has it. */
void fpdus_write_crc(const struct ledger *ledger, const struct range *crc, uint8_t *out);

#endif
