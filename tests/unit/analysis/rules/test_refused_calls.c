/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

#define TOO_WEAK WORDS(0, 1, 1, 1, 5)

static void refuse(struct peers *p, uint32_t xid, struct bytes answer)
{
    call(p, xid);
    reply(p, xid, .rpc = answer);
}

CASE_ON(EVERY_TRANSPORT, a_server_that_answers_only_null_fails)
{
    struct peers *p = connected(transport);

    for (uint32_t xid = 1; xid < 7; xid += 2) {
        refuse(p, xid, TOO_WEAK);
        call(p, xid + 1, .rpc = rpc_call(NFS, 3, 0, NO_BYTES));
        reply(p, xid + 1, .rpc = rpc_reply(NO_BYTES));
    }
    assert_string_equal(blame_anywhere(), "rpc_error:server");
    assert_says(RULE_RPC_ERROR, "refused 3 NFS calls in a row");
    assert_says(RULE_RPC_ERROR, "AUTH_ERROR");
}

CASE_ON(RELIABLE, probing_that_ends_in_a_mount_on_another_connection_passes)
{
    for (uint32_t xid = 1; xid <= 4; xid++) {
        struct peers *p = connected(transport);
        refuse(p, xid, JOIN(rpc_failure(2), WORDS(3, 3)));
        disconnect(p, CLIENT);
    }
    assert_count(RULE_RPC_ERROR, 1);
    exchange(connected(transport), 9);
    assert_quiet();
}

CASE_ON(EVERY_TRANSPORT, a_server_that_has_served_fails_only_when_it_refuses_for_the_stall_time)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 9; xid++) {
        refuse(p, xid, TOO_WEAK);
        pause_ms(1200);
    }
    assert_quiet();
    refuse(p, 10, TOO_WEAK);
    exchange(p, 11);
    assert_string_equal(blame_anywhere(), "rpc_error:server");
}
