/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "summary.h"

#include <string.h>

#include "attributes.h"

enum {
    VERIFIER_SIZE = 8,
    STATEID_OTHER_SIZE = 12,
    STATEID_SIZE = 16,
    SESSION_ID_SIZE = 16,
};

/* Adds 64 bits to a hash, by a multiplication with 2^64 divided by the golden ratio. */
static inline uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* Mixes an offset into `work`. That may still be a bare operation number, so it is spread out first. */
static inline uint64_t mix_offset(uint64_t work, uint64_t offset)
{
    return mix(mix(0, work), offset);
}

static inline uint64_t hash_bytes(const uint8_t *bytes, uint64_t size)
{
    uint64_t hash = mix(0, size), part = 0;

    if (size < sizeof part) {
        for (uint64_t i = 0; i < size; i++)
            part = part << 8 | bytes[i];
        return mix(hash, part) | 1;
    }
    for (uint64_t i = 0; i < size - sizeof part; i += sizeof part) {
        memcpy(&part, bytes + i, sizeof part);
        hash = mix(hash, part);
    }
    memcpy(&part, bytes + size - sizeof part, sizeof part); /* the last part may overlap the one before it */
    return mix(hash, part) | 1;
}

static inline uint64_t number_at(const uint8_t *bytes, uint64_t size)
{
    return size == XDR_WORD ? xdr_load32(bytes) : xdr_load64(bytes);
}

/*
 * Advances to the current operation's next usable leaf that has a role. A leaf is usable if all its bytes
 * were captured; file data need only lie in the message or in a chunk.
 */
static inline bool next_role(struct rdm1_nfs_body *body, struct rdm1_nfs_value *value)
{
    while (rdm1_nfs_next_leaf(&body->walk, RDM1_NFS_SKIP_PLAIN, value)) {
        enum rdm1_nfs_role role = value->field->role;
        bool reduced = value->field->shape == RDM1_XDR_ITEM && rdm1_nfs_place_item(body);

        if (value->field->type == RDM1_NFS_FILE_DATA && !reduced)
            body->has_file_data = true;
        if (role == RDM1_ROLE_DATA ? reduced || value->at + value->size <= body->length
                                   : role != RDM1_ROLE_NONE && xdr_inside(&body->walk.cursor))
            return true;
    }
    return false;
}

static inline bool is_all_headers(const struct rdm1_nfs_body *body, struct rdm1_nfs_end end,
                                  struct rdm1_span message)
{
    return end.how == RDM1_NFS_COMPLETE && end.at == message.length && !body->has_file_data;
}

/*
 * Skips the next operation if it is `code`, did not fail, and has `size` captured bytes of arguments or
 * results. `*bytes` then points to the first of those.
 */
static inline bool pass_operation(struct rdm1_nfs_walk *walk, uint32_t code, uint64_t size,
                                  const uint8_t **bytes)
{
    struct xdr_cursor *c = &walk->cursor;
    const bool results = walk->results;
    uint64_t at = c->at + (results ? 2 * XDR_WORD : XDR_WORD);

    if (walk->remaining == 0 || at + size > c->size || xdr_load32(c->bytes + c->at) != code ||
        (results && xdr_load32(c->bytes + c->at + XDR_WORD) != RDM1_NFS_OK))
        return false;
    walk->remaining--;
    c->at = at + size;
    *bytes = c->bytes + at;
    return true;
}

/* The hashes from one operation's arguments. */
struct operation {
    uint64_t file_handle, work;
    bool partial; /* a name or an offset may not have been captured */
};

static inline struct operation read_arguments(struct rdm1_nfs_call *call, struct rdm1_nfs_body *body,
                                              struct rdm1_nfs_value *value)
{
    const struct rdm1_nfs_layout *layout = body->walk.layout;
    const bool first_io = layout->io != RDM1_NFS_NO_IO && call->io == RDM1_NFS_NO_IO;
    struct operation operation = {.work = body->walk.code};

