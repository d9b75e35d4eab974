/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "message.h"

#include "xdr.h"

static uint32_t presence_size(const struct rdm1_message *message)
{
    return message->encoding == RDM1_XDR ? XDR_WORD : 0;
}

static struct rdm1_segment load_segment(const uint8_t *p)
{
    return (struct rdm1_segment){xdr_load32(p), xdr_load32(p + XDR_WORD), xdr_load64(p + 2 * XDR_WORD)};
}

uint32_t rdm1_read_entry_size(const struct rdm1_message *message)
{
    return presence_size(message) + XDR_WORD + RDM1_SEGMENT_SIZE;
}

static struct rdm1_read_entry entry_at(const struct rdm1_message *message, uint32_t at)
{
    const uint8_t *p = message->bytes + at + presence_size(message);

    return (struct rdm1_read_entry){xdr_load32(p), load_segment(p + XDR_WORD)};
}

struct rdm1_read_entry rdm1_read_entry(const struct rdm1_message *message, uint32_t index)
{
    return entry_at(message, message->reads.start + index * rdm1_read_entry_size(message));
}

static uint32_t entries_end(const struct rdm1_message *m)
{
    return m->reads.start + m->reads.segments * rdm1_read_entry_size(m);
}

/*
 * Reads the Read chunk whose first entry is at `start`. It stops at an entry with another position, or with
 * `all` skips such entries.
 */
static bool read_chunk_at(const struct rdm1_message *m, uint32_t start, bool all, struct rdm1_chunk *chunk)
{
    uint32_t size = rdm1_read_entry_size(m), end = entries_end(m);

    if (start >= end)
        return false;
    *chunk = (struct rdm1_chunk){m, RDM1_READ_CHUNK, chunk->number + 1, entry_at(m, start).position,
                                 .start = start};
    for (uint32_t at = start; at < end; at += size) {
        struct rdm1_read_entry entry = entry_at(m, at);
        if (entry.position == chunk->position) {
            chunk->end = at + size;
            chunk->count++;
            chunk->bytes += entry.segment.length;
        } else if (!all) {
            break;
        }
    }
    return true;
}

static bool write_chunk_at(const struct rdm1_message *m, const struct rdm1_list *list, uint32_t start,
                           struct rdm1_chunk *chunk)
{
    /* The write list ends in a terminator; the reply chunk has none. */
    bool write = list == &m->writes;
    uint32_t end = list->end - (write && list->whole ? XDR_WORD : 0);
    uint32_t first = start + presence_size(m) + XDR_WORD;

    if (list->chunks == 0 || first > end)
        return false;

    uint32_t room = (end - first) / RDM1_SEGMENT_SIZE, declared = xdr_load32(m->bytes + first - XDR_WORD);
    *chunk = (struct rdm1_chunk){m, write ? RDM1_WRITE_CHUNK : RDM1_REPLY_CHUNK, chunk->number + 1,
                                 .start = start, .count = declared < room ? declared : room};
    chunk->end = first + chunk->count * RDM1_SEGMENT_SIZE;
    for (uint32_t at = first; at < chunk->end; at += RDM1_SEGMENT_SIZE)
        chunk->bytes += xdr_load32(m->bytes + at + XDR_WORD);
    return true;
}

bool rdm1_next_chunk_as_sent(const struct rdm1_message *message, const struct rdm1_list *list,
                             struct rdm1_chunk *chunk)
{
    uint32_t start = chunk->number > 0 ? chunk->end : list->start;

    return list == &message->reads ? read_chunk_at(message, start, false, chunk)
                                   : write_chunk_at(message, list, start, chunk);
}

bool rdm1_next_chunk(const struct rdm1_message *message, const struct rdm1_list *list,
                     struct rdm1_chunk *chunk)
{
    if (!list->unordered || list->segments > RDM1_MAX_UNORDERED_ENTRIES)
        return rdm1_next_chunk_as_sent(message, list, chunk);

    uint32_t end = entries_end(message), start = end;
    uint64_t lowest = UINT64_MAX;
    for (uint32_t at = list->start; at < end; at += rdm1_read_entry_size(message)) {
        uint32_t position = entry_at(message, at).position;
        if (position < lowest && (chunk->number == 0 || position > chunk->position)) {
            lowest = position;
            start = at;
        }
    }
    return read_chunk_at(message, start, true, chunk);
}

uint32_t rdm1_chunk_segment_at(const struct rdm1_chunk *chunk, uint32_t index)
{
    if (chunk->kind != RDM1_READ_CHUNK)
        return chunk->end - (chunk->count - index) * RDM1_SEGMENT_SIZE;

    uint32_t size = rdm1_read_entry_size(chunk->message), at = chunk->start;
    if (chunk->end - chunk->start == chunk->count * size)
        at += index * size;
    else
        while (index > 0) {
            at += size;
            index -= entry_at(chunk->message, at).position == chunk->position;
        }
    return at + size - RDM1_SEGMENT_SIZE;
}

struct rdm1_segment rdm1_chunk_segment(const struct rdm1_chunk *chunk, uint32_t index)
{
    return load_segment(chunk->message->bytes + rdm1_chunk_segment_at(chunk, index));
}

bool rdm1_position_zero(const struct rdm1_message *message, uint64_t *bytes)
{
    *bytes = 0;
    if (message->reads.segments == 0)
        return false;

    struct rdm1_chunk first = {0};
    if (!rdm1_next_chunk(message, &message->reads, &first) || first.position != 0)
        return false;
    *bytes = first.bytes;
    return true;
}

bool rdm1_has_payload(const struct rdm1_message *message)
{
    return message->status == RDM1_WHOLE && (message->proc == RDMA_MSG || message->proc == RDMA_MSGP);
}

bool rdm1_payload_word(const struct rdm1_message *message, uint32_t index, uint32_t *word)
{
    const struct rdm1_span payload = rdm1_payload(message);

    if (index >= payload.captured / XDR_WORD)
        return false;
    *word = xdr_load32(payload.bytes + (size_t)index * XDR_WORD);
    return true;
}

enum rdm1_rpc_type rdm1_rpc_type(const struct rdm1_message *message)
{
    uint32_t type = 0;

    if (!rdm1_payload_word(message, 1, &type) || type > RDM1_RPC_REPLY)
        return RDM1_RPC_UNKNOWN;
    return (enum rdm1_rpc_type)type;
}

const char *rdm1_encoding_name(enum rdm1_encoding encoding)
{
    return encoding == RDM1_COMPACT ? "compact" : encoding == RDM1_XDR ? "xdr" : "unsettled";
}

const char *rdm1_proc_name(uint32_t proc)
{
    static const char *const names[] = {"RDMA_MSG", "RDMA_NOMSG", "RDMA_MSGP", "RDMA_DONE", "RDMA_ERROR"};

    return proc <= RDMA_ERROR ? names[proc] : NULL;
}
