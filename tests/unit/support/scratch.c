/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "scratch.h"

#include <malloc.h>

struct kept {
    void *thing;
    GDestroyNotify release;
};

static GArray *all_kept;

void *scratch_keep(void *thing, GDestroyNotify release)
{
    all_kept = all_kept ? all_kept : g_array_new(FALSE, FALSE, sizeof(struct kept));
    g_array_append_vals(all_kept, &(struct kept){thing, release}, 1);
    return thing;
}

const char *scratch_printf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return scratch_keep(text, g_free);
}

guint scratch_mark(void)
{
    return all_kept ? all_kept->len : 0;
}

void scratch_release(guint mark)
{
    while (scratch_mark() > mark) {
        struct kept kept = g_array_index(all_kept, struct kept, all_kept->len - 1);
        g_array_set_size(all_kept, all_kept->len - 1);
        kept.release(kept.thing);
    }
}

/* AddressSanitizer replaces the allocator, and keeps its own count. */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-identifier) */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

size_t heap_in_use(void)
{
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();

    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
