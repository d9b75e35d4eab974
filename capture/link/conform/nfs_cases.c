/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cases that move the data of real NFSv4.0 operations through chunks, and compare every byte. */
#include "export.h"
#include "server_cases.h"

#define LINK_TARGET "a/target/that/does/not/exist/and/whose/length/is/odd."

enum {
    SMALL = 13,
    MEDIUM = 3001,
    LARGE = 1 << 20,
    /* PATH_MAX: a Write chunk for READLINK must be able to hold any link target. */
    MAX_TARGET = 4096,
    /* long_reply lists a directory whose entries take over 10 KiB. */
    ENTRIES = 48,
    ENTRY_NAME_LENGTH = 200,
    MAX_LISTING = 32768,
    /* An upper bound on the RPC header and the results around an operation's data. */
    REPLY_OVERHEAD = 1024,
    /* The largest misplacement of the data, in bytes, that check_bytes recognises as a shift. */
    MAX_SHIFT = 8,
};

static const struct {
    uint32_t size, segments;
} shapes[] = {{SMALL, 1}, {MEDIUM, 3}, {LARGE, CHUNK_MAX_SEGMENTS}};

/* The suite's directory, the file that the case works on, and the server's limits. */
struct files {
    struct export_file directory, file;
    struct export_limits limits;
};

static bool begin(struct trial *t, struct files *s)
{
    /* These rules compare only lengths. The cases compare the bytes too, and so give a more exact message. */
    t->analyser.policy.allowed[RULE_ITEM_LENGTH_MISMATCH] = true;
    t->analyser.policy.allowed[RULE_PADDING_WRITTEN] = true;
    t->analyser.policy.allowed[RULE_WRITE_CHUNK_IGNORED] = true;
    return export_enter(t, &s->directory, &s->limits);
}

/*
 * Returns pseudo-random bytes seeded by the name. No byte is 0 or CHUNK_FILL, so padding and unwritten memory
 * are never mistaken for data.
 */
static uint8_t *contents_of(const char *name, uint32_t size)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(name));
    uint8_t *data = g_malloc(size);

    for (uint32_t i = 0; i < size; i++)
        data[i] = (uint8_t)g_rand_int_range(random, 1, CHUNK_FILL);
    return data;
}

/* Starts a case by creating a file. Returns the file's contents, or NULL if the case cannot continue. */
static uint8_t *begin_with_file(struct trial *t, struct files *s, const char *name, uint32_t size)
{
    g_autofree uint8_t *data = contents_of(name, size);

    return begin(t, s) && export_make_file(t, &s->directory, name, data, size, &s->file)
               ? g_steal_pointer(&data)
               : NULL;
}

/*
 * Fails the case if `found` and `expected` differ within the shorter one's length. `place` describes `found`
 * in the message.
 */
static bool check_bytes(struct trial *t, const char *place, const GByteArray *found, const uint8_t *expected,
                        uint32_t expected_size)
{
    uint32_t size = MIN(found->len, expected_size), at = 0;

    while (at < size && found->data[at] == expected[at])
        at++;
    if (at == size)
        return true;
    for (uint32_t shift = 1; shift <= MAX_SHIFT && size - at >= shift + XDR_WORD; shift++)
        if (memcmp(found->data + at + shift, expected + at, size - at - shift) == 0)
            trial_conclude(t, RESULT_FAIL, "%s in which the data from byte %u on is %u byte%s late", place,
                           at, shift, rdm1_plural(shift));
    if (found->data[at] == CHUNK_FILL)
        trial_conclude(t, RESULT_FAIL,
                       "%s in which byte %u of %u is not from the data: the server has missed its segment",
                       place, at, found->len);
    trial_conclude(t, RESULT_FAIL, "%s in which byte %u of %u is 0x%02x, and not 0x%02x", place, at,
                   found->len, found->data[at], expected[at]);
    return false;
}

/*
 * Checks a Write chunk against `length`, its data item's inline length word, and against the `size` bytes of
 * `data` that the item can hold at most.
 */