    if (first_io)
        call->io = layout->io;
    call->has_limit |= layout->has_limit;
    call->may_take_long |= layout->may_take_long;
    call->sets_up_state |= layout->sets_up_state;
    while (next_role(body, value)) {
        const uint8_t *bytes = body->walk.cursor.bytes + value->at;

        switch (value->field->role) {
        case RDM1_ROLE_FILE_HANDLE:
            if (operation.file_handle == 0)
                operation.file_handle = hash_bytes(bytes, value->size);
            else
                operation.work = mix(operation.work, hash_bytes(bytes, value->size));
            break;
        case RDM1_ROLE_NAME:
            operation.work = mix(operation.work, hash_bytes(bytes, value->size));
            break;
        case RDM1_ROLE_OFFSET:
            operation.work = mix_offset(operation.work, number_at(bytes, value->size));
            if (first_io)
                call->offset = number_at(bytes, value->size);
            break;
        case RDM1_ROLE_COUNT:
        case RDM1_ROLE_LIMIT:
            if (first_io)
                call->count = xdr_load32(bytes);
            break;
        case RDM1_ROLE_STABLE:
            if (first_io)
                call->stable = xdr_load32(bytes);
            break;
        case RDM1_ROLE_DATA:
            call->write_bytes += value->size;
            if (first_io)
                call->count = (uint32_t)value->size;
            break;
        case RDM1_ROLE_STATEID:
            if (call->stateid == 0)
                call->stateid = hash_bytes(bytes, STATEID_OTHER_SIZE);
            break;
        case RDM1_ROLE_SESSION:
            if (call->session == 0)
                call->session = hash_bytes(bytes, SESSION_ID_SIZE);
            break;
        case RDM1_ROLE_SLOTS:
            call->has_sequence = true;
            break;
        case RDM1_ROLE_CLIENT_OWNER:
            call->client_owner = hash_bytes(bytes, value->size);
            break;
        default:
            break;
        }
    }
    /* A WRITE's data is its last argument, and need not be captured. */
    operation.partial =
        body->walk.stop == RDM1_NFS_STUCK &&
        !(layout->io == RDM1_NFS_IO_WRITE && value->field && value->field->role == RDM1_ROLE_DATA);
    return operation;
}

/* The state of a COMPOUND between its operations, and its main operation so far. */
struct compound {
    uint64_t current, saved; /* hashes of the two file handles */
    int rank;                /* an operation becomes the main one if its purpose is above this */
    uint32_t name;
    uint64_t file_handle, work;
    bool partial;
    uint64_t found; /* a hash for the file that the latest LOOKUP found */
};

/*
 * Tracks the current and the saved file handle. A file whose handle is not in the call is identified by a
 * hash of its path.
 */
static inline void follow_file_handles(struct compound *c, uint32_t code, struct operation operation)
{
    switch (code) {
    case RDM1_OP_PUTFH:
        c->current = operation.file_handle;
        break;
    case RDM1_OP_PUTPUBFH:
    case RDM1_OP_PUTROOTFH:
        c->current = mix(0, code) | 1;
        break;
    case RDM1_OP_SAVEFH:
        c->saved = c->current;
        break;
    case RDM1_OP_RESTOREFH:
        c->current = c->saved;
        break;
    default:
        c->current = c->found = mix(c->current, operation.work) | 1;
        break;
    }
}

static inline void take_operation(struct compound *c, uint32_t code, enum rdm1_nfs_purpose purpose,
                                  struct operation operation)
{
    if (purpose == RDM1_NFS_NAMES_FILE)
        follow_file_handles(c, code, operation);
    /* Among operations that only name the file, the last one counts. */
    if ((int)purpose > c->rank || (purpose == RDM1_NFS_NAMES_FILE && c->rank == RDM1_NFS_NAMES_FILE)) {
        bool elsewhere = c->rank == RDM1_NFS_LOOKS_UP && c->current != c->found && c->saved != c->found;

        if (!elsewhere) {
            c->rank = purpose;
            c->name = code;
            c->file_handle = operation.file_handle ? operation.file_handle : c->current;
            c->work = operation.work ^ c->saved;
            c->partial = operation.partial;
        }
    }
    if (purpose == RDM1_NFS_LOOKS_UP)
        follow_file_handles(c, code, operation);
}

/*
 * The fast path: nearly every COMPOUND starts with SEQUENCE and PUTFH, and READ often follows, so these three
 * are read without the tables. A SEQUENCE or PUTFH that may be the last operation is left to the walk, since
 * it may be the main operation.
 */
static inline void read_opening_arguments(struct rdm1_nfs_call *call, struct rdm1_nfs_walk *walk,
                                          struct compound *c)
{
    if (walk->remaining < 3)
        return;

    const uint8_t *bytes;
    if (pass_operation(walk, RDM1_OP_SEQUENCE, SESSION_ID_SIZE + 4 * XDR_WORD, &bytes)) {
        call->session = hash_bytes(bytes, SESSION_ID_SIZE);
        call->has_sequence = true;
    }

