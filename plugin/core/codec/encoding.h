/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Detects which of the two header encodings a message uses. docs/formats.md gives the steps. */
#ifndef RDM1_CODEC_ENCODING_H
#define RDM1_CODEC_ENCODING_H

#include "message.h"

/* Wireshark saves the preference rdm1.encoding by these labels, so they must not change. */
#define RDM1_AUTO_LABEL "Detect for each connection"
#define RDM1_COMPACT_LABEL "compact (the Go codec's)"
#define RDM1_XDR_LABEL "xdr (RFC 8166 section 4)"

/*
 * Whether the message decoded cleanly: its lists fit, no byte is left over, and any payload starts with the
 * header's XID and CALL or REPLY.
 */
bool rdm1_reads_cleanly(const struct rdm1_message *message);

/*
 * Decodes a message on a connection whose encoding is *settled, and sets *settled if this is the first
 * message to prove one. Returns true if the message proves the other encoding, so that the peers are mixing
 * them.
 */
bool rdm1_decode_detect(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                        uint32_t length, enum rdm1_encoding *settled);

/* Decodes in the given encoding only, but still recognises the chunk lists that compact cannot express. */
void rdm1_decode_forced(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                        uint32_t length, enum rdm1_encoding encoding);

#endif
