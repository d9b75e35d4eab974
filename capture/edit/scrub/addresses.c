/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "addresses.h"

#include <arpa/inet.h>
#include <string.h>

enum {
    MAC_SIZE = 6,
    IPV4_SIZE = 4,
    IPV6_SIZE = 16,
    GUID_SIZE = 8,
    MAC_GROUP = 0x01,
    MAC_LOCAL = 0x02,
};

/* An IPv6 address is replaced in two halves: a KIND_PREFIX and a KIND_GUID. */
enum address_kind {
    KIND_IPV4,
    KIND_IPV6,
    KIND_GUID,
    KIND_MAC,
    KIND_PREFIX,
};

static const struct {
    const char *name;
    uint8_t size;
} kinds[] = {
    {"ipv4", IPV4_SIZE}, {"ipv6", IPV6_SIZE}, {"guid", GUID_SIZE}, {"mac", MAC_SIZE}, {NULL, GUID_SIZE}};

/* The struct has no padding, so that it can be compared with memcmp. */
struct address {
    uint8_t kind, bytes[IPV6_SIZE];
};

struct mapping {
    struct address original, replacement;
    bool listed; /* the address appeared in the capture by itself, so --map lists it */
};

struct addresses {
    struct pseudonyms *pseudonyms;
    GHashTable *by_original; /* of struct mapping */
    GHashTable *taken;       /* the replacements in use */
    guint listed;
};

static guint address_hash(gconstpointer key)
{
    const struct address *address = key;
    uint64_t words[2];

    memcpy(words, address->bytes, sizeof words);
    return (guint)rdm1_hash_mix(rdm1_hash_mix(address->kind, words[0]), words[1]);
}

static gint address_compare(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(struct address));
}

static gboolean address_equal(gconstpointer a, gconstpointer b)
{
    return address_compare(a, b) == 0;
}

struct addresses *addresses_new(struct pseudonyms *pseudonyms)
{
    struct addresses *addresses = g_new(struct addresses, 1);

    *addresses =
        (struct addresses){pseudonyms, g_hash_table_new_full(address_hash, address_equal, g_free, NULL),
                           .taken = g_hash_table_new(address_hash, address_equal)};
    return addresses;
}

void addresses_free(struct addresses *addresses)
{
    g_hash_table_unref(addresses->taken);
    g_hash_table_unref(addresses->by_original);
    g_free(addresses);
}

static struct address draw(const struct addresses *addresses, const struct address *original,
                           uint32_t attempt)
{
    struct address drawn = *original;
    uint8_t *bytes = drawn.bytes;
    const uint8_t size = kinds[drawn.kind].size;

    pseudonym_hash(addresses->pseudonyms, DOMAIN_ADDRESS + drawn.kind, attempt, bytes, size, bytes, size);
    if (drawn.kind == KIND_MAC) {
        bytes[0] = MAC_LOCAL | (original->bytes[0] & MAC_GROUP);
    } else if (drawn.kind == KIND_IPV4) {
        bytes[0] = (uint8_t)(240 + bytes[0] % 15);
    } else if (drawn.kind == KIND_PREFIX) {
        bytes[0] = 0x3f;
        bytes[1] = 0xff;
        bytes[2] &= 0x0f;
    }
    return drawn;
}

static struct address address_of(enum address_kind kind, const uint8_t *bytes)
{
    struct address address = {.kind = (uint8_t)kind};

    memcpy(address.bytes, bytes, kinds[kind].size);
    return address;
}

/*
 * Returns true for the addresses that are kept: all zeros, all ones, the link-local prefix, and IEEE 802.1's
 * reserved groups.
 */
static bool is_kept_unchanged(enum address_kind kind, const uint8_t *bytes)
{
    static const uint8_t link_local[GUID_SIZE] = {0xfe, 0x80}, reserved_groups[] = {0x01, 0x80, 0xc2, 0, 0};

    return pseudonym_is_reserved(bytes, kinds[kind].size) ||
           (kind == KIND_PREFIX && memcmp(bytes, link_local, sizeof link_local) == 0) ||
           (kind == KIND_MAC && memcmp(bytes, reserved_groups, sizeof reserved_groups) == 0);
}

static struct mapping *add(struct addresses *addresses, struct address original, struct address replacement)
{
    struct mapping *mapping = g_memdup2(&(struct mapping){original, replacement, false}, sizeof *mapping);

    g_hash_table_add(addresses->by_original, mapping);
    g_hash_table_add(addresses->taken, &mapping->replacement);
    return mapping;
}

/* Replaces an address of any kind except KIND_IPV6. Returns its mapping, or NULL if the address is kept. */
static struct mapping *replace(struct addresses *addresses, enum address_kind kind, uint8_t *bytes)
{
    if (is_kept_unchanged(kind, bytes))
        return NULL;

