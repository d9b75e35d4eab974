/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "metadata.h"

#include <string.h>

#include "core/base/port_text.h"
#include "core/excerpt.h"

#define OTHER_DEVICE "rdma"
#define NO_PORT "no RDMA port"

/*
 * The names that drivers assign, and those that udev derives from a PCI slot. Any other name is unsafe: a
 * user may have chosen it, or udev may have derived it from a MAC address or a GUID.
 */
#define SLOT "(P\\d{1,5})?([opsfnvdi]\\d{1,4}){1,6}"
#define DEVICE_NAME                                                                                          \
    "(mlx[45]_(bond_)?|mthca|hfi1_|qib|bnxt_re(_bond)?|irdma|i40iw|cxgb4_|qedr|ocrdma|hns_|efa_|erdma_|"     \
    "mana_|ionic_|"                                                                                          \
    "usnic_|vmw_pvrdma|rxe_?|siw_?)\\d{1,3}|(ib|roce|iw|op|rdma)" SLOT "|" OTHER_DEVICE
#define NETDEV_NAME "lo|(eth|ib|bond|team|veth|br|em)\\d{1,3}|(en|ib)" SLOT

static bool matches(const char *pattern, const char *text)
{
    g_autofree char *whole = g_strdup_printf("\\A(%s)\\z", pattern);

    return g_regex_match_simple(whole, text, G_REGEX_RAW, 0);
}

char *scrub_description(struct addresses *addresses, const char *description)
{
    struct rdm1_port port;
    char line[RDM1_PORT_TEXT_SIZE];

    if (rdm1_port_parse(description, &port) != RDM1_PORT_TEXT_OK)
        return g_str_equal(description, NO_PORT) ? g_strdup(NO_PORT) : NULL;
    if (rdm1_port_has(&port, RDM1_PORT_DEVICE) && !matches(DEVICE_NAME, port.device))
        rdm1_port_set(&port, rdm1_port_key(RDM1_PORT_DEVICE), OTHER_DEVICE);
    if (!matches(NETDEV_NAME, port.netdev))
        port.present &= ~(1U << RDM1_PORT_NETDEV);
    port.node_guid = GUINT64_TO_BE(port.node_guid);
    addresses_replace_guid(addresses, (uint8_t *)&port.node_guid);
    port.node_guid = GUINT64_FROM_BE(port.node_guid);
    return g_strdup(rdm1_port_format(&port, line));
}

char *scrub_statistics_comment(const char *comment)
{
    const bool counters = g_str_has_prefix(comment, "verbs-counters/1 ");

    if (!counters && !g_str_has_prefix(comment, "recording/1 "))
        return NULL;

    g_auto(GStrv) words = g_strsplit(comment, " ", -1);
    GString *kept = g_string_new(words[0]);
    for (char **word = words + 1; *word; word++) {
        if (counters && g_str_has_prefix(*word, "device="))
            g_string_append_printf(
                kept, " %s", matches("device=(" DEVICE_NAME ")", *word) ? *word : "device=" OTHER_DEVICE);
        else if (matches(counters ? "\\w{1,64}=\\d{1,20}" : "ended_early=(count|duration)", *word))
            g_string_append_printf(kept, " %s", *word);
    }
    return g_string_free(kept, FALSE);
}

char *scrub_excerpt_comment(const char *text)
{
    struct rdm1_excerpt_comment comment;

    rdm1_excerpt_comment_parse(&comment, text);

    char *kept = rdm1_excerpt_comment_format(&comment);
    rdm1_excerpt_comment_clear(&comment);
    return kept;
}
