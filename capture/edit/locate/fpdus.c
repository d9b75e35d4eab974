/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fpdus.h"

#include "core/codec/decode.h"
#include "core/codec/private_data.h"
#include "core/codec/xdr.h"
#include "core/transport/mpa.h"
#include "core/transport/send.h"
#include "crc.h"

enum {
    MARKER_INTERVAL = 512,
    MARKER_SIZE = 4,
    BETWEEN_MARKERS = MARKER_INTERVAL - MARKER_SIZE,
    CRC_SIZE = 4,
    /* Offsets in an FPDU. */
    AT_HANDLE = 4,
    AT_TAGGED_OFFSET = 8,
    /* Offsets in an RDMA Read Request, which names the data sink and then the data source. */
    READ_AT_SOURCE = 16,
    READ_REQUEST_SIZE = 28,
    /* RFC 6581: with this flag, the private data starts with the IRD and the ORD. */
    MPA_ENHANCED = 0x10,
};

/* One record of an iWARP stream: an FPDU, or an MPA Request or Reply. */
struct fpdu {
    struct direction *direction;
    const struct place *own;
    bool marked;
    int64_t start; /* the record's position; if `marked`, the number of non-marker bytes before it */
    struct rdm1_span bytes;
};

/* Returns the stream position of the record's byte `at`. */
static int64_t position_of(const struct fpdu *f, uint32_t at)
{
    const int64_t count = f->start + at;

    return f->marked ? f->direction->first_marker + count + (count / BETWEEN_MARKERS + 1) * MARKER_SIZE
                     : count;
}

/*
 * Returns how many of the record's bytes from `at` up to `end` are contiguous in the stream, with no marker
 * between them.
 */
static uint32_t contiguous_size(const struct fpdu *f, uint32_t at, uint32_t end)
{
    return f->marked ? MIN(end - at, BETWEEN_MARKERS - (uint32_t)((f->start + at) % BETWEEN_MARKERS))
                     : end - at;
}

/* A marker just before an FPDU belongs to that FPDU (RFC 5044 section 4.3). */
static int64_t first_position(const struct fpdu *f)
{
    return position_of(f, 0) - (f->marked && f->start % BETWEEN_MARKERS == 0 ? MARKER_SIZE : 0);
}

static int64_t end_position(const struct fpdu *f)
{
    return position_of(f, f->bytes.length - 1) + 1;
}

/* Returns the record whose byte `offset` lies at `position`. */
static struct fpdu fpdu_at(struct direction *d, const struct place *own, int64_t position, uint32_t offset)
{
    const int64_t distance = position - d->first_marker;
    const int64_t count =
        distance - distance / MARKER_INTERVAL * MARKER_SIZE - MIN(distance % MARKER_INTERVAL, MARKER_SIZE);
    const bool marked = d->marked && distance >= 0 && count >= offset;

    return (struct fpdu){d, own, marked, .start = (marked ? count : position) - offset};
}

static void put(const struct fpdu *f, uint32_t at, uint32_t end, struct range range)
{
    for (; at < end; at += range.size, range.offset += range.size) {
        range.position = position_of(f, at);
        range.size = contiguous_size(f, at, end);
        byte_map_put(&f->direction->requests.map, range, NULL);
    }
}

static void place(const struct fpdu *f, const struct edited *e, uint32_t end)
{
    for (uint32_t at = 0, size; at < end; at += size) {
        size = contiguous_size(f, at, end);
        edited_place(e, at, size, &f->direction->requests.map, position_of(f, at));
    }
}

static void edit_startup(struct edited *e)
{
    const struct rdm1_span frame = e->original, private = rdm1_span_after(frame, RDM1_MPA_STARTUP_SIZE);
    const struct field other = {.type = RDM1_NFS_OPAQUE_BODY};
    struct rdm1_private_data found;

    edited_keep(e, RDM1_MPA_STARTUP_SIZE);
    if (private.captured > 0 && (frame.bytes[RDM1_MPA_AT_FLAGS] & MPA_ENHANCED))
        edited_keep(e, RDM1_MPA_STARTUP_SIZE + XDR_WORD);
    if (rdm1_private_data_find(private.bytes, private.captured, &found)) {
        edited_field(e, (uint64_t)(found.bytes - frame.bytes), other, RANGE_ZEROS);
        edited_keep(e, (uint64_t)(found.bytes - frame.bytes) + RDM1_PRIVATE_DATA_SIZE);
    }
    edited_field(e, frame.length, other, RANGE_ZEROS);
}

