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

/* Opens as pcapng_writer_open does, and writes the section header. The inventory must outlive the trace. */
struct trace *trace_open(const char *path, bool force, const char *program,
                         const struct verbs_inventory *inventory, GError **error);
/* The same, with a comment on the section after the inventory; NULL adds none. */
struct trace *trace_open_with_comment(const char *path, bool force, const char *program,
                                      const struct verbs_inventory *inventory, const char *comment,
                                      GError **error);
/* The same on a writer that is open, which it takes over. */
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

/* Both return the id for the interface's packets. tcpdump reads only files that keep to one link type. */
uint32_t trace_add_interface(struct trace *trace, const struct trace_interface *interface);
/* A network interface with whole packets, and the RDMA port behind it if there is one. */
uint32_t trace_describe(struct trace *trace, const char *name, uint16_t link_type, const char *comment);

bool trace_close(struct trace *trace, GError **error);

#endif
