/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The main function of a fuzz target that is built without libFuzzer. It runs the target on every file in the
 * given folders, which hold the seeds and the inputs that once failed.
 */
#include "fuzz.h"

int main(int argc, char **argv)
{
    unsigned count = 0;

    for (int i = 1; i < argc; i++) {
        g_autoptr(GDir) folder = g_dir_open(argv[i], 0, NULL);

        for (const char *name = NULL; folder && (name = g_dir_read_name(folder)); count++) {
            g_autofree char *path = g_build_filename(argv[i], name, NULL), *data = NULL;
            gsize size = 0;

            REQUIRE(g_file_get_contents(path, &data, &size, NULL));
            LLVMFuzzerTestOneInput((const uint8_t *)data, size);
        }
    }
    printf("%u inputs\n", count);
    return count == 0;
}
