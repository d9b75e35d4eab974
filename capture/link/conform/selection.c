/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selection.h"

#include <errno.h>
#include <stdio.h>

#include "cli/messages.h"
#include "link/endpoint/endpoint.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    MAX_FILE_SIZE = 1 << 20
};

bool selection_names(GPtrArray *names, const struct test_case *test)
{
    return g_ptr_array_find_with_equal_func(names, test->name, g_str_equal, NULL);
}

GPtrArray *selection_cases(const struct options *o, const struct suite *suite, unsigned capabilities)
{
    GPtrArray *cases = g_ptr_array_new();

    for (const struct test_case *const *table = suite->tables; *table; table++)
        for (const struct test_case *test = *table; test->name; test++)
            if (!(test->needs & ~capabilities) && (o->only->len == 0 || selection_names(o->only, test)))
                g_ptr_array_add(cases, (void *)test);
    return cases;
}

/* Returns the case with this name and sets *owner to its suite, or returns NULL. */
static const struct test_case *find_case(const char *name, const struct suite **owner)
{
    const struct suite *const suites[] = {&server_suite, &client_suite};

    for (size_t i = 0; i < G_N_ELEMENTS(suites); i++) {
        *owner = suites[i];
        for (const struct test_case *const *table = suites[i]->tables; *table; table++)
            for (const struct test_case *test = *table; test->name; test++)
                if (g_str_equal(test->name, name))
                    return test;
    }
    return NULL;
}

/* `source` names the option or the file and line that gave the name, for the error message. */
static bool check_name(const char *source, const char *name, const struct suite *suite, unsigned capabilities)
{
    const struct suite *owner = NULL;
    const struct test_case *test = find_case(name, &owner);

    if (!test)
        say("%s: unknown case '%s'; see rdm1link conform --list", source, name);
    else if (suite && owner != suite)
        say("%s: %s tests a %s, which needs %s", source, name, owner->peer, owner->option);
    else if (test->needs & ~capabilities)
        say("%s: %s %s", source, name,
            test->needs & ENDPOINT_FRAMES ? "tests RDM1's framing, which --rdma does not use"
                                          : "needs --rdma");
    else
        return true;
    return false;
}

bool selection_check(const struct options *o, const struct suite *suite, unsigned capabilities)
{
    for (guint i = 0; i < o->only->len; i++)
        if (!check_name("--only", o->only->pdata[i], suite, capabilities))
            return false;
    for (guint i = 0; i < o->skip->len; i++)
        if (!check_name("--skip", o->skip->pdata[i], NULL, ~0U))
            return false;
    return true;
}

/*
 * Returns the file's contents. Returns NULL, and prints why, if the file is unreadable, too large or not
 * text.
 */
static char *read_text(const char *path)
{
    char *text = g_malloc0(MAX_FILE_SIZE + 1);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;
    const char *wrong = !file || ferror(file)      ? g_strerror(errno)
                        : size > MAX_FILE_SIZE     ? "it is larger than 1 MiB"
                        : memchr(text, '\0', size) ? "it has NUL bytes; save it as UTF-8 text"
                                                   : NULL;

    if (file)
        fclose(file);
    if (!wrong)
        return text;
    say("--expect %s: %s", path, wrong);
    g_free(text);
    return NULL;
}

static bool read_names(GPtrArray *names, const char *path)
{
    char *text = read_text(path);

    if (!text)
        return false;

    g_autoptr(GRegex) line_end = g_regex_new("\r\n?|\n", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_regex_split(
        line_end, text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0), 0);
    g_free(text);
    for (guint i = 0; lines[i]; i++) {
        g_autofree char *source = g_strdup_printf("%s:%u", path, i + 1);
        char *name = lines[i];

        name[strcspn(name, "#")] = '\0';
        if (!*g_strstrip(name))
            continue;
        if (!check_name(source, name, NULL, ~0U))
            return false;
        g_ptr_array_add(names, g_strdup(name));
    }
    return true;
}

GPtrArray *selection_read_expected(const struct options *o)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < o->expect_paths->len; i++)
        if (!read_names(names, o->expect_paths->pdata[i]))
            return NULL;
    return g_steal_pointer(&names);
}
