/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies a capture block by block, adds the verbs metadata, and converts link type 247 to ERF. */
#ifndef RDM1_ANNOTATE_REWRITE_H
#define RDM1_ANNOTATE_REWRITE_H

#include "file/writer.h"
#include "verbs/inventory.h"

struct rewrite_interface {
    char *name, *description; /* or NULL */
    guint section;            /* the index of the interface's section */
    GPtrArray *hosts;         /* the host names in that section's inventories */
    bool annotated;           /* the port in `description` was added by annotate, not measured */
    uint16_t link_type;
    uint8_t resolution;           /* if_tsresol */
    uint64_t offset;              /* if_tsoffset */
    const struct rdm1_port *port; /* set by the caller; NULL leaves the description unchanged */
};

/* Reads the whole file, and returns the interfaces of all its sections in order. */
GPtrArray *rewrite_survey(const char *path, GError **error);

/*
 * Writes the copy. An interface that gets a port loses its error counters, and its section gets `inventory`,
 * which may be NULL if no interface gets a port. Write errors are reported when the writer is closed.
 */
bool rewrite(const char *path, const GPtrArray *interfaces, const struct verbs_inventory *inventory,
             struct pcapng_writer *writer, GError **error);

#endif
