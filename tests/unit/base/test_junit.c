/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/base/junit.h"

static const char *document(const struct rdm1_junit_case *cases, size_t count)
{
    struct rdm1_junit *junit = rdm1_junit_new("all");
    GString *out = g_string_new(NULL);

    for (size_t i = 0; i < count; i++) {
        if (i % 2 == 0)
            rdm1_junit_suite(junit, scratch_printf("suite %zu", i / 2), 0.25);
        rdm1_junit_case(junit, &cases[i]);
    }
    rdm1_junit_end(junit, out);
    return scratch_keep(g_string_free(out, FALSE), g_free);
}

/* Returns the XML for these cases, two to a suite. */
#define DOCUMENT(...) document(ARGUMENTS(struct rdm1_junit_case, __VA_ARGS__))

CASE(suites_and_the_document_count_their_results)
{
    const char *xml = DOCUMENT({.name = "a"}, {"b", .result = RDM1_JUNIT_FAILURE},
                               {"c", .result = RDM1_JUNIT_ERROR}, {"d", .result = RDM1_JUNIT_SKIPPED});

    assert_contains(
        xml,
        "<testsuites name=\"all\" tests=\"4\" failures=\"1\" errors=\"1\" skipped=\"1\" time=\"0.500\">");
    assert_contains(
        xml,
        "<testsuite name=\"suite 1\" tests=\"2\" failures=\"0\" errors=\"1\" skipped=\"1\" time=\"0.250\">");
}

CASE(a_failure_has_its_type_message_and_lines)
{
    assert_contains(DOCUMENT({"a", 0, RDM1_JUNIT_FAILURE, "t", "m", .body = "one\ntwo"}),
                    "<failure type=\"t\" message=\"m\">one\ntwo</failure>");
}

CASE(markup_and_control_bytes_are_escaped)
{
    const char *xml = DOCUMENT({"<\"&\n", .output = "]]>\x01"});

    assert_contains(xml, "name=\"&lt;&quot;&amp;\\x0a\"");
    assert_contains(xml, "<system-out>]]&gt;\\x01</system-out>");
}
