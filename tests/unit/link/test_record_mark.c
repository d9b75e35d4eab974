/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <string.h>

#include "link/rpc/record_mark.h"
#include "unit/support/unit.h"

/*
 * Returns the records of a stream that arrives `step` bytes at a time. ';' ends each record, and '!' marks
 * one that is too long.
 */
static const char *read_all(const char *stream, size_t total, size_t step, uint32_t max_record)
{
    static char out[64];
    struct record_reader reader = {.max_record = max_record};
    enum record_status status = RECORD_PARTIAL;
    size_t length = 0;

    for (size_t at = 0; at < total && status != RECORD_TOO_LONG; at += step) {
        const uint8_t *bytes = (const uint8_t *)stream + at;
        size_t size = total - at < step ? total - at : step;
        while (size > 0 && status != RECORD_TOO_LONG) {
            struct record_piece piece;
            status = record_read(&reader, &bytes, &size, &piece);
            memcpy(out + length, piece.bytes, piece.size);
            length += piece.size;
            if (status != RECORD_PARTIAL)
                out[length++] = status == RECORD_COMPLETE ? ';' : '!';
        }
    }
    assert_int_equal(reader.inside, status != RECORD_COMPLETE);
    out[length] = 0;
    return out;
}

#define EXPECT(stream, max_record, expected)                                                                 \
    for (size_t step = 1; step < sizeof(stream); step++)                                                     \
    assert_string_equal(read_all(stream, sizeof(stream) - 1, step, max_record), expected)

CASE(fragments_are_joined_however_the_stream_is_cut)
{
    EXPECT("\200\0\0\3one\0\0\0\1t\0\0\0\0\200\0\0\2wo\0\0\0\5three\200\0\0\0", 5, "one;two;three;");
}

CASE(a_record_may_be_empty_or_unfinished)
{
    EXPECT("\200\0\0\0\200\0\0\3on", 5, ";on");
    EXPECT("\200\0\0\1a\200", 5, "a;");
}

CASE(the_limit_counts_all_fragments_and_needs_only_the_mark)
{
    EXPECT("\200\0\0\6", 5, "!");
    EXPECT("\0\0\0\3one\200\0\0\3two", 5, "one!");
    EXPECT("\0\0\0\3one\377\377\377\377", 0x7fffffff, "one!");
}

CASE(a_written_mark_is_one_last_fragment)
{
    uint8_t mark[RECORD_MARK_SIZE];

    record_mark_write(mark, 0x010203);
    assert_memory_equal(mark, "\200\1\2\3", sizeof mark);
}
