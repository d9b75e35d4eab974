/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Protocol and Info columns, which name each of a packet's messages and findings. */
#ifndef RDM1_DISSECTOR_INFO_H
#define RDM1_DISSECTOR_INFO_H

#include "results.h"

struct info {
    column_info *columns; /* NULL when nobody looks */
    bool framed;          /* the packet carries RDM1's bytes; any other is only added to */
    unsigned entries;
    const struct part_result *part;
};

void info_part(struct info *info, const struct part_result *part);
void info_lone_finding(struct info *info, const struct rdm1_finding *finding);
void info_findings(const struct info *info, const struct message_result *message);
/* Before the RPC dissector writes, or info_name_frame. */
void info_begin_message(struct info *info, bool framed, bool from_peer);
/* `named` says that the RPC dissector has written, and to good effect. */
void info_name_frame(const struct info *info, bool named, const struct message_result *result,
                     const struct rdm1_message *message, uint64_t chunk_bytes);
/* After the RPC dissector has written. */
void info_not_kept(const struct info *info, const struct message_result *message);
void info_end(struct info *info);

#endif
