/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "junit.h"

#include "printable.h"

/* A suite, or the whole document. Its contents are buffered, since its counts must be written first. */
struct element {
    char *name;
    GString *contents;
    unsigned counts[RDM1_JUNIT_SKIPPED + 1], tests;
    double seconds;
};

struct rdm1_junit {
    struct element document, suite;
};

static void append_escaped(GString *out, const char *text)
{
    g_autofree char *shown = rdm1_printable(text);
    g_autofree char *escaped = g_markup_escape_text(shown, -1);

    g_string_append(out, escaped);
}

static void append_attribute(GString *out, const char *name, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(out, " %s=\"", name);
    append_escaped(out, value);
    g_string_append_c(out, '"');
}

static void append_time(GString *out, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    append_attribute(out, "time", g_ascii_formatd(text, sizeof text, "%.3f", seconds));
}

static void append_body(GString *out, const char *text, const char *tag)
{
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);

    g_string_append_c(out, '>');
    for (char **line = lines; *line; line++) {
        append_escaped(out, *line);
        g_string_append(out, line[1] ? "\n" : "");
    }
    g_string_append_printf(out, "</%s>\n", tag);
}

static void end_element(struct element *e, GString *out, const char *indent, const char *tag)
{
    if (!e->name)
        return;
    g_string_append_printf(out, "%s<%s", indent, tag);
    append_attribute(out, "name", e->name);
    g_string_append_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\"", e->tests,
                           e->counts[RDM1_JUNIT_FAILURE], e->counts[RDM1_JUNIT_ERROR],
                           e->counts[RDM1_JUNIT_SKIPPED]);
    append_time(out, e->seconds);
    g_string_append_printf(out, ">\n%s%s</%s>\n", e->contents->str, indent, tag);
    g_string_free(e->contents, TRUE);
    g_free(e->name);
}

struct rdm1_junit *rdm1_junit_new(const char *name)
{
    struct rdm1_junit *junit = g_new0(struct rdm1_junit, 1);

    junit->document = (struct element){g_strdup(name), .contents = g_string_new(NULL)};
    return junit;
}

void rdm1_junit_suite(struct rdm1_junit *junit, const char *name, double seconds)
{
    end_element(&junit->suite, junit->document.contents, "  ", "testsuite");
    junit->suite = (struct element){g_strdup(name), g_string_new(NULL), .seconds = seconds};
    junit->document.seconds += seconds;
}

void rdm1_junit_case(struct rdm1_junit *junit, const struct rdm1_junit_case *test)
{
    static const char *const tags[] = {NULL, "failure", "error", "skipped"};
    GString *out = junit->suite.contents;

    junit->suite.tests++;
    junit->suite.counts[test->result]++;
    junit->document.tests++;
    junit->document.counts[test->result]++;
    g_string_append(out, "    <testcase");
    append_attribute(out, "classname", junit->suite.name);
    append_attribute(out, "name", test->name);
    if (test->seconds > 0)
        append_time(out, test->seconds);
    g_string_append(out, ">\n");
    if (tags[test->result]) {
        g_string_append_printf(out, "      <%s", tags[test->result]);
        append_attribute(out, "type", test->type);
        append_attribute(out, "message", test->message);
        append_body(out, test->body, tags[test->result]);
    }
    if (test->output) {
        g_string_append(out, "      <system-out");
        append_body(out, test->output, "system-out");
    }
    g_string_append(out, "    </testcase>\n");
}

void rdm1_junit_end(struct rdm1_junit *junit, GString *out)
{
    end_element(&junit->suite, junit->document.contents, "  ", "testsuite");
    g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    end_element(&junit->document, out, "", "testsuites");
    g_free(junit);
}
