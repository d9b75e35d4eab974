/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/base/printable.h"

#define assert_shown(text, want) assert_string_equal(scratch_keep(rdm1_printable(text), g_free), want)

CASE(letters_of_any_script_stay)
{
    assert_shown("caf\xc3\xa9 \xe6\x97\xa5.pcap", "caf\xc3\xa9 \xe6\x97\xa5.pcap");
}

CASE(control_characters_are_escaped)
{
    assert_shown("\x1b[2J\r\n\x7f", "\\x1b[2J\\x0d\\x0a\\x7f");
    assert_shown("\xc2\x9b", "\\xc2\\x9b");
}

CASE(a_line_separator_is_escaped)
{
    assert_shown("\xe2\x80\xa8", "\\xe2\\x80\\xa8");
}

CASE(bytes_that_are_not_utf8_are_escaped)
{
    assert_shown("a\xff\xc3", "a\\xff\\xc3");
}

CASE(a_line_has_only_its_own_newline)
{
    g_autoptr(GString) out = g_string_new("first\n");

    rdm1_append_line(out, "%s %d", "a\nb", 2);
    assert_string_equal(out->str, "first\na\\x0ab 2\n");
}

CASE(a_size_is_plain_ascii_in_the_largest_unit_that_fits)
{
    assert_string_equal(scratch_keep(rdm1_size_text(999), g_free), "999 B");
    assert_string_equal(scratch_keep(rdm1_size_text(999960), g_free), "1.0 MB");
    assert_string_equal(scratch_keep(rdm1_size_text(12.34e9), g_free), "12.3 GB");
}
