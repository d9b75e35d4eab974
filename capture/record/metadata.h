/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes and reads the verbs metadata in pcapng options (docs/formats.md). */
#ifndef RDM1_RECORD_METADATA_H
#define RDM1_RECORD_METADATA_H

#include "file/block.h"
#include "verbs/inventory.h"

/* Adds the inventory to a section header, as one comment or, if it is too long, as several. */
void metadata_put_inventory(struct pcapng_block *section, const struct verbs_inventory *inventory);

/* Adds to `hosts` the name of each host whose inventory is in a section's comment. */
void metadata_find_hosts(const char *comment, GPtrArray *hosts);

/*
 * Returns a section's comment without the inventory of `host`, or of any host for NULL. Returns NULL if the
 * comment has no such inventory.
 */
char *metadata_without_inventory(const char *comment, const char *host);

/* Returns the comment that marks a section or an interface as annotated at the current time. */
char *metadata_annotation(void);
bool metadata_is_annotation(const struct pcapng_option *option);

/*
 * Adds an interface's description: any other text of `earlier`, which may be NULL, followed by the port line.
 */
void metadata_put_port(struct pcapng_block *interface, const struct rdm1_port *port, const char *earlier);

/*
 * Returns the snap length to write for an interface that has a port. mergecap merges two interfaces when only
 * one has a description, unless their snap lengths differ. So the maximum is written as 0, which readers
 * treat the same.
 */
uint32_t metadata_snaplen(uint32_t snaplen);

/* Returns the comment line with the differences between two results of verbs_error_counters. */
char *metadata_counters(const struct rdm1_port *port, GTree *before, GTree *after);
bool metadata_is_counters(const struct pcapng_option *option);

/*
 * Describes the fields in which two ports differ, such as "mtu 1024 -> 4096". Returns NULL if they are equal.
 */
char *metadata_differences(const struct rdm1_port *before, const struct rdm1_port *after);

#endif
