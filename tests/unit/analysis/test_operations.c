/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/events.h"

#include "core/analysis/operations.h"

static void release(void *operations)
{
    rdm1_operations_clear(operations);
}

/* Returns `count` Sends. The n-th takes positions 10n and 10n + 1. */
static struct rdm1_operations *sent(int64_t count, bool acknowledged)
{
    struct rdm1_connection *c = fake_connection(RDM1_ROCE);
    struct rdm1_operations *operations = scratch_keep(scratch_new(struct rdm1_operations), release);

    for (int64_t n = 0; n < count; n++)
        rdm1_operations_add(operations, fake_event(c, RDM1_EVENT_SEND, 10 * n, 10 * n + 2),
                            acknowledged ? 10 * n : 0);
    return operations;
}

CASE(an_operation_is_found_by_any_position_that_it_takes)
{
    struct rdm1_operations *operations = sent(300, false);

    assert_int_equal(rdm1_operations_at(operations, 1)->position, 0);
    assert_int_equal(rdm1_operations_at(operations, 2990)->position, 2990);
    assert_null(rdm1_operations_at(operations, 52));
    assert_int_equal(rdm1_operations_latest(operations, 1)->position, 2980);
    assert_null(rdm1_operations_latest(operations, 300));
}

CASE(acknowledged_operations_are_dropped_but_not_at_once)
{
    assert_in_range(sent(5000, true)->count, 16, 128);
}

CASE(beyond_the_limit_the_oldest_gives_way)
{
    struct rdm1_operations *operations = sent(RDM1_MAX_OPERATIONS + 1, false);

    assert_null(rdm1_operations_at(operations, 0));
    assert_non_null(rdm1_operations_at(operations, 10));
}

CASE(the_text_names_the_operation_and_its_call)
{
    const struct rdm1_operation write = {.frame = 9,
                                         .length = 4096,
                                         .procedure = {NFS, 3, NFS3_READ, 0},
                                         .call_frame = 7,
                                         .kind = RDM1_EVENT_WRITE,
                                         .has_xid = true};
    char text[RDM1_OPERATION_TEXT_SIZE];

    assert_string_equal(rdm1_operation_text(&write, RDM1_ROCE, text),
                        "the RDMA Write of 4096 bytes in frame 9 (for the NFSv3 READ call in frame 7)");
    assert_string_equal(rdm1_operation_text(NULL, RDM1_ROCE, text), "a packet");
}
