/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/base/json.h"

#define OPENING "{\"format\":1,\"version\":\"" RDM1_VERSION "\","

static const char *written(rdm1_json *json, bool indented)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    rdm1_json_write(out, json, indented);
    fclose(out);
    assert_true(g_str_has_suffix(text, "}\n"));
    return g_strchomp(scratch_keep(text, free));
}

CASE(objects_and_arrays_nest_on_one_line)
{
    rdm1_json *json = rdm1_json_document();
    rdm1_json *array = rdm1_json_array(json, "a");

    rdm1_json_flag(rdm1_json_object(array, NULL), "b", true);
    rdm1_json_optional(array, NULL, false, 1);
    rdm1_json_optional(array, NULL, true, 0);
    assert_string_equal(written(json, false), OPENING "\"a\":[{\"b\":true},null,0]}");
}

CASE(text_is_escaped_and_made_valid)
{
    rdm1_json *json = rdm1_json_document();

    rdm1_json_text(json, "a", "\"\\\n\x1b\xff");
    assert_string_equal(written(json, false), OPENING "\"a\":\"\\\"\\\\\\n\\u001b\xef\xbf\xbd\"}");
}

CASE(seconds_keep_their_nanoseconds)
{
    rdm1_json *json = rdm1_json_document();

    rdm1_json_seconds(json, "a", 12000000345);
    assert_string_equal(written(json, false), OPENING "\"a\":12.000000345}");
}

CASE(a_huge_count_does_not_turn_negative)
{
    rdm1_json *json = rdm1_json_document();

    rdm1_json_number(json, "a", UINT64_MAX);
    assert_string_equal(written(json, false), OPENING "\"a\":9223372036854775807}");
}

CASE(indented_json_has_a_member_on_each_line)
{
    assert_contains(written(rdm1_json_document(), true), "{\n  \"format\": 1,\n");
}

static void fill(rdm1_json *object, const void *text, size_t index)
{
    rdm1_json_number(object, "index", index);
    rdm1_json_text(rdm1_json_object(object, "inner"), "text", text);
}

CASE(a_list_that_is_built_while_writing_reads_like_an_array)
{
    for (int indented = 0; indented < 2; indented++) {
        rdm1_json *listed = rdm1_json_document(), *whole = rdm1_json_document();
        rdm1_json *array = rdm1_json_array(whole, "a");

        rdm1_json_list(listed, "a", 2, fill, "two\nlines");
        for (size_t i = 0; i < 2; i++)
            fill(rdm1_json_object(array, NULL), "two\nlines", i);
        assert_string_equal(written(listed, indented), written(whole, indented));
    }
}
