/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace.h"

#include <string.h>
#include <sys/utsname.h>

#include "metadata.h"

static void write_and_clear(struct trace *trace, struct pcapng_block *block)
{
    pcapng_end_options(block);
    pcapng_end(block);
    pcapng_write_block(trace->writer, block);
    pcapng_block_clear(block);
}

struct trace *trace_open(const char *path, bool force, const char *program,
                         const struct verbs_inventory *inventory, GError **error)
{
    return trace_open_with_comment(path, force, program, inventory, NULL, error);
}

struct trace *trace_open_with_comment(const char *path, bool force, const char *program,
                                      const struct verbs_inventory *inventory, const char *comment,
                                      GError **error)
{
    struct pcapng_writer *writer = pcapng_writer_open(path, force, error);

    return writer ? trace_begin(writer, program, inventory, comment) : NULL;
}

struct trace *trace_begin(struct pcapng_writer *writer, const char *program,
                          const struct verbs_inventory *inventory, const char *comment)
{
    struct trace trace = {writer, inventory, 0};
    struct pcapng_block block = {0};
    struct utsname host = {0};

    uname(&host);

    g_autofree char *os = g_strjoin(" ", host.sysname, host.release, NULL);
    g_autofree char *application = g_strjoin(" ", program, RDM1_VERSION, NULL);
    pcapng_begin_section(&block);
    metadata_put_inventory(&block, inventory);
    pcapng_put_text_option(&block, PCAPNG_OPT_COMMENT, comment);
    pcapng_put_text_option(&block, PCAPNG_SHB_OS, os);
    pcapng_put_text_option(&block, PCAPNG_SHB_APPLICATION, application);
    write_and_clear(&trace, &block);
    return g_memdup2(&trace, sizeof trace);
}

uint32_t trace_add_interface(struct trace *trace, const struct trace_interface *interface)
{
    const uint8_t nanoseconds = 9;
    struct pcapng_block block = {0};

    pcapng_begin_interface(&block, interface->link_type,
                           interface->port ? metadata_snaplen(interface->snaplen) : interface->snaplen);
    pcapng_put_text_option(&block, PCAPNG_OPT_COMMENT, interface->comment);
    pcapng_put_text_option(&block, PCAPNG_IF_NAME, interface->name);
    metadata_put_port(&block, interface->port, NULL);
    pcapng_put_option(&block, PCAPNG_IF_TSRESOL, &nanoseconds, 1);
    if (interface->filter) {
        /* A first byte of 0 says that the filter is in libpcap's language. */
        g_autofree char *value = g_strdup_printf("%c%s", 0, interface->filter);

        pcapng_put_option(&block, PCAPNG_IF_FILTER, value, 1 + strlen(interface->filter));
    }
    write_and_clear(trace, &block);
    return trace->interfaces++;
}

uint32_t trace_describe(struct trace *trace, const char *name, uint16_t link_type, const char *comment)
{
    g_autoptr(GPtrArray) ports = verbs_ports_behind(trace->inventory, name);
    const struct verbs_port *port = name && ports->len ? ports->pdata[0] : NULL;

    return trace_add_interface(trace, &(struct trace_interface){name, link_type, PCAPNG_MAX_SNAPLEN, NULL,
                                                                port ? &port->values : NULL, comment});
}

bool trace_close(struct trace *trace, GError **error)
{
    const bool ok = pcapng_writer_close(trace->writer, error);

    g_free(trace);
    return ok;
}