    struct xdr_cursor length = {walk->cursor.bytes, walk->cursor.size, walk->cursor.at + XDR_WORD};
    uint32_t size = xdr_next(&length);
    if (pass_operation(walk, RDM1_OP_PUTFH, XDR_WORD + xdr_round_up(size), &bytes))
        c->current = c->file_handle = hash_bytes(bytes + XDR_WORD, size);

    if (pass_operation(walk, RDM1_OP_READ, STATEID_SIZE + 3 * XDR_WORD, &bytes)) {
        call->io = RDM1_NFS_IO_READ;
        call->has_limit = true;
        call->stateid = hash_bytes(bytes + XDR_WORD, STATEID_OTHER_SIZE);
        call->offset = xdr_load64(bytes + STATEID_SIZE);
        call->count = xdr_load32(bytes + STATEID_SIZE + 2 * XDR_WORD);
        take_operation(c, RDM1_OP_READ, RDM1_NFS_ACTS,
                       (struct operation){.work = mix_offset(RDM1_OP_READ, call->offset)});
    }
}

__attribute__((flatten)) void rdm1_nfs_parse_call(struct rdm1_nfs_call *call, struct rdm1_span message,
                                                  const struct rdm1_message *header)
{
    struct compound c = {.rank = RDM1_NFS_NAMES_SESSION - 1};
    struct rdm1_nfs_value value = {0};
    struct rdm1_nfs_body body;
    struct rdm1_nfs_walk *walk = &body.walk;

    *call = (struct rdm1_nfs_call){0};
    call->rpc = rdm1_rpc_read_call(message);
    call->procedure = (struct rdm1_procedure){call->rpc.program, call->rpc.version, call->rpc.procedure, 0};
    if (!rdm1_nfs_open_call(&body, message, header, &call->rpc, &call->end))
        return;
    if (walk->table.layouts == rdm1_nfs4_layouts)
        read_opening_arguments(call, walk, &c);
    while (rdm1_nfs_enter_operation(walk))
        take_operation(&c, walk->code, walk->layout->purpose, read_arguments(call, &body, &value));
    call->end = rdm1_nfs_body_end(&body, &value);

    /*
     * Any program may have a transient number; only a known operation shows that this one is NFSv4's callback
     * program.
     */
    if (call->rpc.program != RDM1_NFS_PROGRAM && call->end.how != RDM1_NFS_CUT && call->session == 0 &&
        !rdm1_nfs_table_entry(walk->table, c.name)->arguments)
        call->end = (struct rdm1_nfs_end){.how = RDM1_NFS_NOT_NFS};
    call->all_headers = is_all_headers(&body, call->end, message);
    if (call->io == RDM1_NFS_IO_WRITE && call->rpc.version == 2)
        call->stable = RDM1_NFS_FILE_SYNC;
    call->file_handle = c.file_handle;

    bool lone_sequence = c.rank == RDM1_NFS_NAMES_SESSION && walk->remaining == 0;
    if (call->end.how != RDM1_NFS_COMPLETE && c.rank <= RDM1_NFS_NAMES_FILE && !lone_sequence)
        return;
    call->procedure.operation = walk->table.compound ? c.name : 0;
    if (!c.partial)
        call->work =
            mix(mix((uint64_t)call->rpc.program << 32 | call->rpc.version, c.file_handle), c.work) | 1;
}

/* Reads the server's largest READ or WRITE, from FSINFO or from NFSv4's attributes. */
static inline void read_io_limit(struct rdm1_nfs_reply *reply, const uint8_t *bytes,
                                 const struct rdm1_nfs_value *value)
{
    if (value->field->role == RDM1_ROLE_MAX_READ)
        reply->max_read = number_at(bytes, value->size);
    else if (value->field->role == RDM1_ROLE_MAX_WRITE)
        reply->max_write = number_at(bytes, value->size);
}

static void read_fattr4(struct rdm1_nfs_reply *reply, struct xdr_cursor message, struct rdm1_nfs_value bitmap,
                        struct rdm1_nfs_value values)
{
    /* Both attributes are in the bitmap's first word. The values after the last of them are not read. */
    uint32_t wanted = 1U << RDM1_FATTR4_MAXREAD | 1U << RDM1_FATTR4_MAXWRITE;
    struct rdm1_nfs_attributes attributes;
    struct rdm1_nfs_value value;

