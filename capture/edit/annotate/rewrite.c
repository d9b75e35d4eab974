/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rewrite.h"

#include "file/erf.h"
#include "file/reader.h"
#include "record/metadata.h"

enum {
    MICROSECONDS = 6,
    POWER_OF_TWO = 0x80,
};

struct copy {
    const char *path;
    const GPtrArray *interfaces;
    const struct verbs_inventory *inventory;
    const char *annotation;
    guint sections;   /* the number of sections copied so far */
    guint first, end; /* the range of `interfaces` that the current section has described so far */
    struct pcapng_block built;
};

static void free_interface(void *data)
{
    struct rewrite_interface *interface = data;

    g_free(interface->name);
    g_free(interface->description);
    g_ptr_array_unref(interface->hosts);
    g_free(interface);
}

static char *option_text(const struct pcapng_option *option)
{
    return g_strndup((const char *)option->value, option->size);
}

static GPtrArray *read_hosts(const struct pcapng_block *section)
{
    GPtrArray *hosts = g_ptr_array_new_with_free_func(g_free);

    for (struct pcapng_option option = {.next = PCAPNG_SECTION_OPTIONS};
         pcapng_next_option(section, &option);) {
        g_autofree char *comment = option.code == PCAPNG_OPT_COMMENT ? option_text(&option) : NULL;

        if (comment)
            metadata_find_hosts(comment, hosts);
    }
    return hosts;
}

static struct rewrite_interface *read_interface(const struct pcapng_block *block, guint section,
                                                GPtrArray *hosts)
{
    struct rewrite_interface found = {.section = section,
                                      .hosts = g_ptr_array_ref(hosts),
                                      .link_type = pcapng_get16(block, PCAPNG_BODY),
                                      .resolution = MICROSECONDS};

    for (struct pcapng_option option = {.next = PCAPNG_INTERFACE_OPTIONS};
         pcapng_next_option(block, &option);) {
        if (option.code == PCAPNG_IF_NAME && !found.name)
            found.name = option_text(&option);
        else if (option.code == PCAPNG_IF_DESCRIPTION && !found.description)
            found.description = option_text(&option);
        else if (option.code == PCAPNG_IF_TSRESOL && option.size == 1)
            found.resolution = option.value[0];
        else if (option.code == PCAPNG_IF_TSOFFSET && option.size == sizeof found.offset)
            found.offset = pcapng_get64(block, option.offset);
        found.annotated |= metadata_is_annotation(&option);
    }
    return g_memdup2(&found, sizeof found);
}

GPtrArray *rewrite_survey(const char *path, GError **error)
{
    g_autoptr(GPtrArray) interfaces = g_ptr_array_new_with_free_func(free_interface);
    struct source *reader = reader_open(path, error);
    g_autoptr(GPtrArray) hosts = NULL;
    guint sections = 0;

    if (!reader)
        return NULL;
    for (enum source_item item; (item = source_next(reader, error)) != SOURCE_END;) {
        if (item != SOURCE_OTHER_BLOCK)
            continue;

        const struct pcapng_block *block = source_block(reader);
        if (pcapng_get32(block, 0) == PCAPNG_SECTION) {
            g_clear_pointer(&hosts, g_ptr_array_unref);
            hosts = read_hosts(block);
            sections++;
        } else if (pcapng_get32(block, 0) == PCAPNG_INTERFACE) {
            g_ptr_array_add(interfaces, read_interface(block, sections - 1, hosts));
        }
    }
    source_close(reader);
    return *error ? NULL : g_steal_pointer(&interfaces);
}

static const struct pcapng_block *finish(struct pcapng_block *built)
{
    pcapng_end_options(built);
    pcapng_end(built);
    return built;
}

