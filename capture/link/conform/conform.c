/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "conform.h"

#include <stdlib.h>

#include "link/endpoint/deadline.h"
#include "link/process.h"
#include "report.h"
#include "trial.h"

#define INTERRUPTED "the run was interrupted"

enum {
    /* A peer that sends nothing for this long counts as silent. A later reaction is missed. */
    QUIET_MS = 250
};

/* NULL when --list is for both. */
static const struct suite *chosen_suite(const struct options *o)
{
    return o->rdm1_sides == SIDE_CONNECT  ? &server_suite
           : o->rdm1_sides == SIDE_LISTEN ? &client_suite
                                          : NULL;
}

static bool has_case(const struct suite *suite, const char *name)
{
    for (size_t i = 0; i < suite->count; i++)
        if (g_str_equal(suite->cases[i].name, name))
            return true;
    return false;
}

/* Each name must be a case's, and one of the suite `runs` unless that is NULL. */
static bool check_names(const char *option, const GPtrArray *names, const struct suite *runs)
{
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const struct suite *owner = has_case(&server_suite, name)   ? &server_suite
                                    : has_case(&client_suite, name) ? &client_suite
                                                                    : NULL;

        if (!owner)
            say("%s: unknown case '%s'; see rdm1link conform --list", option, name);
        else if (runs && owner != runs)
            say("%s: %s tests a %s, which needs %s", option, name, owner->peer, owner->option);
        else
            continue;
        return false;
    }
    return true;
}

static bool is_named(GPtrArray *names, const struct test_case *test)
{
    return g_ptr_array_find_with_equal_func(names, test->name, g_str_equal, NULL);
}

static bool is_chosen(const struct options *o, const struct test_case *test)
{
    return o->only->len == 0 || is_named(o->only, test);
}

static void list(const struct options *o, const struct suite *suite)
{
    for (const struct test_case *test = suite->cases; test < suite->cases + suite->count; test++)
        if (is_chosen(o, test) && !is_named(o->skip, test))
            report_case(stdout, suite, test);
}

static struct outcome skipped(const char *why)
{
    return (struct outcome){.result = RESULT_SKIP, .received = g_strdup(why)};
}

static struct outcome left_out(const char *why)
{
    struct outcome outcome = skipped(why);

    outcome.left_out = true;
    return outcome;
}

static struct outcome run_case(struct trial *t, const struct suite *suite, const struct test_case *test)
{
    const struct options *o = &t->run->options;
    int64_t start = clock_now();

    if (is_named(o->skip, test))
        return left_out("named by --skip");
    if (test->xdr_only && o->encoding != RDM1_XDR)
        return left_out("the compact encoding cannot express it");
    if (t->stop || stop_requested())
        return skipped(stop_requested() ? INTERRUPTED : t->stop);

    struct outcome outcome = suite->test(t, test);
    if (stop_requested()) {
        outcome_clear(&outcome);
        return skipped(INTERRUPTED);
    }
    if (!t->stop && (outcome.crashed || (test->basic && outcome.result == RESULT_FAIL)))
        t->stop = g_strdup_printf(test->basic ? "%s has failed" : "the server was lost in %s", test->name);
    outcome.seconds = (double)(clock_now() - start) / SECOND_NS;
    return outcome;
}

/* A pass needs a run that reached its end, and more than one judged case unless the user chose only one. */
static void decide(struct report *report, const char *stop)
{
    const struct test_case *last_judged = NULL;
    unsigned judged = 0, wanted = 0;

    for (const struct outcome *o = report->outcomes; o < report->outcomes + report->count; o++) {
        if (o->result == RESULT_FAIL && outcome_is_must(o)) {
            report->verdict = VERDICT_FAIL;
            return;
        }
        wanted += !o->left_out;
        judged += o->result != RESULT_SKIP;
        last_judged = o->result != RESULT_SKIP ? o->test : last_judged;
    }
    if (stop_requested() || stop)
        report->reason = g_strdup(stop_requested() ? INTERRUPTED : stop);
    else if (!last_judged)
        report->reason = g_strdup("nothing was judged");
    else if (judged == 1 && wanted > 1)
        report->reason = g_strdup_printf("the %s let only %s be judged, of %u cases", report->suite->peer,
                                         last_judged->name, wanted);
    report->verdict = report->reason ? VERDICT_NONE : VERDICT_PASS;
}

static enum verdict run_suite(struct run *run, const struct suite *suite)
{
    g_autofree struct outcome *outcomes = g_new(struct outcome, suite->count);
    struct report report = {suite, outcomes, .verdict = VERDICT_NONE};
    struct trial t = {.run = run, .quiet_ms = QUIET_MS};

    if (run_prepare(run))
        suite->begin(&t);
    else
        t.stop = g_strdup("the run could not be set up; see standard error");
    for (const struct test_case *test = suite->cases; test < suite->cases + suite->count; test++) {
        if (!is_chosen(&run->options, test))
            continue;
        outcomes[report.count] = run_case(&t, suite, test);
        outcomes[report.count++].test = test;
    }
    suite->end(&t);
    /* The recording is closed first, so that the report's verdict agrees with the exit status. */
    if (run_close_recording(run))
        decide(&report, t.stop);
    else
        report.reason = g_strdup("the recording is incomplete");
    if (report.reason)
        say("no verdict: %s", report.reason);
    report_write(run->report, run->options.format, &report);

    for (size_t i = 0; i < report.count; i++)
        outcome_clear(&outcomes[i]);
    outcome_clear(&t.outcome);
    g_free(t.stop);
    g_free(report.reason);
    return report.verdict;
}

int conform_run(struct run *run)
{
    static const int statuses[] = {
        [VERDICT_PASS] = EXIT_SUCCESS, [VERDICT_FAIL] = EXIT_FAILURE, [VERDICT_NONE] = EXIT_USAGE};
    const struct options *o = &run->options;
    const struct suite *suite = chosen_suite(o);

    if (!check_names("--only", o->only, suite) || !check_names("--skip", o->skip, NULL))
        return EXIT_USAGE;
    if (suite && !o->list)
        return statuses[run_suite(run, suite)];
    if (suite != &client_suite)
        list(o, &server_suite);
    if (suite != &server_suite)
        list(o, &client_suite);
    return EXIT_SUCCESS;
}