    wanted &= bitmap.size > 0 ? xdr_load32(message.bytes + bitmap.at) : 0;
    rdm1_nfs_attributes_begin(&attributes, &message, &bitmap, &values);
    while (wanted != 0 && rdm1_nfs_next_attribute_leaf(&attributes, &value) &&
           xdr_inside(&attributes.cursor)) {
        read_io_limit(reply, message.bytes + value.at, &value);
        wanted &= ~(1U << attributes.number);
    }
}

/* `words` begins with sr_sequenceid, sr_slotid, sr_highest_slotid and sr_target_highest_slotid. */
static inline void read_reply_slots(struct rdm1_nfs_reply *reply, const uint8_t *words)
{
    reply->has_sequence = true;
    reply->highest_slot = xdr_load32(words + 2 * XDR_WORD);
    reply->target_highest_slot = xdr_load32(words + 3 * XDR_WORD);
}

/* The counterpart of read_opening_arguments. */
static inline void read_opening_results(struct rdm1_nfs_reply *reply, struct rdm1_nfs_body *body)
{
    struct rdm1_nfs_walk *walk = &body->walk;
    const uint8_t *bytes;
    if (pass_operation(walk, RDM1_OP_SEQUENCE, SESSION_ID_SIZE + 5 * XDR_WORD, &bytes))
        read_reply_slots(reply, bytes + SESSION_ID_SIZE);
    pass_operation(walk, RDM1_OP_PUTFH, 0, &bytes);

    bool by_chunk = body->unplaced > 0 && body->header->writes.chunks == 1;
    if (by_chunk && pass_operation(walk, RDM1_OP_READ, 2 * XDR_WORD, &bytes)) {
        rdm1_nfs_place_item(body);
        reply->read_bytes = xdr_load32(bytes + XDR_WORD);
    }
}

static inline void read_results(struct rdm1_nfs_reply *reply, struct rdm1_nfs_body *body,
                                struct rdm1_nfs_value *value)
{
    struct rdm1_nfs_value bitmap = {0};

    while (next_role(body, value)) {
        const uint8_t *bytes = body->walk.cursor.bytes + value->at;

        switch (value->field->role) {
        case RDM1_ROLE_SLOTS:
            read_reply_slots(reply, bytes);
            break;
        case RDM1_ROLE_DATA:
            reply->read_bytes += value->size;
            break;
        case RDM1_ROLE_COUNT:
            reply->written_bytes += xdr_load32(bytes);
            break;
        case RDM1_ROLE_STABLE:
            reply->committed = xdr_load32(bytes);
            break;
        case RDM1_ROLE_WRITE_VERIFIER:
            reply->write_verifier = hash_bytes(bytes, VERIFIER_SIZE);
            break;
        case RDM1_ROLE_STATEID_STATUS:
            if (reply->stateid_status == RDM1_NFS_OK)
                reply->stateid_status = xdr_load32(bytes);
            break;
        case RDM1_ROLE_ATTRIBUTE_MASK:
            bitmap = *value;
            break;
        case RDM1_ROLE_ATTRIBUTE_VALUES:
            read_fattr4(reply, body->walk.cursor, bitmap, *value);
            break;
        default:
            read_io_limit(reply, bytes, value);
            break;
        }
    }
}

__attribute__((flatten)) void rdm1_nfs_parse_reply(struct rdm1_nfs_reply *reply, struct rdm1_span message,
                                                   const struct rdm1_message *header,
                                                   const struct rdm1_procedure *procedure,
                                                   enum rdm1_rpc_protection protection)
{
    struct rdm1_nfs_value value = {0};
    struct rdm1_nfs_body body;
    struct rdm1_nfs_walk *walk = &body.walk;

    *reply = (struct rdm1_nfs_reply){0};
    reply->rpc = rdm1_rpc_read_reply(message);
    if (!rdm1_nfs_open_reply(&body, message, header, &reply->rpc, procedure, protection, &reply->end))
        return;
    reply->status = walk->status;
    if (walk->table.layouts == rdm1_nfs4_layouts)
        read_opening_results(reply, &body);
    while (rdm1_nfs_enter_operation(walk)) {
        if (walk->status != RDM1_NFS_OK) {
            reply->status = reply->status != RDM1_NFS_OK ? reply->status : walk->status;
            reply->failed_operation = walk->table.compound ? walk->code : 0;
        }
        read_results(reply, &body, &value);
    }
    reply->end = rdm1_nfs_body_end(&body, &value);
    reply->all_headers = is_all_headers(&body, reply->end, message);
}
