/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/files.h"

#include <fcntl.h>

#include "file/writer.h"

static const struct rdm1_captured packet = {{(const uint8_t *)"abcde", 5, 15}, .ns = 0x100000002};

static struct bytes in_host_order(struct bytes words)
{
    return G_BYTE_ORDER == G_BIG_ENDIAN ? words : little_endian(words);
}

CASE(a_packet_block_has_the_captured_bytes_and_the_length_on_the_wire)
{
    const char *path = file_with(TEXT("old contents"));
    struct pcapng_writer *writer = pcapng_writer_open(path, true, NULL);

    assert_true(pcapng_write_captured(writer, 3, &packet));
    assert_true(pcapng_writer_size(writer) == 40 && pcapng_writer_packets(writer) == 1);
    assert_true(pcapng_writer_close(writer, NULL));
    assert_bytes(contents_of(path), JOIN(in_host_order(WORDS(6, 40, 3, 1, 2, 5, 15)), padded(TEXT("abcde")),
                                         in_host_order(WORDS(40))));
}

CASE(a_file_that_exists_is_left_alone_without_force)
{
    const char *path = file_with(TEXT("old contents"));
    g_autoptr(GError) error = NULL;

    assert_null(pcapng_writer_open(path, false, &error));
    assert_true(g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_EXIST));
    assert_bytes(contents_of(path), TEXT("old contents"));
}

CASE(after_a_failed_write_nothing_more_is_taken)
{
    struct pcapng_writer *writer =
        pcapng_writer_adopt(open(file_with(NO_BYTES), O_RDONLY | O_CLOEXEC), "the file");
    g_autoptr(GError) error = NULL;

    assert_true(pcapng_write_captured(writer, 0, &packet));
    assert_false(pcapng_writer_flush(writer, &error));
    assert_contains(error->message, "the file");
    assert_false(pcapng_write_captured(writer, 0, &packet));
    assert_false(pcapng_writer_close(writer, NULL));
}
