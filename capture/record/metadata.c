/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "metadata.h"

#include <inttypes.h>
#include <string.h>

#define INVENTORY_MARKER "verbs-inventory/"
#define COUNTERS_MARKER "verbs-counters/"
#define ANNOTATED_MARKER "verbs-annotated/"
#define HOST_KEY " host="
#define SEPARATOR " | "
#define NO_PORT "no RDMA port"

static void append_escaped(GString *line, const char *before, const char *text)
{
    g_string_append(line, before);
    g_string_append_uri_escaped(line, text, NULL, FALSE);
}

static void add_line(struct pcapng_block *section, GString *comment, size_t heading,
                     const struct rdm1_port *port)
{
    char line[RDM1_PORT_TEXT_SIZE];

    if (comment->len + sizeof line > PCAPNG_MAX_OPTION) {
        pcapng_put_text_option(section, PCAPNG_OPT_COMMENT, comment->str);
        g_string_truncate(comment, heading);
    }
    g_string_append_printf(comment, "\n%s", rdm1_port_format(port, line));
}

void metadata_put_inventory(struct pcapng_block *section, const struct verbs_inventory *inventory)
{
    g_autoptr(GString) comment = g_string_new(INVENTORY_MARKER "1");

    append_escaped(comment, HOST_KEY, inventory->host);
    append_escaped(comment, " status=", verbs_status_name(inventory->status));

    const size_t heading = comment->len;
    for (guint d = 0; d < inventory->devices->len; d++) {
        const struct verbs_device *device = inventory->devices->pdata[d];

        if (!device->ports->len)
            add_line(section, comment, heading, &device->values);
        for (guint p = 0; p < device->ports->len; p++)
            add_line(section, comment, heading,
                     &((const struct verbs_port *)device->ports->pdata[p])->values);
    }
    pcapng_put_text_option(section, PCAPNG_OPT_COMMENT, comment->str);
}

/*
 * Returns the host named on an inventory's first line, or "" if that line names none. Returns NULL for any
 * other line.
 */
static char *inventory_host(const char *line)
{
    if (!g_str_has_prefix(line, INVENTORY_MARKER))
        return NULL;

    const char *key = strstr(line, HOST_KEY), *value = key ? key + strlen(HOST_KEY) : "";
    char *host = g_uri_unescape_segment(value, value + strcspn(value, " \r"), NULL);
    return host ? host : g_strdup("");
}

void metadata_find_hosts(const char *comment, GPtrArray *hosts)
{
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);

    for (char **line = lines; *line; line++) {
        g_autofree char *host = inventory_host(*line);

        /* A long inventory repeats its first line in each of its comments. */
        if (host && *host && (!hosts->len || !g_str_equal(host, hosts->pdata[hosts->len - 1])))
            g_ptr_array_add(hosts, g_steal_pointer(&host));
    }
}

char *metadata_without_inventory(const char *comment, const char *host)
{
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);
    GString *rest = g_string_new(NULL);
    bool found = false, inside = false;

    for (char **line = lines; *line; line++) {
        g_autofree char *owner = inventory_host(*line);

        inside = owner ? !host || g_str_equal(owner, host) : inside && rdm1_port_find(*line) == *line;
        found |= inside;
        if (!inside)
            g_string_append_printf(rest, "%s%s", rest->len ? "\n" : "", *line);
    }
    return g_string_free(rest, !found);
}

char *metadata_annotation(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();

    return g_date_time_format(now, ANNOTATED_MARKER "1 time=%Y-%m-%dT%H:%M:%SZ");
}

static bool is_line_with(const struct pcapng_option *option, const char *marker)
{
    return option->code == PCAPNG_OPT_COMMENT && option->size >= strlen(marker) &&
           memcmp(option->value, marker, strlen(marker)) == 0 && !memchr(option->value, '\n', option->size);
}

bool metadata_is_annotation(const struct pcapng_option *option)
{
    return is_line_with(option, ANNOTATED_MARKER);
}

bool metadata_is_counters(const struct pcapng_option *option)
{
    return is_line_with(option, COUNTERS_MARKER);
}

void metadata_put_port(struct pcapng_block *interface, const struct rdm1_port *port, const char *earlier)
{
    g_autoptr(GString) text = g_string_new(g_strcmp0(earlier, NO_PORT) == 0 ? NULL : earlier);
    const char *old_line = rdm1_port_find(text->str);
    char line[RDM1_PORT_TEXT_SIZE];

    g_string_truncate(text, old_line ? (size_t)(old_line - text->str) : text->len);
    g_string_truncate(text, PCAPNG_MAX_OPTION - sizeof line);
    if (text->len && !old_line)
        g_string_append(text, SEPARATOR);
    /* Every interface gets a description, or mergecap would merge it with one that has a port. */
    g_string_append(text, port ? rdm1_port_format(port, line) : NO_PORT);
    pcapng_put_option(interface, PCAPNG_IF_DESCRIPTION, text->str, text->len);
}

uint32_t metadata_snaplen(uint32_t snaplen)
{
    return snaplen == PCAPNG_MAX_SNAPLEN ? 0 : snaplen;
}

char *metadata_counters(const struct rdm1_port *port, GTree *before, GTree *after)
{
    GString *line = g_string_new(COUNTERS_MARKER "1");

    append_escaped(line, " device=", port->device);
    g_string_append_printf(line, " port=%u", port->number);
    for (GTreeNode *node = g_tree_node_first(after); node; node = g_tree_node_next(node)) {
        const uint64_t *now = g_tree_node_value(node), *then = g_tree_lookup(before, g_tree_node_key(node));

        if (!then)
            continue;
        append_escaped(line, " ", g_tree_node_key(node));
        /* A counter that has decreased was reset. */
        g_string_append_printf(line, "=%" PRIu64, *now >= *then ? *now - *then : *now);
    }
    return g_string_free(line, FALSE);
}

static const char *shown(const struct rdm1_port *port, enum rdm1_port_field field, char *value)
{
    return rdm1_port_has(port, field) ? rdm1_port_get(port, field, value) : "unknown";
}

char *metadata_differences(const struct rdm1_port *before, const struct rdm1_port *after)
{
    GString *changes = g_string_new(NULL);

    for (enum rdm1_port_field field = RDM1_PORT_DEVICE; field < RDM1_PORT_FIELDS; field++) {
        char values[2][RDM1_PORT_STRING_SIZE];
        const char *was = shown(before, field, values[0]), *is = shown(after, field, values[1]);

        if (!g_str_equal(was, is))
            g_string_append_printf(changes, "%s%s %s -> %s", changes->len ? ", " : "", rdm1_port_key(field),
                                   was, is);
    }
    return g_string_free(changes, !changes->len);
}
