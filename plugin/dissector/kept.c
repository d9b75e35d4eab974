/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "kept.h"

#include "preferences.h"

static GHashTable *owners; /* a set of GBytes */
static GPtrArray *shown;
static uint64_t kept_size;

void kept_init(void)
{
    owners = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_bytes_unref, NULL);
    shown = g_ptr_array_new();
    kept_size = 0;
}

void kept_cleanup(void)
{
    g_clear_pointer(&owners, g_hash_table_unref);
    g_clear_pointer(&shown, g_ptr_array_unref);
}

void kept_hold(struct kept_bytes *kept, GBytes *bytes, uint32_t header_size)
{
    gsize size = 0;
    const uint8_t *data = g_bytes_get_data(bytes, &size);

    *kept = (struct kept_bytes){data ? data : (const uint8_t *)"", (uint32_t)size, header_size, bytes};
    g_hash_table_add(owners, bytes);
}

void kept_note_shown(struct kept_bytes *kept)
{
    g_ptr_array_add(shown, kept);
}

static void cut(struct kept_bytes *kept, uint32_t size)
{
    kept->bytes = size > 0 ? wmem_memdup(wmem_file_scope(), kept->bytes, size) : "";
    kept->size = size;
    g_hash_table_remove(owners, g_steal_pointer(&kept->owner));
}

/* Copies the message, since the array that it was built in can take twice its size in address space. */
static void keep_whole(struct kept_bytes *kept)
{
    GBytes *roomy = kept->owner;

    kept_hold(kept, g_bytes_new(kept->bytes, kept->size), kept->header_size);
    g_hash_table_remove(owners, roomy);
    kept_size += kept->size;
}

void kept_release_shown(bool single_pass)
{
    while (shown->len > 0) {
        struct kept_bytes *kept = g_ptr_array_remove_index_fast(shown, shown->len - 1);
        uint64_t budget = (uint64_t)preference_value(RDM1_PREFERENCE_MAX_KEPT) << 20;

        if (single_pass)
            cut(kept, 0);
        else if (kept_size + kept->size > budget && kept->size > kept->header_size)
            cut(kept, kept->header_size);
        else
            keep_whole(kept);
    }
}
