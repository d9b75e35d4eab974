/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the reading and rewriting that rdm1cap annotate does. The input is a pcap or pcapng file, gzipped or
 * not.
 */
#include "fuzz.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "edit/annotate/rewrite.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct rdm1_port port = {.present = 1 << RDM1_PORT_DEVICE, .device = "rxe0"};
    int input = memfd_create("capture", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", input);
    g_autoptr(GError) error = NULL;

    REQUIRE(write(input, data, size) == (ssize_t)size);

    g_autoptr(GPtrArray) interfaces = rewrite_survey(path, &error);
    REQUIRE((interfaces == NULL) == (error != NULL));
    if (interfaces) {
        struct pcapng_writer *writer =
            pcapng_writer_adopt(open("/dev/null", O_WRONLY | O_CLOEXEC), "nowhere");
        struct verbs_inventory *inventory = verbs_inventory_new("host");

        for (guint i = 0; i < interfaces->len; i++)
            ((struct rewrite_interface *)interfaces->pdata[i])->port = &port;
        REQUIRE(rewrite(path, interfaces, inventory, writer, &error) == (error == NULL));
        pcapng_writer_close(writer, NULL);
        verbs_inventory_free(inventory);
    }
    close(input);
    return 0;
}
