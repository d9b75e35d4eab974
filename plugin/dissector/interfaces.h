/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the file says of its interfaces: their descriptions and their statistics. */
#ifndef RDM1_DISSECTOR_INTERFACES_H
#define RDM1_DISSECTOR_INTERFACES_H

#include "compat.h"

#include "core/captured.h"

void interfaces_register(void);

/* It lies in a later section, which this Wireshark cannot look into. */
bool interface_is_unreachable(const packet_info *pinfo);
/* Of the packet's interface, or NULL. It lasts as long as the file is open. */
const char *interface_description(const packet_info *pinfo);
/*
 * Each steps through statistics blocks that have not been given yet: those of the packet's interface that lie
 * before its time `ns`, and at the end of the file all that are left.
 */
bool interface_next_statistics(const packet_info *pinfo, int64_t ns, struct rdm1_statistics *statistics);
bool interfaces_last_statistics(struct rdm1_statistics *statistics);
/* How many statistics blocks Wireshark has read. */
guint interfaces_statistics_count(void);

#endif