static bool check_item(struct trial *t, const struct chunk *chunk, uint32_t length, const uint8_t *data,
                       uint32_t size)
{
    uint32_t returned = chunk->returned->len, extent = chunk_extent(chunk);
    uint64_t padded = xdr_round_up(length);

    if (!check_bytes(t, "a Write chunk", chunk->returned, data, size))
        return false;
    if (length > size)
        trial_conclude(t, RESULT_FAIL, "a result of %u bytes, where there are %u", length, size);
    else if (returned == 0 && length > 0)
        trial_conclude(t, RESULT_FAIL, "a result of %u bytes, and its Write chunk unused", length);
    else if (returned != length)
        trial_conclude(t, RESULT_FAIL, "a Write chunk that returns %u bytes for a result of %u%s", returned,
                       length, returned == padded ? ", which includes the XDR padding" : "");
    else if (extent > length && extent <= padded)
        trial_conclude(t, RESULT_FAIL, "a Write chunk with the XDR padding written after its %u bytes",
                       length);
    return !trial_is_over(t);
}

/*
 * Adds a READ and its Write chunk. Deployed servers crash on a chunk that is too small, so the chunk holds at
 * least `count` and at least `room` bytes, plus the XDR padding that some servers wrongly write.
 */
static void add_read(struct nfs_call *call, uint32_t offset, uint32_t count, uint32_t room, uint32_t segments)
{
    struct transaction *x = &call->transaction;

    compound_add_read(x->call, offset, count);
    x->writes[x->write_count++] =
        (struct chunk){.size = (uint32_t)xdr_round_up(MAX(room, count)), .count = segments};
}

/*
 * Checks the result of a READ against `data`. Returns the number of bytes read, which may be below `count`; 0
 * if the case is over.
 */
static uint32_t take_read(struct trial *t, struct nfs_call *call, const struct chunk *chunk,
                          const uint8_t *data, uint32_t count)
{
    xdr_next(&call->reply.cursor); /* eof */

    uint32_t length = xdr_next(&call->reply.cursor);
    if (nfs_call_check_whole(t, call) && check_item(t, chunk, length, data, count) && length == 0 &&
        count > 0)
        trial_conclude(t, RESULT_FAIL, "no data, although the file has those bytes");
    return trial_is_over(t) ? 0 : length;
}

static const char *limit_note(uint32_t limit)
{
    return limit < LARGE ? nfs_step(", of which the server takes %u bytes in one call", limit) : "";
}

static void read_through_chunks(struct trial *t, const struct files *s, const uint8_t *data, uint32_t size,
                                uint32_t segments)
{
    for (uint32_t at = 0; at < size && !trial_is_over(t);) {
        uint32_t count = MIN(size - at, s->limits.max_read);
        g_auto(nfs_call) call = {.transaction.call = compound_at(&s->file.handle),
                                 .purpose = NFS_TESTS,
                                 .what = nfs_step("a READ of %u bytes into a Write chunk of %u segment%s",
                                                  count, segments, rdm1_plural(segments))};

        add_read(&call, at, count, count, segments);
        if (!nfs_call_run(t, &call, RDM1_OP_READ))
            return;
        at += take_read(t, &call, &call.transaction.writes[0], data + at, count);
        nfs_call_check_end(t, &call);
    }
}

static void read_data(struct trial *t)
{
    struct files s;
    g_autofree uint8_t *data = begin_with_file(t, &s, "read_data", LARGE);

    if (!data)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        read_through_chunks(t, &s, data, shapes[i].size, shapes[i].segments);
    trial_conclude(t, RESULT_PASS, "the file's bytes each time, up to 1 MiB%s",
                   limit_note(s.limits.max_read));
}

static void read_at_end(struct trial *t)
{
    struct files s;
    g_autofree uint8_t *data = begin_with_file(t, &s, "read_at_end", SMALL);

    if (!data)
        return;

    g_auto(nfs_call) call = {.transaction.call = compound_at(&s.file.handle), .purpose = NFS_TESTS};
    add_read(&call, SMALL, MEDIUM, MEDIUM, 2);
    if (nfs_call_run(t, &call, RDM1_OP_READ)) {
        take_read(t, &call, &call.transaction.writes[0], data, 0);
        nfs_call_check_end(t, &call);
    }
}

