/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One RPC-over-RDMA message (RFC 8166 section 4), as a view of the caller's bytes. */
#ifndef RDM1_CODEC_MESSAGE_H
#define RDM1_CODEC_MESSAGE_H

#include <stddef.h>

#include "rpc.h"

enum {
    RPCRDMA_VERSION = 1
};
enum rdm1_proc {
    RDMA_MSG,
    RDMA_NOMSG,
    RDMA_MSGP,
    RDMA_DONE,
    RDMA_ERROR
};
enum rdm1_error_code {
    ERR_VERS = 1,
    ERR_CHUNK = 2
};

enum {
    RDM1_AT_XID = 0,
    RDM1_AT_VERSION = 4,
    RDM1_AT_CREDIT = 8,
    RDM1_AT_PROC = 12,
    RDM1_FIXED_SIZE = 16,
    RDM1_SEGMENT_SIZE = 16,
};

enum rdm1_encoding {
    RDM1_UNSETTLED,
    RDM1_COMPACT, /* the Go codec's encoding: no presence words, and a length before the payload */
    RDM1_XDR,     /* the encoding of RFC 8166 */
};

enum rdm1_status {
    RDM1_WHOLE,      /* the header was read to its end */
    RDM1_OPAQUE,     /* another version or an unknown proc: nothing after the fixed words has a meaning */
    RDM1_CUT,        /* the capture ends inside the header */
    RDM1_BAD_HEADER, /* see struct rdm1_fault */
};

struct rdm1_fault {
    enum {
        RDM1_PAST_END,
        RDM1_NOT_BOOLEAN
    } kind;
    const char *what; /* the name of the faulty part, such as "the read list" */
    uint32_t at;      /* offset in the message */
    uint64_t value;   /* the bytes needed at that offset, or the bad presence word */
};

struct rdm1_segment {
    uint32_t handle;
    uint32_t length;
    uint64_t offset;
};

/* The part of a chunk list that could be decoded. `start` is 0 if the list was never reached. */
struct rdm1_list {
    uint32_t start, end;
    uint32_t chunks; /* in the Read list, the runs of entries with one position */
    uint32_t segments;
    uint64_t bytes;
    bool whole;
    bool unordered; /* a read entry has a lower position than the one before it */
};

struct rdm1_message {
    const uint8_t *bytes;
    uint32_t length;   /* the length on the wire */
    uint32_t captured; /* at most length */
    enum rdm1_encoding encoding;
    enum rdm1_status status;
    struct rdm1_fault fault;
    uint32_t decoded; /* the bytes of the header that were decoded; members for later fields are 0 */

    uint32_t xid, version, credit, proc;
    uint32_t align, threshold;                  /* RDMA_MSGP */
    uint32_t error_code, error_low, error_high; /* RDMA_ERROR */
    struct rdm1_list reads, writes, reply;
    uint32_t payload_length; /* the payload starts at `decoded` */
    uint32_t trailing;       /* bytes after the end of the message */

    /* The items that a compact sender wrote although its encoding cannot express them. */
    uint32_t zero_positions, empty_write_chunks;
};

struct rdm1_read_entry {
    uint32_t position;
    struct rdm1_segment segment;
};

enum rdm1_chunk_kind {
    RDM1_READ_CHUNK,
    RDM1_WRITE_CHUNK,
    RDM1_REPLY_CHUNK
};

enum {
    /*
     * The longest unordered Read list that is sorted, which takes one pass for each chunk. Linux sends up to
     * 16 entries.
     */
    RDM1_MAX_UNORDERED_ENTRIES = 256
};

struct rdm1_chunk {
    const struct rdm1_message *message;
    enum rdm1_chunk_kind kind;
    uint32_t number;     /* the chunk's number in its list, from 1 */
    uint32_t position;   /* for a Read chunk only */
    uint32_t start, end; /* offsets in the message; other chunks' read entries may lie between */
    uint32_t count;      /* the segments that are present, which is fewer than declared in a truncated list */
    uint64_t bytes;
};

/* The Read list's entry number `index`, which must be less than reads.segments. */
struct rdm1_read_entry rdm1_read_entry(const struct rdm1_message *message, uint32_t index);
/* The size of one Read list entry on the wire. */
uint32_t rdm1_read_entry_size(const struct rdm1_message *message);

/*
 * Steps through message->reads, ->writes or ->reply; start with a zeroed chunk. A Read chunk is all the
 * entries with one position. Read chunks come in order of position, unless the list is unordered and longer
 * than RDM1_MAX_UNORDERED_ENTRIES.
 */
bool rdm1_next_chunk(const struct rdm1_message *message, const struct rdm1_list *list,
                     struct rdm1_chunk *chunk);
/* As rdm1_next_chunk, but in wire order. A Read chunk whose entries are not adjacent comes in parts. */
bool rdm1_next_chunk_as_sent(const struct rdm1_message *message, const struct rdm1_list *list,
                             struct rdm1_chunk *chunk);
/* The chunk's segment number `index`, and that segment's offset in the message. */
struct rdm1_segment rdm1_chunk_segment(const struct rdm1_chunk *chunk, uint32_t index);
uint32_t rdm1_chunk_segment_at(const struct rdm1_chunk *chunk, uint32_t index);

/* Gives the length of the position-zero Read chunk. Returns false if there is none. */
bool rdm1_position_zero(const struct rdm1_message *message, uint64_t *bytes);

static inline bool rdm1_has_chunks(const struct rdm1_message *message)
{
    return (message->reads.chunks | message->writes.chunks | message->reply.chunks) != 0;
}

/* The inline RPC message of a decoded message. */
static inline struct rdm1_span rdm1_payload(const struct rdm1_message *message)
{
    uint32_t rest = message->captured - message->decoded, length = message->payload_length;

    return (struct rdm1_span){message->bytes + message->decoded, rest < length ? rest : length, length};
}

/* Whether the proc is one that carries an inline RPC message. */
bool rdm1_has_payload(const struct rdm1_message *message);
/* Reads word `index` of the inline payload. Returns false if the word does not exist or was not captured. */
bool rdm1_payload_word(const struct rdm1_message *message, uint32_t index, uint32_t *word);
enum rdm1_rpc_type rdm1_rpc_type(const struct rdm1_message *message);

const char *rdm1_encoding_name(enum rdm1_encoding encoding);
/* A proc's name, such as "RDMA_MSG"; NULL for an unknown proc. */
const char *rdm1_proc_name(uint32_t proc);

#endif
