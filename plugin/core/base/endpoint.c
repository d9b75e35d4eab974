/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "endpoint.h"

#include <arpa/inet.h>

#include "core/codec/xdr.h"

const char *rdm1_host_text(const struct rdm1_endpoint *endpoint, char text[RDM1_ENDPOINT_TEXT_SIZE])
{
    if (endpoint->family == RDM1_LID)
        g_snprintf(text, RDM1_ENDPOINT_TEXT_SIZE, "LID %u", xdr_load16(endpoint->address));
    else
        inet_ntop(endpoint->family == RDM1_IPV4 ? AF_INET : AF_INET6, endpoint->address, text,
                  RDM1_ENDPOINT_TEXT_SIZE);
    return text;
}

const char *rdm1_endpoint_text(const struct rdm1_endpoint *endpoint, enum rdm1_transport transport,
                               char text[RDM1_ENDPOINT_TEXT_SIZE])
{
    char host[RDM1_ENDPOINT_TEXT_SIZE];

    rdm1_host_text(endpoint, host);
    if (rdm1_has_queue_pairs(transport) && endpoint->port == 0)
        g_snprintf(text, RDM1_ENDPOINT_TEXT_SIZE, "%s", host);
    else if (rdm1_has_queue_pairs(transport))
        g_snprintf(text, RDM1_ENDPOINT_TEXT_SIZE, "%s QP 0x%x", host, endpoint->port);
    else if (endpoint->family == RDM1_IPV6)
        g_snprintf(text, RDM1_ENDPOINT_TEXT_SIZE, "[%s]:%u", host, endpoint->port);
    else
        g_snprintf(text, RDM1_ENDPOINT_TEXT_SIZE, "%s:%u", host, endpoint->port);
    return text;
}

static bool parse_number(const char *text, guint64 max, uint32_t *number)
{
    bool hex = g_str_has_prefix(text, "0x");
    guint64 value = 0;
    bool good = g_ascii_string_to_unsigned(text + (hex ? 2 : 0), hex ? 16 : 10, 1, max, &value, NULL);

    *number = (uint32_t)value;
    return good;
}

static bool parse_host(char *host, struct rdm1_endpoint *endpoint)
{
    uint32_t lid = 0;

    if (g_str_has_prefix(host, "LID ") && parse_number(host + 4, UINT16_MAX, &lid)) {
        rdm1_endpoint_set(endpoint, RDM1_LID, (const uint8_t[]){(uint8_t)(lid >> 8), (uint8_t)lid});
        return true;
    }
    if (*host == '[' && g_str_has_suffix(host, "]")) {
        host[strlen(host) - 1] = '\0';
        host++;
    }
    *endpoint = (struct rdm1_endpoint){.family = strchr(host, ':') ? RDM1_IPV6 : RDM1_IPV4};
    return inet_pton(endpoint->family == RDM1_IPV4 ? AF_INET : AF_INET6, host, endpoint->address) == 1;
}

bool rdm1_endpoint_parse(const char *text, struct rdm1_endpoint *endpoint)
{
    g_autofree char *host = g_strdup(text);
    char *queue_pair = strstr(host, " QP "), *colon = strrchr(host, ':');

    if (queue_pair) {
        *queue_pair = '\0';
        return parse_host(host, endpoint) && parse_number(queue_pair + 4, 0xffffff, &endpoint->port);
    }
    if (!colon || (colon != strchr(host, ':') && colon[-1] != ']'))
        return parse_host(host, endpoint);
    *colon = '\0';
    return parse_host(host, endpoint) && parse_number(colon + 1, UINT16_MAX, &endpoint->port);
}

struct rdm1_ends rdm1_hosts(const struct rdm1_ends *ends)
{
    struct rdm1_ends hosts = *ends;

    hosts.end[0].port = hosts.end[1].port = 0;
    return hosts;
}

struct rdm1_ends rdm1_reversed(const struct rdm1_ends *ends)
{
    return (struct rdm1_ends){{ends->end[1], ends->end[0]}};
}

struct rdm1_ends rdm1_sorted(const struct rdm1_ends *ends)
{
    return memcmp(&ends->end[0], &ends->end[1], sizeof ends->end[0]) > 0 ? rdm1_reversed(ends) : *ends;
}

static uint64_t end_digest(const struct rdm1_endpoint *end)
{
    uint64_t words[2];

    memcpy(words, end->address, sizeof words);
    uint64_t digest = rdm1_hash_mix((uint64_t)end->port << 32, words[0]);
    return end->family == RDM1_IPV6 ? rdm1_hash_mix(digest, words[1]) : digest;
}

uint64_t rdm1_ends_digest(const struct rdm1_ends *ends)
{
    return end_digest(&ends->end[0]) * 3 + end_digest(&ends->end[1]);
}

guint rdm1_ends_hash(gconstpointer ends)
{
    return (guint)rdm1_ends_digest(ends);
}

gboolean rdm1_ends_equal(gconstpointer a, gconstpointer b)
{
    const struct rdm1_ends *first = a, *second = b;

    return rdm1_same_end(&first->end[0], &second->end[0]) && rdm1_same_end(&first->end[1], &second->end[1]);
}

const char *rdm1_transport_name(enum rdm1_transport transport)
{
    static const char *const names[] = {"tcp", "udp", "iwarp", "roce", "infiniband"};

    return names[transport];
}