static void two_reads(struct trial *t)
{
    struct files s;
    g_autofree uint8_t *data = begin_with_file(t, &s, "two_reads", MEDIUM + SMALL);

    if (!data)
        return;

    g_auto(nfs_call) call = {.transaction.call = compound_at(&s.file.handle), .purpose = NFS_TESTS};
    const struct chunk *chunks = call.transaction.writes;
    /* RFC 8166 section 4.3.2.1: each chunk must be able to hold the largest result. */
    add_read(&call, 0, MEDIUM, MEDIUM, 3);
    add_read(&call, MEDIUM, SMALL, MEDIUM, 1);
    if (!nfs_call_run(t, &call, RDM1_OP_READ) || !take_read(t, &call, &chunks[0], data, MEDIUM))
        return;
    if (!compound_reply_enter(&call.reply, RDM1_OP_READ))
        trial_conclude(t, RESULT_FAIL,
                       "a reply in which the second READ's result does not follow the first's length word");
    else if (take_read(t, &call, &chunks[1], data + MEDIUM, SMALL))
        nfs_call_check_end(t, &call);
}

struct write_plan {
    uint32_t size, segments;
    bool padded;    /* the Read chunk includes the XDR padding */
    bool long_call; /* the rest of the call goes in a position-zero Read chunk */
};

/* Returns the number of bytes that the server wrote, which may be below `count`; 0 if the case is over. */
static uint32_t write_once(struct trial *t, const struct files *s, const struct write_plan *plan,
                           const char *what, const uint8_t *data, uint32_t at, uint32_t count)
{
    g_auto(nfs_call)
        call = {.transaction.call = compound_at(&s->file.handle), .purpose = NFS_TESTS, .what = what};
    struct transaction *x = &call.transaction;
    g_autofree uint8_t *padded = memcpy(g_malloc0(xdr_round_up(count)), data + at, count);
    uint32_t written = 0;

    compound_add_write(x->call, at, NULL, count);
    x->position = x->call->len;
    x->item =
        (struct chunk){plan->padded ? (uint32_t)xdr_round_up(count) : count, plan->segments, .data = padded};
    x->long_call.count = plan->long_call;
    /* The server finds this GETFH only if it accounts correctly for the XDR padding of the data. */
    compound_add(x->call, RDM1_OP_GETFH);
    return nfs_call_run(t, &call, RDM1_OP_WRITE) && nfs_call_take_write_count(t, &call, count, &written)
               ? written
               : 0;
}

static void write_and_read_back(struct trial *t, struct files *s, const struct write_plan *plan,
                                const char *what)
{
    g_autofree char *name = g_strdup_printf("write-%u-%d-%d", plan->size, plan->padded, plan->long_call);
    g_autofree uint8_t *data = contents_of(name, plan->size);
    g_autoptr(GByteArray) found = g_byte_array_new();

    if (trial_is_over(t) || !export_make_file(t, &s->directory, name, NULL, 0, &s->file))
        return;
    for (uint32_t at = 0; at < plan->size && !trial_is_over(t);)
        at += write_once(t, s, plan, what, data, at, MIN(plan->size - at, s->limits.max_write));
    if (trial_is_over(t) || !export_read_file(t, &s->file, plan->size + XDR_WORD, found))
        return;
    t->sent = what;
    if (check_bytes(t, "a file", found, data, plan->size) && found->len != plan->size)
        trial_conclude(t, RESULT_FAIL, "a file of %u bytes, and not of %u", found->len, plan->size);
}

static void write_data(struct trial *t)
{
    struct files s;

    if (!begin(t, &s))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        uint32_t size = shapes[i].size, segments = shapes[i].segments;

        for (int padded = 0; padded <= (size % XDR_WORD != 0); padded++)
            write_and_read_back(t, &s, &(struct write_plan){size, segments, .padded = padded},
                                nfs_step("a WRITE of %u bytes from a Read chunk of %u segment%s, %s padding",
                                         size, segments, rdm1_plural(segments), padded ? "with" : "without"));
    }
    trial_conclude(t, RESULT_PASS, "the same bytes each time, up to 1 MiB%s", limit_note(s.limits.max_write));
}