/*
 * Edits the DDP header at offset `at`, and any RDMA Read Request after it. Returns false if the header was
 * not captured in full.
 */
static bool edit_header(struct edited *e, uint32_t at, struct rdm1_ddp *ddp)
{
    const struct rdm1_span rest = rdm1_span_after(e->original, at);

    if (!rdm1_ddp_read(ddp, rest)) {
        edited_keep(e, at + AT_HANDLE);
        return false;
    }
    edited_keep(e, at + (ddp->tagged ? RDM1_DDP_TAGGED_SIZE : RDM1_DDP_UNTAGGED_SIZE));
    edited_memory(e, at + AT_HANDLE, ddp->tagged ? at + AT_TAGGED_OFFSET : 0);
    if (!ddp->tagged && ddp->opcode == RDM1_RDMAP_READ_REQUEST &&
        rest.captured >= RDM1_DDP_UNTAGGED_SIZE + READ_REQUEST_SIZE) {
        at += RDM1_DDP_UNTAGGED_SIZE;
        edited_keep(e, at + READ_REQUEST_SIZE);
        edited_memory(e, at, at + XDR_WORD);
        edited_memory(e, at + READ_AT_SOURCE, at + READ_AT_SOURCE + XDR_WORD);
    }
    return true;
}

/* Writes the FPDU's DDP header and payload, which ends at offset `end`, into the byte map. */
static void put_contents(const struct fpdu *f, struct edited *e, uint32_t end)
{
    struct direction *d = f->direction;
    struct rdm1_ddp ddp, quoted;
    const bool readable = edit_header(e, 0, &ddp);

    if (readable && (ddp.tagged || rdm1_rdmap_is_send(ddp.opcode))) {
        place(f, e, e->done);
        put(f, e->done, end,
            ddp.tagged
                ? (struct range){.key = fpdus_tagged_key(ddp.handle, ddp.offset), .kind = RANGE_DATA}
                : (struct range){.offset = (uint32_t)ddp.offset, .key = ddp.number, .kind = RANGE_SEND});
        if (!ddp.tagged) {
            d->send_number = ddp.number;
            d->inside_send = !ddp.last;
        }
        return;
    }
    /* A Terminate message has a control word, and may then quote the headers of the offending segment. */
    if (readable && ddp.opcode == RDM1_RDMAP_TERMINATE) {
        edited_keep(e, RDM1_DDP_UNTAGGED_SIZE + XDR_WORD);
        edit_header(e, RDM1_DDP_UNTAGGED_SIZE + XDR_WORD, &quoted);
    }
    edited_remove(e, end, RANGE_ZEROS);
    place(f, e, end);
}

/*
 * Rebuilds the markers. A marker holds its distance from the FPDU's length field or, with some senders, from
 * the marker before that field. Any other value is not copied: it may be file data, if the sender omitted the
 * markers that were negotiated.
 */
static void put_markers(const struct fpdu *f)
{
    struct direction *d = f->direction;
    const int64_t first = first_position(f), header = position_of(f, 0);
    const int64_t phase = (first - d->first_marker) % MARKER_INTERVAL;
    g_autoptr(GByteArray) sent = g_byte_array_new();

    for (int64_t at = first + (phase ? MARKER_INTERVAL - phase : 0); at < end_position(f);
         at += MARKER_INTERVAL) {
        uint8_t marker[MARKER_SIZE];

        g_byte_array_set_size(sent, 0);
        space_gather(&d->requests, f->own, at, MARKER_SIZE, sent);
        xdr_store32(marker, (uint32_t)(sent->len == MARKER_SIZE && xdr_load32(sent->data) == at - first
                                           ? at - first
                                           : MAX(at - header, 0)));
        byte_map_put(&d->requests.map,
                     (struct range){at, MARKER_SIZE, .kind = at == first ? RANGE_BYTES : RANGE_MARKER},
                     marker);
    }
}

static enum checksum_state check_crc(const struct fpdu *f, uint32_t sent)
{
    const uint32_t size = (uint32_t)(end_position(f) - first_position(f)) - CRC_SIZE;
    g_autoptr(GByteArray) marked = NULL;

