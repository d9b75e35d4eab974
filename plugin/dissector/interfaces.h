/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the descriptions and statistics of the file's interfaces from Wireshark. */
#ifndef RDM1_DISSECTOR_INTERFACES_H
#define RDM1_DISSECTOR_INTERFACES_H

#include "compat.h"

#include "core/captured.h"

void interfaces_register(void);

/* Whether the packet's interface is in a later section of the file, which this Wireshark cannot look up. */
bool interface_is_unreachable(const packet_info *pinfo);
/* The description of the packet's interface, or NULL. It is valid while the file is open. */
const char *interface_description(const packet_info *pinfo);
/*
 * Each returns the next statistics block that has not been returned yet. The first gives those of the
 * packet's interface from before its time `ns`; the second, at the end of the file, gives all the rest.
 */
bool interface_next_statistics(const packet_info *pinfo, int64_t ns, struct rdm1_statistics *statistics);
bool interfaces_last_statistics(struct rdm1_statistics *statistics);
/* The number of statistics blocks that Wireshark has read. */
guint interfaces_statistics_count(void);

#endif
