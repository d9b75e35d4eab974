/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * flight_training FILE...: gives each capture to a flight recorder, so that the build can profile it
 * (packaging/training). It is not installed.
 */
#include <stdlib.h>

#include "core/analysis/judge.h"
#include "file/reader.h"
#include "flight.h"

enum {
    /* Small enough for the samples to overflow it. */
    MEMORY = 128 << 10
};

static bool play(const char *path, GError **error)
{
    struct source *source = reader_open(path, error);

    if (!source)
        return false;

    struct flight *flight =
        flight_new(&(struct flight_settings){MEMORY, RDM1_NEVER, RDM1_DEFAULT_STALL_MS, RDM1_DEFAULT_POLICY});
    for (enum source_item item; (item = source_next(source, error)) != SOURCE_END;)
        flight_take(flight, source, item);
    flight_free(flight);
    source_close(source);
    return !*error;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;

        if (!play(argv[i], &error)) {
            g_printerr("%s: %s\n", argv[i], error->message);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