    if (f->marked) {
        marked = g_byte_array_new();
        space_gather(&f->direction->requests, f->own, first_position(f), size, marked);
    }
    return checksum_state_of(sent, (!marked || marked->len == size) &&
                                       crc_32c(0, marked ? marked->data : f->bytes.bytes, size) == sent);
}

/* The offsets of a RANGE_CRC refer to eight bytes: a word that ends with the padding, and then the CRC. */
static void put_crc(const struct fpdu *f, const struct field_rules *rules, uint32_t padding_at)
{
    const uint32_t crc_at = f->bytes.length - CRC_SIZE;
    const uint32_t sent =
        f->bytes.captured == f->bytes.length ? crc_load(f->bytes.bytes + crc_at, CRC_SIZE) : 0;
    const enum checksum_state state = sent == 0        ? CHECKSUM_ZERO
                                      : rules->replace ? check_crc(f, sent)
                                                       : CHECKSUM_UNCHECKED;

    put(f, padding_at, f->bytes.length,
        (struct range){.offset = XDR_WORD - (crc_at - padding_at),
                       .key = (uint64_t)first_position(f) << 32 | sent,
                       .kind = RANGE_CRC,
                       .checksum = (uint8_t)state});
}

static void gather(const struct fpdu *f, uint32_t end, GByteArray *bytes)
{
    for (uint32_t at = bytes->len; at < end && bytes->len == at;) {
        const uint32_t size = contiguous_size(f, at, end);

        space_gather(&f->direction->requests, f->own, position_of(f, at), size, bytes);
        at += size;
    }
}

/*
 * The engine recognises a flow by a Send's header before it looks for markers. So keep a header that decodes,
 * even if one of its words, such as an MSN of 12, looks like a marker.
 */
static void put_recognisable_header(const struct fpdu *f, struct edited *e)
{
    struct byte_map *map = &f->direction->requests.map;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    struct rdm1_ddp ddp;
    struct rdm1_message m;

    gather(f, f->bytes.length, bytes);

    const struct rdm1_span fpdu = {bytes->data, bytes->len, f->bytes.length};
    if (!rdm1_ddp_read(&ddp, fpdu) || !rdm1_ddp_opens_message(fpdu.bytes) || !rdm1_send_is_rpc(ddp.payload))
        return;
    edited_begin(e, fpdu, true);
    edit_header(e, 0, &ddp);
    place(f, e, RDM1_DDP_UNTAGGED_SIZE);

    const uint32_t from = MAX(f->bytes.captured, RDM1_DDP_UNTAGGED_SIZE);
    rdm1_decode(&m, ddp.payload.bytes, ddp.payload.captured, ddp.payload.length, RDM1_XDR);
    m.captured = MIN(m.captured, m.decoded + 3 * XDR_WORD);
    if (from >= RDM1_DDP_UNTAGGED_SIZE + m.captured)
        return;
    edited_begin(e, (struct rdm1_span){m.bytes, m.captured, m.length}, true);
    edit_message(e, &m, &(struct call_info){0}, false);
    edited_place(e, from - RDM1_DDP_UNTAGGED_SIZE, RDM1_DDP_UNTAGGED_SIZE + m.captured - from, map,
                 position_of(f, from));
}

static void put_record(const struct fpdu *f, struct edited *e, bool provisional, bool cut_at_marker)
{
    if (rdm1_mpa_starts_up(f->bytes.bytes, f->bytes.captured)) {
        edited_begin(e, f->bytes, provisional);
        edit_startup(e);
        place(f, e, f->bytes.length);
        return;
    }

    const uint32_t end = 2U + xdr_load16(f->bytes.bytes);
    edited_begin(e, rdm1_span_first(f->bytes, end), provisional);
    put_contents(f, e, end);
    put_crc(f, e->rules, end);
    if (f->marked)
        put_markers(f);
    /*
     * A marker that the engine could not remove holds its own offset, and the engine trusts no byte after it.
     * Keep the marker, so that the copy is analysed alike.
     */
    if (cut_at_marker) {
        struct byte_map *map = &f->direction->requests.map;
        uint8_t marker[MARKER_SIZE];

        xdr_store32(marker, f->bytes.captured);
        put(f, f->bytes.captured, f->bytes.length, (struct range){.kind = RANGE_ZEROS});
        put_recognisable_header(f, e);
        byte_map_put(map, (struct range){position_of(f, f->bytes.captured), MARKER_SIZE, .kind = RANGE_BYTES},
                     marker);
    }
}