struct listing {
    GHashTable *missing; /* the names that have not been listed yet */
    uint64_t cookie;
    uint8_t verifier[NFS4_VERIFIER_SIZE];
    bool eof, was_long;
};

static void take_entries(struct trial *t, struct nfs_call *call, struct listing *listing)
{
    const uint8_t *verifier = compound_reply_bytes(&call->reply, NFS4_VERIFIER_SIZE);
    guint before = g_hash_table_size(listing->missing);
    struct rdm1_span name;

    if (verifier)
        memcpy(listing->verifier, verifier, sizeof listing->verifier);
    while (!trial_is_over(t) && compound_reply_entry(&call->reply, &listing->cookie, &name)) {
        g_autofree char *text = g_strndup((const char *)name.bytes, name.length);

        if (strlen(text) != name.length || !g_hash_table_remove(listing->missing, text))
            trial_conclude(t, RESULT_FAIL, "a listing whose entry %u has a wrong or repeated name",
                           ENTRIES - g_hash_table_size(listing->missing) + 1);
    }
    listing->eof = xdr_next(&call->reply.cursor) || g_hash_table_size(listing->missing) == before;
    listing->was_long |= call->transaction.reply_chunk.returned->len > 0;
    nfs_call_check_end(t, call);
}

static void long_reply(struct trial *t)
{
    g_autoptr(GHashTable) missing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct listing listing = {.missing = missing};
    struct export_file entry;
    struct files s;

    if (!begin(t, &s) || !export_make_directory(t, &s.directory, "long_reply", &s.file))
        return;
    for (int i = 0; i < ENTRIES; i++) {
        char *name = g_strdup_printf("%0*d", ENTRY_NAME_LENGTH, i);

        g_hash_table_add(missing, name);
        if (!export_make_directory(t, &s.file, name, &entry))
            return;
    }
    while (!listing.eof && !trial_is_over(t)) {
        g_auto(nfs_call)
            call = {.transaction = {compound_at(&s.file.handle),
                                    .reply_chunk = {.size = MAX_LISTING + REPLY_OVERHEAD, .count = 8}},
                    .purpose = NFS_TESTS};

        compound_add_readdir(call.transaction.call, listing.cookie, listing.verifier, MAX_LISTING);
        if (nfs_call_run(t, &call, RDM1_OP_READDIR))
            take_entries(t, &call, &listing);
    }
    if (g_hash_table_size(missing) > 0)
        trial_conclude(t, RESULT_FAIL, "a listing that lacks %u of the %d entries",
                       g_hash_table_size(missing), ENTRIES);
    else if (!listing.was_long)
        trial_conclude(t, RESULT_SKIP, "the server lists the directory in parts that fit inline");
}

static void readlink_data(struct trial *t)
{
    const uint32_t size = sizeof LINK_TARGET - 1;
    struct files s;

    if (!begin(t, &s) || !export_make_link(t, &s.directory, "readlink_data", LINK_TARGET, &s.file))
        return;

    g_auto(nfs_call) call = {.transaction = {compound_at(&s.file.handle), .write_count = 1,
                                             .writes = {{.size = MAX_TARGET, .count = 1}}},
                             .purpose = NFS_TESTS};
    compound_add(call.transaction.call, RDM1_OP_READLINK);
    if (!nfs_call_run(t, &call, RDM1_OP_READLINK))
        return;

    uint32_t length = xdr_next(&call.reply.cursor);
    if (check_item(t, &call.transaction.writes[0], length, (const uint8_t *)LINK_TARGET, size) &&
        length != size)
        trial_conclude(t, RESULT_FAIL, "a target of %u bytes, and not of %u", length, size);
    nfs_call_check_end(t, &call);
}