    const struct address original = address_of(kind, bytes);
    struct mapping *mapping = g_hash_table_lookup(addresses->by_original, &original);
    for (uint32_t attempt = 0; !mapping; attempt++) {
        const struct address drawn = draw(addresses, &original, attempt);

        if (!g_hash_table_contains(addresses->taken, &drawn))
            mapping = add(addresses, original, drawn);
    }
    memcpy(bytes, mapping->replacement.bytes, kinds[kind].size);
    return mapping;
}

static void list(struct addresses *addresses, struct mapping *mapping)
{
    if (mapping && !mapping->listed) {
        mapping->listed = true;
        addresses->listed++;
    }
}

static bool is_mapped_ipv4(const uint8_t address[IPV6_SIZE])
{
    static const uint8_t mapped[IPV6_SIZE - IPV4_SIZE] = {[10] = 0xff, 0xff};

    return memcmp(address, mapped, sizeof mapped) == 0;
}

void addresses_announce(struct addresses *addresses, const struct rdm1_endpoint *host)
{
    struct rdm1_endpoint copy = *host;

    if (host->family == RDM1_IPV4) {
        replace(addresses, KIND_IPV4, copy.address);
    } else if (host->family == RDM1_IPV6 && is_mapped_ipv4(copy.address)) {
        replace(addresses, KIND_IPV4, copy.address + IPV6_SIZE - IPV4_SIZE);
    } else if (host->family == RDM1_IPV6) {
        replace(addresses, KIND_PREFIX, copy.address);
        replace(addresses, KIND_GUID, copy.address + GUID_SIZE);
    }
}

/* Both lists are sorted by kind first, so each original gets a replacement of its own kind. */
void addresses_sort(struct addresses *addresses)
{
    g_autoptr(GList) mappings = g_list_sort(g_hash_table_get_keys(addresses->by_original), address_compare);
    g_autoptr(GArray) drawn = g_array_new(FALSE, FALSE, sizeof(struct address));
    guint index = 0;

    for (const GList *link = mappings; link; link = link->next)
        g_array_append_val(drawn, ((struct mapping *)link->data)->replacement);
    g_array_sort(drawn, address_compare);
    g_hash_table_remove_all(addresses->taken);
    for (const GList *link = mappings; link; link = link->next) {
        struct mapping *mapping = link->data;

        mapping->replacement = g_array_index(drawn, struct address, index++);
        g_hash_table_add(addresses->taken, &mapping->replacement);
    }
}

void addresses_replace_mac(struct addresses *addresses, uint8_t mac[6])
{
    list(addresses, replace(addresses, KIND_MAC, mac));
}

void addresses_replace_ipv4(struct addresses *addresses, uint8_t address[4])
{
    list(addresses, replace(addresses, KIND_IPV4, address));
}

void addresses_replace_guid(struct addresses *addresses, uint8_t guid[8])
{
    list(addresses, replace(addresses, KIND_GUID, guid));
}

void addresses_replace_ipv6(struct addresses *addresses, uint8_t address[16])
{
    const struct address original = address_of(KIND_IPV6, address);
    struct mapping *mapping = g_hash_table_lookup(addresses->by_original, &original);

    if (mapping) {
        memcpy(address, mapping->replacement.bytes, IPV6_SIZE);
    } else if (is_mapped_ipv4(address)) {
        addresses_replace_ipv4(addresses, address + IPV6_SIZE - IPV4_SIZE);
    } else if (!is_kept_unchanged(KIND_IPV6, address)) {
        replace(addresses, KIND_PREFIX, address);
        replace(addresses, KIND_GUID, address + GUID_SIZE);
        list(addresses, add(addresses, original, address_of(KIND_IPV6, address)));
    }
}

guint addresses_count(const struct addresses *addresses)
{
    return addresses->listed;
}

static void append_address(GString *text, const struct address *address)
{
    char ip[INET6_ADDRSTRLEN];

    g_string_append_c(text, ' ');
    if (address->kind <= KIND_IPV6) {
        g_string_append(
            text, inet_ntop(address->kind == KIND_IPV4 ? AF_INET : AF_INET6, address->bytes, ip, sizeof ip));
        return;
    }
    for (uint8_t i = 0; i < kinds[address->kind].size; i++)
        g_string_append_printf(text, "%s%02x", i > 0 && (address->kind == KIND_MAC || i % 2 == 0) ? ":" : "",
                               address->bytes[i]);
}

char *addresses_map(const struct addresses *addresses)
{
    g_autoptr(GList) mappings = g_list_sort(g_hash_table_get_keys(addresses->by_original), address_compare);
    GString *text = g_string_new("# scrub-map/1 kind original replacement\n");

    for (const GList *link = mappings; link; link = link->next) {
        const struct mapping *mapping = link->data;

        if (!mapping->listed)
            continue;
        g_string_append(text, kinds[mapping->original.kind].name);
        append_address(text, &mapping->original);
        append_address(text, &mapping->replacement);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}
