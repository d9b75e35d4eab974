/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "conform.h"

#include <stdlib.h>

#include "link/process.h"
#include "link/transport/deadline.h"
#include "report.h"
#include "trial.h"

#define INTERRUPTED "the run was interrupted"

enum {
    /* A peer that is going to react has done so by then. A slower one passes where it should not. */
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

/* With `runs`, each must be one of its cases. */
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

static struct outcome run_case(struct trial *t, const struct suite *suite, const struct test_case *test)
{
    const struct options *o = &t->run->options;
    int64_t start = clock_now();

    if (is_named(o->skip, test))
        return skipped("named by --skip");
    if (test->xdr_only && o->encoding != RDM1_XDR)
        return skipped("the compact encoding cannot express it");
    if (t->stop || stop_requested())
        return skipped(t->stop ? t->stop : INTERRUPTED);

    struct outcome outcome = suite->test(t, test);
    if (stop_requested()) {
        g_free(outcome.received);
        return skipped(INTERRUPTED);
    }
    if (!t->stop && (outcome.crashed || (test->basic && outcome.result == RESULT_FAIL)))
        t->stop = g_strdup_printf(test->basic ? "%s has failed" : "the peer was lost in %s", test->name);
    outcome.seconds = (double)(clock_now() - start) / SECOND_NS;
    return outcome;
}

static enum verdict verdict_of(const GArray *outcomes)
{
    bool judged = false;

    for (guint i = 0; i < outcomes->len; i++) {
        const struct outcome *outcome = &g_array_index(outcomes, struct outcome, i);
        if (outcome->result == RESULT_FAIL && outcome_is_must(outcome))
            return VERDICT_FAIL;
        judged |= outcome->result != RESULT_SKIP;
    }
    if (stop_requested() || !judged)
        say(stop_requested() ? INTERRUPTED : "nothing was judged");
    return judged && !stop_requested() ? VERDICT_PASS : VERDICT_NONE;
}

static void clear_outcome(void *outcome)
{
    g_free(((struct outcome *)outcome)->received);
}

static enum verdict run_suite(struct run *run, const struct suite *suite)
{
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(struct outcome));
    struct trial t = {.run = run, .quiet_ms = QUIET_MS};
    bool begun = suite->begin(&t);

    g_array_set_clear_func(outcomes, clear_outcome);
    for (size_t i = 0; begun && i < suite->count; i++) {
        if (!is_chosen(&run->options, &suite->cases[i]))
            continue;

        struct outcome outcome = run_case(&t, suite, &suite->cases[i]);
        outcome.test = &suite->cases[i];
        g_array_append_val(outcomes, outcome);
    }
    suite->end(&t);
    clear_outcome(&t.outcome);
    g_free(t.stop);
    if (!begun)
        return VERDICT_NONE;

    enum verdict verdict = verdict_of(outcomes);
    report_write(run->report, run->options.format, suite, outcomes, verdict);
    return verdict;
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
        return statuses[run_prepare(run) ? run_suite(run, suite) : VERDICT_NONE];
    if (suite != &client_suite)
        list(o, &server_suite);
    if (suite != &server_suite)
        list(o, &client_suite);
    return EXIT_SUCCESS;
}
