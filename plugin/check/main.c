/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1check: feeds captures to the engine, and turns what it finds into a report and an exit status. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "batch.h"
#include "cli/messages.h"
#include "follow/follow.h"
#include "report.h"

static bool errors_go_with_output(void)
{
    struct stat out, err;

    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 && out.st_dev == err.st_dev &&
           out.st_ino == err.st_ino;
}

static enum rdm1_verdict check(GString *out, const struct options *options)
{
    size_t count = options->join ? 1 : options->file_count;
    g_autofree struct result *results = g_new0(struct result, count);
    /* The text report includes each error, so a user who sees both streams would get it twice. */
    bool quiet = options->format == FORMAT_TEXT && errors_go_with_output();

    for (size_t i = 0; i < count; i++) {
        results[i].paths = options->files + i;
        results[i].path_count = options->file_count / count;
    }
    if (options->follow)
        follow_check(results, options);
    else
        batch_check(results, count, options);
    if (options->format == FORMAT_JSON)
        report_json(stdout, results, count, !options->follow);
    else if (options->format == FORMAT_JUNIT)
        report_junit(out, results, count);
    else if (options->format == FORMAT_HTML)
        report_html(out, results, count);
    else
        report_text(out, results, count);

    enum rdm1_verdict verdict = overall_verdict(results, count);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = result_name(&results[i]);
        if (results[i].error && !quiet)
            say("%s: %s", name, results[i].error);
        if (results[i].cut_short && options->format != FORMAT_TEXT)
            say("%s: cut short in the middle of a packet; checked as far as it goes", name);
        result_clear(&results[i]);
    }
    return verdict;
}

int main(int argc, char **argv)
{
    g_autoptr(GString) out = g_string_new(NULL);
    GError *error = NULL;
    struct options options;
    int status = EXIT_SUCCESS;

    if (!options_parse(&options, argc, argv, &error))
        status = say_error(error);
    else if (options.list_rules && options.format == FORMAT_JSON)
        rules_json(stdout);
    else if (options.list_rules)
        rules_text(out);
    else
        status = (int)check(out, &options);
    options_clear(&options);
    fputs(out->str, stdout);
    return finish_printing() == EXIT_SUCCESS ? status : RDM1_NO_VERDICT;
}
