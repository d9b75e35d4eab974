/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes a message whose header encoding is known. encoding.h detects the encoding. */
#ifndef RDM1_CODEC_DECODE_H
#define RDM1_CODEC_DECODE_H

#include "message.h"

/*
 * Decodes a message of `length` bytes, of which the first `captured` are at `bytes`. Any input is safe: the
 * result says how far it could be read, and is valid as long as the bytes are.
 */
enum rdm1_status rdm1_decode(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                             uint32_t length, enum rdm1_encoding encoding);

/*
 * Decodes a compact message that its encoding cannot express, as its sender meant it. The first
 * `zero_positions` zeros of the Read list are positions, and the first `empty_write_chunks` zeros of the
 * Write list are segment counts.
 */
enum rdm1_status rdm1_decode_lossy(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                                   uint32_t length, uint32_t zero_positions, uint32_t empty_write_chunks);

#endif