static void write_and_reply_chunk(struct trial *t)
{
    struct files s;
    g_autofree uint8_t *data = begin_with_file(t, &s, "write_and_reply_chunk", MEDIUM);

    if (!data)
        return;

    /*
     * The Reply chunk is large enough for the data too, to detect a server that counts the data in both
     * chunks.
     */
    g_auto(nfs_call) call = {.transaction = {compound_at(&s.file.handle),
                                             .reply_chunk = {.size = MEDIUM + REPLY_OVERHEAD, .count = 2}},
                             .purpose = NFS_TESTS};
    add_read(&call, 0, MEDIUM, MEDIUM, 3);
    if (nfs_call_run(t, &call, RDM1_OP_READ) &&
        take_read(t, &call, &call.transaction.writes[0], data, MEDIUM))
        nfs_call_check_end(t, &call);
}

static void long_call_with_data(struct trial *t)
{
    struct files s;

    if (begin(t, &s))
        write_and_read_back(t, &s, &(struct write_plan){MEDIUM, 1, .long_call = true}, NULL);
    trial_conclude(t, RESULT_PASS, "the same bytes");
}

static void ineligible_item(struct trial *t)
{
    static const char name[] = "ineligible_item";
    char status[RDM1_NAME_SIZE];
    struct compound_reply reply;
    struct files s;

    if (!begin(t, &s) || !export_make_directory(t, &s.directory, name, &s.file))
        return;

    g_auto(transaction) x = {compound_at(&s.directory.handle),
                             .item = {.size = sizeof name - 1, .count = 1, .data = (const uint8_t *)name}};
    compound_add_named(x.call, RDM1_OP_LOOKUP, NULL, x.item.size);
    x.position = x.call->len;
    /* The engine cannot tell whether the server executed the LOOKUP, so this case decides. */
    t->analyser.policy.allowed[RULE_FAULT_ACCEPTED] = true;

    unsigned got = transaction_run(t, NULL, &x, GOT_REFUSAL | GOT_REPLY);
    if (!got || (got & GOT_REFUSAL))
        return;
    if (compound_reply_open(&reply, x.reply) && reply.status != RDM1_NFS_OK)
        trial_conclude(t, RESULT_FAIL, "an accepted call, which failed with %s",
                       rdm1_nfs_status_name(&compound_procedure, reply.status, status));
    else if (compound_reply_enter(&reply, RDM1_OP_LOOKUP))
        trial_conclude(t, RESULT_FAIL, "a reply that says NFS4_OK: the server executed the LOOKUP");
    trial_require(t, false);
}

#define ON_FILES .needs = ENDPOINT_MOVES_CHUNKS, .uses_export = true
#define READ_BACK "a reply that says NFS4_OK, and a file that then holds exactly those bytes"

const struct test_case nfs_cases[] = {
    {CASE(read_data, "3.4.6.2"),
     "READs of 13 bytes, 3001 bytes and 1 MiB into Write chunks of 1, 3 and 16 segments",
     .passes = "the file's bytes in the chunk, without padding, and nothing written outside a segment",
     ON_FILES},
    {CASE(read_at_end, "4.3.2.2"), "a READ at the end of a file, with a Write chunk",
     .passes = "no data, and the chunk returned with length 0 or without segments", ON_FILES},
    {"two_reads", two_reads, "RFC 8267 6.4.1", "a COMPOUND with two READs and two Write chunks",
     .passes = "each READ's bytes in its own chunk", ON_FILES},
    {CASE(write_data, "3.4.5.2"),
     "WRITEs of 13 bytes, 3001 bytes and 1 MiB from Read chunks, with and without padding",
     .passes = READ_BACK, ON_FILES},
    {CASE(long_reply, "3.5.3"), "a READDIR of over 8 KiB, with a Reply chunk", .passes = "the whole listing",
     ON_FILES},
    {CASE(readlink_data, "3.4.4.1"), "a READLINK with a Write chunk",
     .passes = "the target alone in the chunk, and its length inline", ON_FILES},
    {CASE(write_and_reply_chunk, "4.3.3"), "a READ with a Write chunk and a Reply chunk",
     .passes = "each chunk returned with the length that was written to it", ON_FILES},
    {"long_call_with_data", long_call_with_data, "RFC 8267 6.4.2",
     "a long WRITE call, with its data in a second Read chunk", .passes = READ_BACK, ON_FILES},
    {CASE(ineligible_item, "6.1"), "a LOOKUP with its name in a Read chunk", .passes = REFUSAL, ON_FILES},
    {0},
};
