/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "interfaces.h"

#include <wiretap/wtap_opttypes.h>

#define YEAR (366 * 86400 * RDM1_SECOND)

/* Descriptions are cached, since Wireshark allocates a new copy for each request. */
static GHashTable *descriptions; /* by section and interface */
static uint64_t latest_key;
static gpointer latest_description;

struct interface {
    /* A reference. Statistics come at the end of a file, which tshark closes before it draws its taps. */
    wtap_block_t block;
    const wtapng_if_descr_mandatory_t *fixed;
    guint given; /* how many of its statistics have been returned */
};

static GArray *interfaces;
static guint first_unfinished;

static void interface_clear(gpointer interface)
{
    wtap_block_unref(((struct interface *)interface)->block);
}

static void open_capture(void)
{
    descriptions = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    latest_key = UINT64_MAX;
    interfaces = g_array_new(FALSE, FALSE, sizeof(struct interface));
    g_array_set_clear_func(interfaces, interface_clear);
    first_unfinished = 0;
}

static void close_capture(void)
{
    g_clear_pointer(&descriptions, g_hash_table_unref);
    g_clear_pointer(&interfaces, g_array_unref);
}

void interfaces_register(void)
{
    register_init_routine(open_capture);
    register_cleanup_routine(close_capture);
}

static void hold_blocks(wtap *file)
{
    wtapng_iface_descriptions_t *all = file ? wtap_file_get_idb_info(file) : NULL;

    for (guint i = interfaces->len; all && i < all->interface_data->len; i++) {
        wtap_block_t block = wtap_block_ref(g_array_index(all->interface_data, wtap_block_t, i));
        const struct interface interface = {block, .fixed = wtap_block_get_mandatory_data(block)};

        g_array_append_val(interfaces, interface);
    }
    g_free(all);
}

static bool has_interface(const wtap_rec *rec)
{
    return rec->rec_type == REC_TYPE_PACKET && (rec->presence_flags & WTAP_HAS_INTERFACE_ID);
}

bool interface_is_unreachable(const packet_info *pinfo)
{
    return !COMPAT_KNOWS_SECTIONS && pinfo->rec->section_number != 0 && has_interface(pinfo->rec);
}

const char *interface_description(const packet_info *pinfo)
{
    const wtap_rec *rec = pinfo->rec;

    if (!has_interface(rec))
        return NULL;

    uint32_t id = rec->rec_header.packet_header.interface_id;
    uint64_t key = (uint64_t)rec->section_number << 32 | id;
    if (key != latest_key && !g_hash_table_lookup_extended(descriptions, &key, NULL, &latest_description)) {
        hold_blocks(compat_file(pinfo));
        latest_description = interface_is_unreachable(pinfo)
                                 ? NULL
                                 : (char *)compat_interface_description(pinfo->epan, id, rec->section_number);
        g_hash_table_insert(descriptions, g_memdup2(&key, sizeof key), latest_description);
    }
    latest_key = key;
    return latest_description;
}

static struct interface *interface_at(guint index)
{
    return &g_array_index(interfaces, struct interface, index);
}

static guint count_of(guint index)
{
    const GArray *statistics = interface_at(index)->fixed->interface_statistics;

    return statistics ? statistics->len : 0;
}

static bool has_more(guint index)
{
    return index < interfaces->len && interface_at(index)->given < count_of(index);
}

static int64_t time_of(uint64_t ticks, const wtapng_if_descr_mandatory_t *interface)
{
    uint64_t unit = MAX(interface->time_units_per_second, 1);

    return rdm1_time((int64_t)(ticks / unit), (int64_t)((double)(ticks % unit) * 1e9 / (double)unit));
}

static bool take_statistics(guint index, int64_t from_ns, int64_t before_ns,
                            struct rdm1_statistics *statistics)
{
    const wtapng_if_descr_mandatory_t *interface = interface_at(index)->fixed;
    guint *next = &interface_at(index)->given;
    uint64_t value = 0;
    char *comment = NULL;

    wtap_block_t block = g_array_index(interface->interface_statistics, wtap_block_t, *next);
    const wtapng_if_stats_mandatory_t *fixed = wtap_block_get_mandatory_data(block);
    int64_t ns = time_of((uint64_t)fixed->ts_high << 32 | fixed->ts_low, interface);
    if (ns < from_ns || ns >= before_ns)
        return false;
    ++*next;
    *statistics = (struct rdm1_statistics){ns, .interface = index};
    if (wtap_block_get_uint64_option_value(block, OPT_ISB_STARTTIME, &value) == WTAP_OPTTYPE_SUCCESS)
        statistics->start_ns = time_of(value, interface);
    for (unsigned code = RDM1_ISB_IFRECV; code < RDM1_ISB_COUNTERS_END; code++)
        if (wtap_block_get_uint64_option_value(block, code, &value) == WTAP_OPTTYPE_SUCCESS)
            rdm1_statistics_set(statistics, code, value);
    for (guint n = 0;
         wtap_block_get_nth_string_option_value(block, OPT_COMMENT, n, &comment) == WTAP_OPTTYPE_SUCCESS; n++)
        rdm1_statistics_comment(statistics, comment);
    return true;
}

bool interface_next_statistics(const packet_info *pinfo, int64_t ns, struct rdm1_statistics *statistics)
{
    const wtap_rec *rec = pinfo->rec;

    /*
     * Go by the times, since a redissection finds every block already read. dumpcap's last block has a time
     * in 1970, and is left for the end.
     */
    return has_interface(rec) && rec->section_number == 0 &&
           has_more(rec->rec_header.packet_header.interface_id) &&
           take_statistics(rec->rec_header.packet_header.interface_id, ns - YEAR, ns, statistics);
}

bool interfaces_last_statistics(struct rdm1_statistics *statistics)
{
    for (; interfaces && first_unfinished < interfaces->len; first_unfinished++)
        if (has_more(first_unfinished) && take_statistics(first_unfinished, 0, RDM1_NEVER, statistics))
            return true;
    return false;
}

guint interfaces_statistics_count(void)
{
    guint count = 0;

    for (guint i = 0; i < interfaces->len; i++)
        count += count_of(i);
    return count;
}
