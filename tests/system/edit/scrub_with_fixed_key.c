/* SPDX-License-Identifier: GPL-2.0-or-later */
/* scrub_with_fixed_key IN OUT: rdm1cap scrub with a key of zeros, so that two copies can be compared. */
#include <stdio.h>

#include "edit/scrub/scrub.h"

int main(int argc, char **argv)
{
    static const uint8_t key[PSEUDONYM_KEY_SIZE];
    g_autoptr(GError) error = NULL;
    struct pcapng_writer *writer = argc == 3 ? pcapng_writer_open(argv[2], true, &error) : NULL;
    struct scrub_result result = {0};

    if (writer)
        pcapng_writer_close(writer, scrub_file(argv[1], key, writer, &result, &error) ? &error : NULL);
    g_free(result.map);
    if (error || !writer)
        fprintf(stderr, "%s\n", error ? error->message : "usage: scrub_with_fixed_key IN OUT");
    return error || !writer;
}