/* A section header is always rebuilt, because its section length would no longer be right. */
static const struct pcapng_block *copy_section(struct copy *copy, const struct pcapng_block *block)
{
    struct pcapng_block *built = &copy->built;
    bool gets_port = false, keeps_port = false;

    copy->first = copy->end;
    for (guint i = copy->first; i < copy->interfaces->len; i++) {
        const struct rewrite_interface *interface = copy->interfaces->pdata[i];

        if (interface->section != copy->sections)
            break;
        gets_port |= interface->port != NULL;
        keeps_port |= !interface->port && interface->description && rdm1_port_find(interface->description);
    }
    copy->sections++;

    /*
     * In a merged capture, an unchanged port may belong to another host, so keep the other hosts'
     * inventories.
     */
    const char *outdated_host = gets_port && keeps_port ? copy->inventory->host : NULL;
    built->swapped = block->swapped;
    pcapng_begin_section(built);
    for (struct pcapng_option option = {.next = PCAPNG_SECTION_OPTIONS};
         pcapng_next_option(block, &option);) {
        g_autofree char *comment = option.code == PCAPNG_OPT_COMMENT ? option_text(&option) : NULL;
        g_autofree char *rest =
            comment && gets_port ? metadata_without_inventory(comment, outdated_host) : NULL;

        if (rest && *rest)
            pcapng_put_option(built, option.code, rest, strlen(rest));
        else if (!rest && !metadata_is_annotation(&option))
            pcapng_put_option(built, option.code, option.value, option.size);
    }
    if (gets_port)
        metadata_put_inventory(built, copy->inventory);
    pcapng_put_text_option(built, PCAPNG_OPT_COMMENT, copy->annotation);
    return finish(built);
}

static const struct pcapng_block *copy_interface(struct copy *copy, const struct pcapng_block *block,
                                                 const struct rewrite_interface *interface)
{
    struct pcapng_block *built = &copy->built;
    const bool convert = interface->link_type == LINKTYPE_INFINIBAND;
    uint32_t snaplen = pcapng_get32(block, PCAPNG_INTERFACE_SNAPLEN);

    if (!interface->port && !convert)
        return block;
    if (convert && snaplen && snaplen < PCAPNG_MAX_SNAPLEN)
        snaplen += ERF_HEADER_SIZE;
    pcapng_begin_interface(built, convert ? LINKTYPE_ERF : interface->link_type,
                           interface->port ? metadata_snaplen(snaplen) : snaplen);
    for (struct pcapng_option option = {.next = PCAPNG_INTERFACE_OPTIONS};
         pcapng_next_option(block, &option);)
        if (!interface->port || (option.code != PCAPNG_IF_DESCRIPTION && !metadata_is_annotation(&option)))
            pcapng_put_option(built, option.code, option.value, option.size);
    if (interface->port) {
        metadata_put_port(built, interface->port, interface->description);
        pcapng_put_text_option(built, PCAPNG_OPT_COMMENT, copy->annotation);
    }
    return finish(built);
}

/* Returns the interface with this id, or NULL if the current section has not described it. */
static const struct rewrite_interface *interface_of(const struct copy *copy, uint32_t id)
{
    return id < copy->end - copy->first ? copy->interfaces->pdata[copy->first + id] : NULL;
}

/* Removes the error counters, which belong to the port that was replaced. The packet counts stay valid. */
static const struct pcapng_block *copy_statistics(struct copy *copy, const struct pcapng_block *block)
{
    const struct rewrite_interface *interface = interface_of(copy, pcapng_get32(block, PCAPNG_BODY));
    struct pcapng_block *built = &copy->built;
    bool has_counters = false;

    if (!interface || !interface->port || block->bytes->len < PCAPNG_STATISTICS_OPTIONS + PCAPNG_TRAILER_SIZE)
        return block;
    pcapng_begin(built, PCAPNG_STATISTICS);
    pcapng_put_padded(built, block->bytes->data + PCAPNG_BODY, PCAPNG_STATISTICS_OPTIONS - PCAPNG_BODY);
    for (struct pcapng_option option = {.next = PCAPNG_STATISTICS_OPTIONS};
         pcapng_next_option(block, &option);) {
        if (metadata_is_counters(&option))
            has_counters = true;
        else
            pcapng_put_option(built, option.code, option.value, option.size);
    }
    return has_counters ? finish(built) : block;
}

static uint64_t nanoseconds(const struct rewrite_interface *interface, uint64_t ticks)
{
    const uint64_t base = interface->resolution & POWER_OF_TWO ? 2 : 10;
    uint64_t per_second = 1;

    for (int i = 0; i < (interface->resolution & ~POWER_OF_TWO) && per_second <= UINT64_MAX / base; i++)
        per_second *= base;

    const uint64_t seconds = ticks / per_second + interface->offset;
    uint64_t rest = ticks % per_second;
    for (; per_second > UINT64_MAX / NS_PER_SECOND; per_second /= base)
        rest /= base;
    return seconds * NS_PER_SECOND + rest * NS_PER_SECOND / per_second;
}

