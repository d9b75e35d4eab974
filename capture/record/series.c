/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "series.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/messages.h"
#include "file/reader.h"

enum {
    /*
     * From this number on there is no leading zero, so the digits could also be a date, a port or a process
     * id.
     */
    FIRST_UNPADDED = 10000,
};

static const char *extension(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');

    return dot && dot != name ? dot : name + strlen(name);
}

char *series_name(const char *path, uint64_t number)
{
    return g_strdup_printf("%.*s-%05" PRIu64 "%s", (int)(extension(path) - path), path, number,
                           extension(path));
}

char *series_comment(uint64_t number)
{
    return g_strdup_printf("rotation/1 number=%" PRIu64, number);
}

/* Returns the number for which series_name produces the file `name`, or 0. */
static uint64_t number_of(const char *path, const char *name)
{
    const size_t digits_at = (size_t)(extension(path) - basename(path)) + 1;
    const uint64_t number = strlen(name) > digits_at ? g_ascii_strtoull(name + digits_at, NULL, 10) : 0;
    g_autofree char *member = series_name(path, number);

    return g_str_equal(basename(member), name) ? number : 0;
}

static bool has_series_comment(const char *file, uint64_t number)
{
    g_autofree char *comment = series_comment(number);
    g_autoptr(GError) error = NULL;
    struct source *reader = reader_open(file, &error);
    bool found = false;

    if (!reader)
        return false;

    const struct pcapng_block *section =
        source_next(reader, &error) == SOURCE_END ? NULL : source_block(reader);
    for (struct pcapng_option option = {.next = PCAPNG_SECTION_OPTIONS};
         section && pcapng_next_option(section, &option);)
        found |= option.code == PCAPNG_OPT_COMMENT && option.size == strlen(comment) &&
                 memcmp(option.value, comment, option.size) == 0;
    source_close(reader);
    return found;
}

static bool is_member(const char *file, uint64_t number)
{
    struct stat status;

    return lstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
           (number < FIRST_UNPADDED || has_series_comment(file, number));
}

bool series_clear(const char *path, bool force, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        const uint64_t number = number_of(path, name);

        if (!number)
            continue;

        g_autofree char *file = series_name(path, number);
        if (!force) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST, "%s exists; --force overwrites it", file);
            return false;
        }
        if (!is_member(file, number)) {
            say("%s is not removed: nothing but its name shows that it belongs to the earlier series", file);
        } else if (unlink(file) != 0 && errno != ENOENT) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                        "cannot remove %s of the earlier series: %s", file, g_strerror(errno));
            return false;
        }
    }
    return true;
}
