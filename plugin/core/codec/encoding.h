/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling the two header encodings apart; docs/formats.md gives the steps. */
#ifndef RDM1_CODEC_ENCODING_H
#define RDM1_CODEC_ENCODING_H

#include "message.h"

/* Wireshark saves the preference rdm1.encoding in these words, so they must stay. */
#define RDM1_AUTO_LABEL "Detect for each connection"
#define RDM1_COMPACT_LABEL "compact (the Go codec's)"
#define RDM1_XDR_LABEL "xdr (RFC 8166 section 4)"

/* Whether its lists fit, no byte is left over, and a payload opens with the header's XID and 0 or 1. */
bool rdm1_reads_cleanly(const struct rdm1_message *message);

/*
 * Decodes a message of a connection whose encoding is *settled, and settles it when this message proves
 * it. Returns true when the message proves the other encoding: the peers are mixing them.
 */
bool rdm1_decode_detect(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                        uint32_t length, enum rdm1_encoding *settled);

/* Decodes in one encoding only, but still recognises the lossy forms of compact. */
void rdm1_decode_forced(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                        uint32_t length, enum rdm1_encoding encoding);

#endif
