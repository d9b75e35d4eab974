/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables of messages, credits and findings: their columns, and how a packet's results add to them. */
#ifndef RDM1_DISSECTOR_TABLES_H
#define RDM1_DISSECTOR_TABLES_H

#include "results.h"

#include <epan/stat_tap_ui.h>

/* Of Wireshark's menus, only Tools makes submenus in every series. */
#define STATISTICS_MENU REGISTER_TOOLS_GROUP_UNSORTED
#define STATISTICS_SUBMENU "RPC-over-RDMA/"

enum table_kind {
    TABLE_MESSAGES,
    TABLE_CREDITS,
    TABLE_FINDINGS,
    TABLE_KINDS
};

/* The title, the -z name and the columns of each kind of table. */
extern stat_tap_table_ui table_definitions[TABLE_KINDS];

/* One tap's totals, and the cells that show them. */
struct table {
    enum table_kind kind;
    stat_tap_table *cells;
    GHashTable *rows;
};

void table_init(struct table *table, enum table_kind kind);
/* Clears the totals. The rows stay, since Wireshark's window refers to them. */
void table_reset(struct table *table);
/* Makes the totals final. Call it after the engine has finished. */
void table_finish(struct table *table);
void table_add_packet(struct table *table, const packet_info *pinfo);
void table_add_finding(struct table *table, const struct rdm1_finding *finding);
void table_free_cell(stat_tap_table *cells, unsigned row, unsigned column, stat_tap_table_item_type *cell);

#endif
