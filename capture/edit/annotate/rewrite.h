/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copying a capture block by block, with verbs metadata put in and link type 247 made ERF. */
#ifndef RDM1_ANNOTATE_REWRITE_H
#define RDM1_ANNOTATE_REWRITE_H

#include "file/writer.h"
#include "verbs/inventory.h"

struct rewrite_interface {
    char *name, *description; /* or NULL */
    guint section;            /* the index of its section */
    GPtrArray *hosts;         /* the names in that section's inventories */
    bool annotated;           /* annotate added the port in its description */
    uint16_t link_type;
    uint8_t resolution;           /* if_tsresol */
    uint64_t offset;              /* if_tsoffset */
    const struct rdm1_port *port; /* for the caller to set; NULL leaves the description as it is */
};

/* Reads the whole file, and returns the interfaces of all its sections in order. */
GPtrArray *rewrite_survey(const char *path, GError **error);

/*
 * An interface that gets a port loses its error counters, and its section gets `inventory`, which may be NULL
 * if none does. The writer keeps its own failures.
 */
bool rewrite(const char *path, const GPtrArray *interfaces, const struct verbs_inventory *inventory,
             struct pcapng_writer *writer, GError **error);

#endif
