/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sets of packets that the flight recorder pins. */
#include "support/cmocka.h"

#include "edit/excerpt/runs.h"

/* Adds the runs numbered `from` to `to`. Run N is the packets 10N and 10N + 1. */
static void add_new(GArray **runs, uint64_t from, uint64_t to)
{
    g_autoptr(GArray) more = NULL;

    for (uint64_t n = from; n <= to; n++)
        runs_add(&more, (struct run){10 * n, 10 * n + 1});
    runs_add_new(runs, more);
}

TEST(shared_runs_are_added_once_and_no_run_is_lost)
{
    g_autoptr(GArray) runs = NULL;

    add_new(&runs, 4, 7);
    add_new(&runs, 5, 8);
    add_new(&runs, 8, 8);
    assert_int_equal(runs->len, 5);
    add_new(&runs, 2, 5);
    runs_sort(runs);
    assert_int_equal(runs->len, 7);
    for (uint64_t number = 0; number < 100; number++)
        assert_int_equal(runs_have(runs, number), number >= 20 && number < 90 && number % 10 < 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(shared_runs_are_added_once_and_no_run_is_lost)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
