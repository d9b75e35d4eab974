/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/files.h"

#include <errno.h>

static GError *error;

static void release(void *buffer)
{
    file_buffer_clear(buffer);
}

static struct file_buffer *opened(struct bytes bytes, uint32_t most, int failure)
{
    struct file_buffer *buffer = scratch_keep(scratch_new(struct file_buffer), release);

    buffer->stream = *stream_of(bytes, most, failure);
    return buffer;
}

static struct bytes taken(struct file_buffer *buffer, uint32_t size)
{
    const uint8_t *bytes = file_buffer_peek(buffer, size, &error);

    if (!bytes)
        return NO_BYTES;
    file_buffer_skip(buffer, size);
    return bytes_of(bytes, size);
}

CASE(bytes_that_trickle_in_are_put_together)
{
    struct file_buffer *buffer = opened(TEXT("abcdefgh"), 1, 0);

    assert_bytes(taken(buffer, 5), TEXT("abcde"));
    assert_bytes(taken(buffer, 3), TEXT("fgh"));
    assert_int_equal(taken(buffer, 1).size, 0);
    assert_null(error);
}

CASE(an_end_inside_a_record_says_where_that_began)
{
    struct file_buffer *buffer = opened(TEXT("abcdefgh"), ALL, 0);

    taken(buffer, 5);
    taken(buffer, 4);
    assert_file_error(&error, FILE_ERROR_CUT_SHORT, "the file is cut short in the record at byte 5");
}

CASE(a_failed_read_names_its_cause)
{
    taken(opened(TEXT("abcd"), ALL, EISDIR), 5);
    assert_file_error(&error, FILE_ERROR_UNREADABLE, g_strerror(EISDIR));
}

CASE(a_length_that_no_bytes_follow_costs_no_memory)
{
    struct file_buffer *buffer = opened(TEXT("abcd"), ALL, 0);

    taken(buffer, 1 << 30);
    assert_in_range(buffer->capacity, 4, 1 << 20);
    assert_file_error(&error, FILE_ERROR_CUT_SHORT, "at byte 0");
}

CASE(gzip_members_follow_each_other_and_padding_ends_them)
{
    struct file_buffer *buffer =
        opened(JOIN(gzipped(TEXT("abc")), gzipped(file_data(300000)), zeros(9)), 7, 0);

    assert_bytes(taken(buffer, 5), JOIN(TEXT("abc"), file_data(2)));
    assert_memory_equal(taken(buffer, 299998).data, file_data(300000).data + 2, 299998);
    assert_int_equal(taken(buffer, 1).size, 0);
    assert_null(error);
}

CASE(gzip_gives_what_it_has_without_reading_on)
{
    struct bytes packed = gzipped(TEXT("abcdefgh"));

    assert_bytes(taken(opened(first(packed, packed.size - 8), ALL, EAGAIN), 8), TEXT("abcdefgh"));
    assert_null(error);
}

CASE(gzip_without_its_trailer_is_cut_short)
{
    struct bytes packed = gzipped(TEXT("abcd"));
    struct file_buffer *buffer = opened(first(packed, packed.size - 1), ALL, 0);

    taken(buffer, 4);
    taken(buffer, 1);
    assert_file_error(&error, FILE_ERROR_CUT_SHORT, "at byte 4");
}

CASE(bytes_before_damage_to_gzip_come_first)
{
    struct bytes packed = gzipped(TEXT("abcd"));
    struct file_buffer *buffer = opened(patched(packed, packed.size - 8, WORDS(0)), ALL, 0);

    assert_bytes(taken(buffer, 4), TEXT("abcd"));
    taken(buffer, 1);
    assert_file_error(&error, FILE_ERROR_DAMAGED, "damaged or corrupt at byte 4");
}
