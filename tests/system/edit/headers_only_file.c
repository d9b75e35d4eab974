/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * headers_only_file IN OUT: applies the edit of rdm1cap --headers-only to the packets of a file. The other
 * blocks and each packet's options are copied.
 */
#include <stdio.h>

#include "edit/fed_editor.h"
#include "edit/headers_only.h"
#include "file/reader.h"
#include "file/writer.h"

/* The blocks of IN wait here while the editor holds their packets. */
struct copy {
    struct pcapng_writer *writer;
    GQueue blocks;
};

static void write_other(void *context, const void *item G_GNUC_UNUSED)
{
    struct copy *copy = context;
    g_autofree struct pcapng_block *block = g_queue_pop_head(&copy->blocks);

    pcapng_write_block(copy->writer, block);
    pcapng_block_clear(block);
}

static void write_packet(void *context, const struct rdm1_captured *packet)
{
    struct copy *copy = context;
    struct pcapng_block *block = g_queue_peek_head(&copy->blocks), cut = {.swapped = block->swapped};

    if (pcapng_get32(block, 0) == PCAPNG_PACKET) {
        const size_t options =
            PCAPNG_PACKET_DATA + pcapng_padded(pcapng_get32(block, PCAPNG_PACKET_CAPTURED));
        const uint64_t ticks = (uint64_t)pcapng_get32(block, PCAPNG_PACKET_TIME) << 32 |
                               pcapng_get32(block, PCAPNG_PACKET_TIME + 4);

        /* For classic pcap, the reader takes a packet's time from its ERF header, in nanoseconds. */
        pcapng_begin_packet(&cut, pcapng_get32(block, PCAPNG_BODY),
                            packet->link_type == LINKTYPE_ERF && ticks > (uint64_t)packet->ns / 2
                                ? (uint64_t)packet->ns
                                : ticks,
                            packet->bytes);
        pcapng_put_padded(&cut, block->bytes->data + options,
                          block->bytes->len - options - PCAPNG_TRAILER_SIZE);
        pcapng_end(&cut);
        pcapng_block_clear(block);
        *block = cut;
    }
    write_other(copy, NULL);
}

static void copy_all(struct source *source, struct copy *copy, GError **error)
{
    struct editor *editor = headers_only_new(&(struct editor_sink){write_packet, write_other, copy});
    struct fed_editor fed = fed_editor_start(editor);

    for (enum source_item item; (item = source_next(source, error)) != SOURCE_END;) {
        const struct pcapng_block *block = source_block(source);
        const struct pcapng_block own = {
            g_byte_array_append(g_byte_array_new(), block->bytes->data, block->bytes->len), block->swapped};

        g_queue_push_tail(&copy->blocks, g_memdup2(&own, sizeof own));
        fed_editor_take(&fed, source, item);
        if (item != SOURCE_PACKET)
            editor_add_other(editor, "", 0);
    }
    fed_editor_finish(&fed);
    editor_free(editor);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    struct source *source = argc == 3 ? reader_open(argv[1], &error) : NULL;
    struct copy copy = {source ? pcapng_writer_open(argv[2], true, &error) : NULL, G_QUEUE_INIT};

    if (copy.writer) {
        copy_all(source, &copy, &error);
        pcapng_writer_close(copy.writer, error ? NULL : &error);
    }
    if (source)
        source_close(source);
    if (error || !source)
        fprintf(stderr, "%s\n", error ? error->message : "usage: headers_only_file IN OUT");
    return error || !source;
}