static const struct pcapng_block *refuse(const struct copy *copy, const char *why, GError **error)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s %s", copy->path, why);
    return NULL;
}

static const struct pcapng_block *convert_packet(struct copy *copy, const struct pcapng_block *block,
                                                 const struct rewrite_interface *interface, GError **error)
{
    struct pcapng_block *built = &copy->built;

    if (pcapng_get32(block, 0) == PCAPNG_SIMPLE_PACKET)
        return refuse(copy, "has InfiniBand packets without timestamps, which ERF needs", error);

    const uint8_t *bytes = block->bytes->data;
    const uint64_t ticks =
        (uint64_t)pcapng_get32(block, PCAPNG_PACKET_TIME) << 32 | pcapng_get32(block, PCAPNG_PACKET_TIME + 4);
    const uint32_t captured = pcapng_get32(block, PCAPNG_PACKET_CAPTURED);
    const uint32_t length = pcapng_get32(block, PCAPNG_PACKET_LENGTH);
    uint8_t erf[ERF_HEADER_SIZE];

    if (MAX(captured, length) > ERF_MAX_PACKET)
        return refuse(copy, "has an InfiniBand packet of over 65519 bytes, which ERF cannot hold", error);
    erf_infiniband_header(erf, nanoseconds(interface, ticks), captured, length);
    pcapng_begin(built, pcapng_get32(block, 0));
    pcapng_put_padded(built, bytes + PCAPNG_BODY, PCAPNG_PACKET_CAPTURED - PCAPNG_BODY);
    pcapng_put32(built, captured + ERF_HEADER_SIZE);
    pcapng_put32(built, length + ERF_HEADER_SIZE);
    pcapng_put_padded(built, erf, sizeof erf);
    /* Copy the packet's bytes and its options. */
    pcapng_put_padded(built, bytes + PCAPNG_PACKET_DATA,
                      block->bytes->len - PCAPNG_PACKET_DATA - PCAPNG_TRAILER_SIZE);
    pcapng_end(built);
    return built;
}

/* The reader has checked that the packet's interface is described. */
static const struct pcapng_block *copy_packet(struct copy *copy, const struct pcapng_block *block,
                                              uint32_t id, GError **error)
{
    const struct rewrite_interface *interface = copy->interfaces->pdata[copy->first + id];

    return interface->link_type == LINKTYPE_INFINIBAND ? convert_packet(copy, block, interface, error)
                                                       : block;
}

static const struct pcapng_block *copy_block(struct copy *copy, const struct pcapng_block *block,
                                             GError **error)
{
    switch (pcapng_get32(block, 0)) {
    case PCAPNG_SECTION:
        return copy_section(copy, block);
    case PCAPNG_INTERFACE:
        if (copy->end == copy->interfaces->len)
            return refuse(copy, "changed while it was being read", error);
        return copy_interface(copy, block, copy->interfaces->pdata[copy->end++]);
    case PCAPNG_STATISTICS:
        return copy_statistics(copy, block);
    case PCAPNG_PACKET:
        return copy_packet(copy, block, pcapng_get32(block, PCAPNG_BODY), error);
    case PCAPNG_OBSOLETE_PACKET:
        return copy_packet(copy, block, pcapng_get16(block, PCAPNG_BODY), error);
    case PCAPNG_SIMPLE_PACKET:
        return copy_packet(copy, block, 0, error);
    default:
        return block;
    }
}

bool rewrite(const char *path, const GPtrArray *interfaces, const struct verbs_inventory *inventory,
             struct pcapng_writer *writer, GError **error)
{
    struct source *reader = reader_open(path, error);
    g_autofree char *annotation = metadata_annotation();
    struct copy copy = {
        .path = path, .interfaces = interfaces, .inventory = inventory, .annotation = annotation};
    const struct pcapng_block *block;

    if (!reader)
        return false;
    while (source_next(reader, error) != SOURCE_END &&
           (block = copy_block(&copy, source_block(reader), error)) && pcapng_write_block(writer, block))
        continue;
    pcapng_block_clear(&copy.built);
    source_close(reader);
    return !*error;
}
