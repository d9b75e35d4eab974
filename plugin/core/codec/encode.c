/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "encode.h"

#include "xdr.h"

struct writer {
    uint8_t *out;
    size_t size, at;
    bool xdr;
};

static void put(struct writer *w, uint32_t word)
{
    if (w->at + XDR_WORD <= w->size)
        xdr_store32(w->out + w->at, word);
    w->at += XDR_WORD;
}

static void put_present(struct writer *w)
{
    if (w->xdr)
        put(w, 1);
}

static void put_segment(struct writer *w, const struct rdm1_segment *segment)
{
    put(w, segment->handle);
    put(w, segment->length);
    put(w, (uint32_t)(segment->offset >> 32));
    put(w, (uint32_t)segment->offset);
}

static void put_chunk(struct writer *w, const struct rdm1_write_chunk *chunk)
{
    put_present(w);
    put(w, chunk->count);
    for (uint32_t i = 0; i < chunk->count; i++)
        put_segment(w, &chunk->segments[i]);
}

static void put_lists(struct writer *w, const struct rdm1_header *header)
{
    for (uint32_t i = 0; i < header->read_count; i++) {
        put_present(w);
        put(w, header->reads[i].position);
        put_segment(w, &header->reads[i].segment);
    }
    put(w, 0);
    for (uint32_t i = 0; i < header->write_count; i++)
        put_chunk(w, &header->writes[i]);
    put(w, 0);
    if (header->reply)
        put_chunk(w, header->reply);
    else
        put(w, 0);
}

size_t rdm1_encode(const struct rdm1_header *header, enum rdm1_encoding encoding, uint8_t *out, size_t size)
{
    struct writer w = {.size = size, .xdr = encoding != RDM1_COMPACT || header->proc == RDMA_MSGP};

    w.out = out;
    put(&w, header->xid);
    put(&w, header->version);
    put(&w, header->credit);
    put(&w, header->proc);
    if (header->proc == RDMA_MSGP) {
        put(&w, header->align);
        put(&w, header->threshold);
    }
    if (header->proc <= RDMA_MSGP)
        put_lists(&w, header);
    if (header->proc == RDMA_MSG && !w.xdr)
        put(&w, header->payload_length);
    if (header->proc == RDMA_ERROR) {
        put(&w, header->error_code);
        if (header->error_code == ERR_VERS) {
            put(&w, header->error_low);
            put(&w, header->error_high);
        }
    }
    return w.at;
}
