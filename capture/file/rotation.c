/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rotation.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "core/base/clock.h"

#define DIGITS "0123456789"

enum style {
    RDM1CAP,
    DUMPCAP,
    TCPDUMP,
    STYLES
};

enum {
    PADDED_DIGITS = 5,
    DUMPCAP_TIME_DIGITS = 14,
    /*
     * From this number on there is no leading zero, so the digits could also be a port or a date in an
     * unrelated name.
     */
    FIRST_UNPADDED = 10000,
    MISSING = -1,
};

/* The file names of a rotation are `prefix`, a number and `suffix`; dumpcap adds a time before the suffix. */
struct series {
    enum style style;
    const char *prefix, *suffix;
};

struct member {
    char *path;
    uint64_t number;
    int64_t modified; /* the modification time; set only where it is needed */
};

static int64_t time_of(const struct stat *status)
{
    return rdm1_time(status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
}

static int64_t modified(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? time_of(&status) : MISSING;
}

static void member_clear(void *member)
{
    g_free(((struct member *)member)->path);
}

/* Returns true if a file belongs to the series. `rest` is the part of its name after the prefix. */
static bool is_member(const struct series *series, const char *rest)
{
    const size_t digits = strspn(rest, DIGITS);

    rest += digits;
    if (series->style == DUMPCAP) {
        if (*rest != '_' || strspn(rest + 1, DIGITS) != DUMPCAP_TIME_DIGITS)
            return false;
        rest += 1 + DUMPCAP_TIME_DIGITS;
    }
    return (series->style == TCPDUMP || digits >= PADDED_DIGITS) && g_str_equal(rest, series->suffix);
}

static GArray *members_of(const struct series *series)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(struct member));
    g_autofree char *folder = g_path_get_dirname(series->prefix);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    const char *start = basename(series->prefix);

    g_array_set_clear_func(members, member_clear);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        const char *rest = g_str_has_prefix(name, start) ? name + strlen(start) : NULL;

        if (rest && is_member(series, rest)) {
            struct member member = {g_strconcat(series->prefix, rest, NULL), g_ascii_strtoull(rest, NULL, 10),
                                    MISSING};
            g_array_append_val(members, member);
        }
    }
    return members;
}

static gint newest_first(gconstpointer first, gconstpointer second)
{
    const struct member *a = first, *b = second;

    if (a->modified != b->modified)
        return a->modified > b->modified ? -1 : 1;
    return a->number > b->number ? -1 : a->number < b->number;
}

/*
 * Returns the first file of a series. For rdm1cap it has the lowest number; for the others it starts the
 * consecutive numbers that end at the newest file.
 */
static const struct member *first_of(enum style style, GArray *members)
{
    struct member *all = (struct member *)members->data;
    const struct member *first = NULL;

    for (guint i = 0; i < members->len; i++)
        all[i].modified = modified(all[i].path);
    g_array_sort(members, newest_first);
    for (guint i = 0; i < members->len; i++)
        if (!first || (style == RDM1CAP ? all[i].number < first->number : all[i].number + 1 == first->number))
            first = &all[i];
    return first;
}

char *rotation_first(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    const char *extension = dot && dot != name ? dot : name + strlen(name);
    int64_t newest = modified(path);
    char *chosen = newest == MISSING ? NULL : g_strdup(path);

    for (enum style style = RDM1CAP; style < STYLES; style++) {
        g_autofree char *prefix = style == TCPDUMP ? g_strdup(path)
                                                   : g_strdup_printf("%.*s%c", (int)(extension - path), path,
                                                                     style == RDM1CAP ? '-' : '_');
        g_autoptr(GArray) members =
            members_of(&(struct series){style, prefix, style == TCPDUMP ? "" : extension});
        const struct member *first = first_of(style, members);

        /* A rotation that started after the plain file's last write is the more recent recording. */
        if (first && first->modified > newest &&
            (!chosen || (style == TCPDUMP ? first->number == 0 : first->number < FIRST_UNPADDED))) {
            g_free(chosen);
            chosen = g_strdup(first->path);
            newest = first->modified;
        }
    }
    return chosen;
}

/*
 * Returns true if `member` may be the successor of the file with this number, which was last written at
 * `written`.
 */
static bool may_follow(enum style style, struct member *member, uint64_t number, int64_t written,
                       bool removed)
{
    const bool next = member->number == number + 1,
               wraps = style == TCPDUMP && member->number == 0 && number > 0;

    if (!next && !wraps && !removed)
        return false;
    member->modified = modified(member->path);
    if (next && style == RDM1CAP)
        return member->modified != MISSING;
    return wraps ? member->modified > written : member->modified >= written;
}

static char *next_in(const struct series *series, uint64_t number, int64_t written, bool removed)
{
    g_autoptr(GArray) members = members_of(series);
    const struct member *oldest = NULL;

    for (guint i = 0; i < members->len; i++) {
        struct member *member = &g_array_index(members, struct member, i);

        if (may_follow(series->style, member, number, written, removed) &&
            (!oldest || newest_first(member, oldest) > 0))
            oldest = member;
    }
    return oldest ? g_strdup(oldest->path) : NULL;
}

char *rotation_next(const char *path, const struct stat *status)
{
    /* Each pattern captures the prefix, the number and the suffix. */
    static const char *const patterns[STYLES] = {
        [RDM1CAP] = "^(.*-)([0-9]{5,})((?:\\.[^./]*)?)$",
        [DUMPCAP] = "^(.*_)([0-9]{5,})_[0-9]{14}((?:\\.[^./]*)?)$",
        [TCPDUMP] = "^(.*\\.p?cap)([0-9]*)()$",
    };

    for (enum style style = RDM1CAP; style < STYLES; style++) {
        g_autoptr(GRegex) regex = g_regex_new(patterns[style], G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;

        if (!g_regex_match(regex, path, 0, &match))
            continue;

        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        char *next =
            next_in(&(struct series){style, parts[1], parts[3]}, g_ascii_strtoull(parts[2], NULL, 10),
                    time_of(status), modified(path) == MISSING);
        if (next)
            return next;
    }
    return NULL;
}