int64_t fpdus_take(struct edited *e, struct direction *d, const struct rdm1_traced *record,
                   const struct place *own)
{
    const int64_t position = direction_position(d, &d->requests, record->position, true);

    d->marked = record->first_marker != 0;
    d->first_marker = position - (record->position - record->first_marker);

    struct fpdu f = fpdu_at(d, own, position, record->offset);
    f.bytes = record->bytes;
    put_record(&f, e, false, record->cut_at_marker);
    if (f.bytes.captured < f.bytes.length || record->may_hold_markers)
        d->uncut_until = end_position(&f);
    return end_position(&f);
}

void fpdus_read(struct edited *e, const struct place *own, int64_t position, int64_t limit)
{
    struct direction *d = own->direction;
    const struct range *before = byte_map_at(&d->requests.map, position - 1);
    const bool certain = position == d->deframed ? before && before->kind != RANGE_SKIPPED
                                                 : before && before->kind == RANGE_CRC;
    struct fpdu f = fpdu_at(d, own, position, 0);
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new(RDM1_DDP_UNTAGGED_SIZE);
    uint32_t size = 0;

    gather(&f, RDM1_DDP_UNTAGGED_SIZE, bytes);

    const enum rdm1_prefix prefix = rdm1_mpa_measure(bytes->data, bytes->len, &size);
    if (prefix == RDM1_PREFIX_PARTIAL && certain && !f.marked && position + bytes->len <= limit)
        byte_map_put(&d->requests.map, (struct range){position, bytes->len, .kind = RANGE_BYTES},
                     bytes->data);
    /* If no record is known to end here, require the same evidence as the engine's search for a record. */
    if (prefix != RDM1_PREFIX_OK ||
        !(certain || rdm1_mpa_starts_up(bytes->data, bytes->len) ||
          (position == own->position && size == own->payload.length) ||
          (bytes->len == RDM1_DDP_UNTAGGED_SIZE && rdm1_ddp_opens_message(bytes->data))))
        return;
    gather(&f, size, bytes);
    f.bytes = (struct rdm1_span){bytes->data, MIN(bytes->len, size), size};
    if (end_position(&f) > limit)
        return;

    /* If the MPA set-up was not captured, the stream may have markers, so look for one. */
    uint32_t at = XDR_WORD;
    const uint32_t searched = d->connection->start_seen ? 0 : MIN(f.bytes.captured, MARKER_INTERVAL);
    while (at + XDR_WORD <= searched && xdr_load32(bytes->data + at) != at)
        at += XDR_WORD;
    if (at + XDR_WORD <= searched)
        f.bytes.captured = at;
    put_record(&f, e, true, at + XDR_WORD <= searched);
}

int64_t fpdus_start(const struct range *crc)
{
    return crc->position - ((uint32_t)crc->position - (uint32_t)(crc->key >> 32));
}

static bool is_unchanged(const struct byte_map *map, int64_t position, int64_t end)
{
    for (const struct range *r = byte_map_find(map, position); r && r->position < end;
         r = byte_map_next(map, r))
        if (r->kind != RANGE_BYTES && r->kind != RANGE_MARKER && r->kind != RANGE_CRC)
            return false;
    return true;
}

static uint32_t crc_of(const struct byte_map *map, int64_t position, int64_t end)
{
    uint8_t bytes[4096];
    uint32_t crc = 0;

    for (uint32_t size; position < end; position += size) {
        size = (uint32_t)MIN(end - position, (int64_t)sizeof bytes);
        byte_map_copy(map, position, size, bytes);
        crc = crc_32c(crc, bytes, size);
    }
    return crc;
}

void fpdus_write_crc(const struct byte_map *map, const struct range *crc, uint8_t *out)
{
    uint8_t words[XDR_WORD + CRC_SIZE] = {0};
    const int64_t start = fpdus_start(crc), end = crc->position - crc->offset + XDR_WORD;

    if (crc->offset + crc->size > XDR_WORD && crc->checksum != CHECKSUM_ZERO)
        crc_store(words + XDR_WORD, CRC_SIZE,
                  crc->checksum == CHECKSUM_UNCHECKED && is_unchanged(map, start, end)
                      ? (uint32_t)crc->key
                      : checksum_replacement(crc->checksum, crc_of(map, start, end), UINT32_MAX));
    memcpy(out, words + crc->offset, crc->size);
}
