/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A pcapng file with nanosecond timestamps and verbs metadata:
 *
 *     inventory = verbs_inventory_take();
 *     trace = trace_open(path, force, "rdm1link", inventory, &error);
 *     id = trace_describe(trace, "eth0", LINKTYPE_RAW, NULL);
 *     pcapng_write_captured(trace->writer, id, &packet);
 *     pcapng_writer_flush(trace->writer, &error);      when idle, and to learn of a failure
 *     trace_close(trace, &error);
 *     verbs_inventory_free(inventory);
 */
#ifndef RDM1_RECORD_TRACE_H
#define RDM1_RECORD_TRACE_H

#include "file/writer.h"
#include "verbs/inventory.h"

struct trace {
    struct pcapng_writer *writer;
    const struct verbs_inventory *inventory;
    uint32_t interfaces;
};

/*
 * Opens the file with pcapng_writer_open, and writes the section header. The inventory must outlive the
 * trace.
 */
struct trace *trace_open(const char *path, bool force, const char *program,
                         const struct verbs_inventory *inventory, GError **error);
/* Like trace_open, and adds `comment`, unless it is NULL, to the section after the inventory. */
struct trace *trace_open_with_comment(const char *path, bool force, const char *program,
                                      const struct verbs_inventory *inventory, const char *comment,
                                      GError **error);
/* Like trace_open_with_comment, but on an open writer, of which it takes ownership. */
struct trace *trace_begin(struct pcapng_writer *writer, const char *program,
                          const struct verbs_inventory *inventory, const char *comment);

struct trace_interface {
    const char *name;
    uint16_t link_type;
    uint32_t snaplen;
    const char *filter;           /* or NULL */
    const struct rdm1_port *port; /* or NULL */
    const char *comment;          /* or NULL */
};

/*
 * This function and the next return the id for the interface's packets. tcpdump reads only files with a
 * single link type.
 */
uint32_t trace_add_interface(struct trace *trace, const struct trace_interface *interface);
/* Adds a network interface with the full snap length, and with the RDMA port that carries it, if any. */
uint32_t trace_describe(struct trace *trace, const char *name, uint16_t link_type, const char *comment);

bool trace_close(struct trace *trace, GError **error);

#endif
