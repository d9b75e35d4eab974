/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The verbs metadata as pcapng options (docs/formats.md). */
#ifndef RDM1_RECORD_METADATA_H
#define RDM1_RECORD_METADATA_H

#include "file/block.h"
#include "verbs/inventory.h"

/* Adds the inventory to a section header: one comment, or several when it outgrows one. */
void metadata_put_inventory(struct pcapng_block *section, const struct verbs_inventory *inventory);

/* Adds to `hosts` the name of each host whose inventory is in a section's comment. */
void metadata_find_hosts(const char *comment, GPtrArray *hosts);

/* A section's comment without the inventory of `host` (NULL: of any host). NULL if there is none in it. */
char *metadata_without_inventory(const char *comment, const char *host);

/* The comment that says that a section or an interface was annotated, and that this was now. */
char *metadata_annotation(void);
bool metadata_is_annotation(const struct pcapng_option *option);

/* Adds an interface's description: the port's line, after whatever else `earlier` (or NULL) said. */
void metadata_put_port(struct pcapng_block *interface, const struct rdm1_port *port, const char *earlier);

/*
 * The snap length to write for an interface that has a port. mergecap takes two interfaces for one when only
 * one has a description, unless their snap lengths differ; and to readers, 0 means the same as the maximum.
 */
uint32_t metadata_snaplen(uint32_t snaplen);

/* The line that gives the change between two readings of verbs_error_counters. */
char *metadata_counters(const struct rdm1_port *port, GTree *before, GTree *after);
bool metadata_is_counters(const struct pcapng_option *option);

/* The fields in which two ports differ, such as "mtu 1024 -> 4096"; NULL if there are none. */
char *metadata_differences(const struct rdm1_port *before, const struct rdm1_port *after);

#endif
