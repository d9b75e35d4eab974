/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "input_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include "core/excerpt.h"
#include "file/writer.h"
#include "packet_step.h"

static void write_whole(struct pcapng_writer *writer, struct pcapng_block *block)
{
    pcapng_end(block);
    pcapng_write_block(writer, block);
}

/* Writes the steps as a pcapng file that has one interface for each link type. */
static void write_packets(int fd, const uint8_t *data, size_t size)
{
    struct pcapng_writer *writer = pcapng_writer_adopt(dup(fd), "IN");
    struct pcapng_block block = {0};
    int64_t ns = 1700000000 * RDM1_SECOND;

    pcapng_begin_section(&block);
    write_whole(writer, &block);
    for (uint8_t kind = 0; kind < 4; kind++) {
        pcapng_begin_interface(&block, (uint16_t)packet_of(&(struct fuzz_step){.kind = kind}, &ns).link_type,
                               0);
        pcapng_put_option(&block, PCAPNG_IF_TSRESOL, &(uint8_t){9}, 1);
        write_whole(writer, &block);
    }
    for (struct fuzz_step step = {0}; fuzz_next_step(&data, &size, &step);) {
        g_autofree char *comment = g_strndup((const char *)step.bytes, step.size);
        const bool is_comment = g_str_has_prefix(comment, RDM1_EXCERPT_PREFIX);

        if (is_comment && !fuzz_next_step(&data, &size, &step))
            break;

        struct rdm1_captured packet = packet_of(&step, &ns);
        packet.excerpt = is_comment ? comment : NULL;
        pcapng_write_captured(writer, step.kind & 3, &packet);
    }
    pcapng_block_clear(&block);
    REQUIRE(pcapng_writer_close(writer, NULL));
}

int input_file_of(const uint8_t *data, size_t size)
{
    const int fd = memfd_create("IN", MFD_CLOEXEC);

    if (size > 0 && *data % 2)
        REQUIRE(write(fd, data + 1, size - 1) == (ssize_t)size - 1);
    else if (size > 0)
        write_packets(fd, data + 1, size - 1);
    return fd;
}
