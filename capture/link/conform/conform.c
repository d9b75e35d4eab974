/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "conform.h"

#include <stdlib.h>

#include "cli/messages.h"
#include "cli/signals.h"
#include "link/endpoint/deadline.h"
#include "report.h"
#include "requester.h"
#include "selection.h"

#define INTERRUPTED "the run was interrupted"

enum {
    /* A peer that sends nothing for this long counts as silent. A later reaction is missed. */
    QUIET_MS = 250
};

/* Returns the suite that the options select, or NULL if --list is to show both suites. */
static const struct suite *chosen_suite(const struct options *o)
{
    return o->rdm1_sides == SIDE_CONNECT || o->rdma ? &server_suite
           : o->rdm1_sides == SIDE_LISTEN           ? &client_suite
                                                    : NULL;
}

static void list(const struct options *o, const struct suite *suite, unsigned capabilities)
{
    g_autoptr(GPtrArray) cases = selection_cases(o, suite, capabilities);

    for (guint i = 0; i < cases->len; i++)
        if (!selection_names(o->skip, cases->pdata[i]))
            report_list_case(stdout, suite, cases->pdata[i]);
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

    if (selection_names(o->skip, test))
        return left_out("named by --skip");
    if (test->xdr_only && o->encoding != RDM1_XDR)
        return left_out("the compact encoding cannot express it");
    if (test->uses_export && !o->export_path)
        return left_out("it needs --export");
    if (t->stop || signals_stop_asked())
        return skipped(signals_stop_asked() ? INTERRUPTED : t->stop);

    struct outcome outcome = suite->test(t, test);
    if (signals_stop_asked() || (t->aborted && outcome.result != RESULT_FAIL)) {
        outcome_clear(&outcome);
        return skipped(signals_stop_asked() ? INTERRUPTED : t->stop);
    }
    if (!t->stop && !outcome.restarted && (outcome.crashed || (test->basic && outcome.result == RESULT_FAIL)))
        t->stop =
            g_strdup_printf(test->basic ? "%s has failed" : "the server stopped answering in %s", test->name);
    outcome.seconds = (double)(clock_now() - start) / SECOND_NS;
    return outcome;
}

/*
 * Sets the verdict. A pass needs a run that reached its end, and more than one judged case unless the user
 * chose only one.
 */
static void decide(struct report *report, const char *stop)
{
    const struct test_case *last_judged = NULL;
    unsigned judged = 0, wanted = 0;

    for (const struct outcome *o = report->outcomes; o < report->outcomes + report->count; o++) {
        if (o->result == RESULT_FAIL && outcome_is_must(o) && !outcome_is_expected_failure(o)) {
            report->verdict = VERDICT_FAIL;
            return;
        }
        wanted += !o->left_out;
        judged += o->result != RESULT_SKIP;
        last_judged = o->result != RESULT_SKIP ? o->test : last_judged;
    }
    if (signals_stop_asked() || stop)
        report->reason = g_strdup(signals_stop_asked() ? INTERRUPTED : stop);
    else if (!last_judged)
        report->reason = g_strdup("nothing was judged");
    else if (judged == 1 && wanted > 1)
        report->reason = g_strdup_printf("the %s let only %s be judged, of %u cases", report->suite->peer,
                                         last_judged->name, wanted);
    report->verdict = report->reason ? VERDICT_NONE : VERDICT_PASS;
}

/* Returns false, with the reason in t->stop, if the suite cannot begin. */
static bool prepare(struct trial *t, const struct suite *suite)
{
    t->stop = run_unavailable_reason(t->run);
    if (!t->stop && !run_prepare(t->run))
        t->stop = g_strdup("the run could not be set up; see standard error");
    if (t->stop)
        return false;

    struct endpoint_config config =
        run_endpoint_config(t->run, suite == &server_suite ? SIDE_CONNECT : SIDE_LISTEN);
    config.window = REQUESTED_CREDITS;
    t->endpoint = endpoint_new(&config);
    return true;
}

static enum verdict run_suite(struct run *run, const struct suite *suite, unsigned capabilities,
                              GPtrArray *expected)
{
    g_autoptr(GPtrArray) cases = selection_cases(&run->options, suite, capabilities);
    g_autofree struct outcome *outcomes = g_new(struct outcome, cases->len);
    struct report report = {suite, outcomes, cases->len, .verdict = VERDICT_NONE};
    struct trial t = {.run = run, .quiet_ms = QUIET_MS};
    bool prepared = prepare(&t, suite);

    if (prepared)
        suite->begin(&t);
    for (guint i = 0; i < cases->len; i++) {
        const struct test_case *test = cases->pdata[i];

        outcomes[i] = run_case(&t, suite, test);
        outcomes[i].test = test;
        outcomes[i].passes = test->passes_with_chunks && (capabilities & ENDPOINT_MOVES_CHUNKS)
                                 ? test->passes_with_chunks
                                 : test->passes;
        outcomes[i].listed = selection_names(expected, test);
    }
    if (prepared)
        suite->end(&t);
    endpoint_free(t.endpoint);
    report.command = t.command_summary;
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
    g_free(t.command_summary);
    g_free(report.reason);
    return report.verdict;
}

int conform_run(struct run *run)
{
    static const int statuses[] = {
        [VERDICT_PASS] = EXIT_SUCCESS, [VERDICT_FAIL] = EXIT_FAILURE, [VERDICT_NONE] = EXIT_USAGE};
    const struct options *o = &run->options;
    const struct suite *suite = chosen_suite(o);
    /* Without a peer or --rdma, --list shows the cases of every kind of endpoint. */
    unsigned capabilities = suite ? run_endpoint_ops(run)->capabilities : ~0U;
    g_autoptr(GPtrArray) expected =
        selection_check(o, suite, capabilities) ? selection_read_expected(o) : NULL;

    if (!expected)
        return EXIT_USAGE;
    if (suite && !o->list)
        return statuses[run_suite(run, suite, capabilities, expected)];
    if (suite != &client_suite)
        list(o, &server_suite, capabilities);
    if (suite != &server_suite)
        list(o, &client_suite, capabilities);
    return EXIT_SUCCESS;
}
