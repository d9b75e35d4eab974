/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the Protocol and Info columns, which name each of a packet's messages and findings. */
#ifndef RDM1_DISSECTOR_INFO_H
#define RDM1_DISSECTOR_INFO_H

#include "results.h"

struct info {
    column_info *columns; /* NULL if the columns are not needed */
    /* The packet carries RDM1, so the plugin owns the columns; otherwise it only appends to them. */
    bool is_rdm1;
    unsigned entries;
    const struct part_result *part;
};

void info_part(struct info *info, const struct part_result *part);
void info_packet_finding(struct info *info, const struct rdm1_finding *finding);
void info_findings(const struct info *info, const struct message_result *message);
/* Starts a message's entry. Call it before the RPC dissector, and before info_name_message. */
void info_begin_message(struct info *info, bool is_rdm1, bool from_peer);
/*
 * Completes the entry of a message in an RDM1 frame. `named` says that the RPC dissector has already named
 * the message.
 */
void info_name_message(const struct info *info, bool named, const struct message_result *result,
                       const struct rdm1_message *message, uint64_t chunk_bytes);
/* Marks a message whose data was not kept. Call it after the RPC dissector. */
void info_not_kept(const struct info *info, const struct message_result *message);
void info_end(struct info *info);

#endif
