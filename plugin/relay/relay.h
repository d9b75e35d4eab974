/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The relay passes packets from the plugin in tshark to rdm1check's engine, for files that only Wireshark can
 * read. The greeting proves that both are of one version, so a record is simply a struct as it lies in
 * memory.
 */
#ifndef RDM1_RELAY_RELAY_H
#define RDM1_RELAY_RELAY_H

#include <stdio.h>

#include "core/captured.h"

#define RDM1_RELAY_GREETING "rdm1 " RDM1_VERSION " relays packets and statistics\n"

enum rdm1_relayed {
    RDM1_RELAYED_NOTHING, /* the stream ended, or was damaged, before the end record */
    RDM1_RELAYED_PACKET,
    RDM1_RELAYED_STATISTICS,
    RDM1_RELAYED_END,
};

struct rdm1_relay {
    FILE *file;
    struct rdm1_captured packet; /* the latest packet */
    /* Only the reading end uses these. */
    struct rdm1_statistics statistics;
    GStringChunk *descriptions;
    GByteArray *bytes;
};

void rdm1_relay_write(struct rdm1_relay *relay, const struct rdm1_captured *packet);
void rdm1_relay_write_statistics(struct rdm1_relay *relay, const struct rdm1_statistics *statistics);
void rdm1_relay_write_end(struct rdm1_relay *relay);
enum rdm1_relayed rdm1_relay_read(struct rdm1_relay *relay);

#endif
