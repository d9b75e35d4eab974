/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads a record-marked RPC stream twice: at once, and in reads of the size that the first byte gives. Both
 * must give the same records.
 */
#include "fuzz.h"

#include "link/rpc/record_mark.h"

enum {
    MAX_RECORD = 1000
};

static GString *records_of(const uint8_t *data, size_t size, size_t read_size)
{
    struct record_reader reader = {.max_record = MAX_RECORD};
    GString *records = g_string_new("");
    size_t length = 0;

    for (size_t at = 0; at < size; at += read_size) {
        const uint8_t *bytes = data + at;

        for (size_t left = MIN(read_size, size - at); left > 0;) {
            struct record_piece piece;
            enum record_status status = record_read(&reader, &bytes, &left, &piece);
            if (status == RECORD_TOO_LONG)
                return g_string_append(records, "too long");
            g_string_append_len(records, (const char *)piece.bytes, (gssize)piece.size);
            length += piece.size;
            REQUIRE(length <= MAX_RECORD);
            if (status == RECORD_COMPLETE) {
                g_string_append_printf(records, "end of %zu", length);
                length = 0;
            }
        }
    }
    return records;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;

    g_autoptr(GString) whole = records_of(data + 1, size - 1, size);
    g_autoptr(GString) split = records_of(data + 1, size - 1, 1U + data[0]);
    REQUIRE(g_string_equal(whole, split));
    return 0;
}
