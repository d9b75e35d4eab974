/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static void write_pieces(struct peers *p, uint32_t count, uint32_t step, uint32_t stable, int64_t ms)
{
    for (uint32_t n = 0; n < count; n++) {
        call(p, n + 1, .rpc = nfs3(NFS3_WRITE, JOIN(WORDS(0, n * step, 512, stable, 512), zeros(512))));
        pause_ms(ms);
        reply(p, n + 1, .rpc = rpc_reply(WORDS(0, 0, 0, 512, stable, 0, 7)));
    }
}

static struct peers *with_fsinfo_limit(uint32_t limit)
{
    struct peers *p = granted(RDM1_ROCE);

    call(p, 999, .rpc = nfs3(RDM1_NFS3_FSINFO, NO_BYTES));
    reply(p, 999, .rpc = rpc_reply(JOIN(WORDS(0, 0, limit, limit, 512, limit, limit, 512), zeros(24))));
    return p;
}

CASE_ON(EVERY_TRANSPORT, ten_synchronous_writes_that_take_most_of_the_waiting)
{
    write_pieces(granted(transport), 10, 512, RDM1_NFS_FILE_SYNC, 20);
    assert_says(RULE_SYNC_WRITES, "10 FILE_SYNC or DATA_SYNC WRITEs, of 512 bytes and 20 ms on average");
    assert_whose(RULE_SYNC_WRITES, CLIENT);
}

CASE(nine_synchronous_writes_or_those_beside_slower_work_raise_nothing)
{
    struct peers *p = granted(RDM1_ROCE);

    write_pieces(p, 9, 512, RDM1_NFS_DATA_SYNC, 20);
    assert_count(RULE_SYNC_WRITES, 0);
    write_pieces(p, 9, 512, RDM1_NFS_DATA_SYNC, 20);
    write_pieces(p, 20, 512, RDM1_NFS_UNSTABLE, 20);
    assert_count(RULE_SYNC_WRITES, 0);
}

CASE(a_large_file_in_small_pieces_where_the_server_states_that_limit_or_none)
{
    write_pieces(granted(RDM1_ROCE), 40, 512, RDM1_NFS_UNSTABLE, 0);
    assert_says(RULE_SMALL_TRANSFERS, "40 WRITEs of at most 512 bytes; the capture shows no limit");
    start_afresh();
    write_pieces(with_fsinfo_limit(512), 40, 512, RDM1_NFS_UNSTABLE, 0);
    assert_says(RULE_SMALL_TRANSFERS, "the server stated a limit of 512");
}

CASE(small_pieces_raise_nothing_below_the_servers_limit_or_out_of_sequence)
{
    write_pieces(with_fsinfo_limit(1 << 20), 40, 512, RDM1_NFS_UNSTABLE, 0);
    assert_count(RULE_SMALL_TRANSFERS, 0);
    start_afresh();
    write_pieces(granted(RDM1_ROCE), 40, 0, RDM1_NFS_UNSTABLE, 0);
    write_pieces(granted(RDM1_ROCE), 40, 1 << 20, RDM1_NFS_UNSTABLE, 0);
    assert_count(RULE_SMALL_TRANSFERS, 0);
}

/* Scrub changes the handles, and the report must stay the same. */
CASE(files_that_take_turns_are_followed_whatever_their_handles)
{
    for (uint32_t other = 1; other <= 20; other++) {
        start_afresh();

        struct peers *p = granted(RDM1_ROCE);
        for (uint32_t n = 0; n < 80; n++) {
            call(p, n + 1,
                 .rpc = rpc_call(RDM1_NFS_PROGRAM, 3, NFS3_WRITE,
                                 WORDS(4, n % 2 * other, 0, n / 2 * 4, 4, 0, 4, 0)));
            reply(p, n + 1, .rpc = rpc_reply(WORDS(0, 0, 0, 4, 0, 0, 7)));
        }
        assert_says(RULE_SMALL_TRANSFERS, "40 WRITEs of at most 4 bytes");
    }
}

CASE(another_clients_synchronous_writes_do_not_hide_the_advice_on_small_transfers)
{
    struct peers *other = peers_new(RDM1_ROCE);

    write_pieces(granted(RDM1_ROCE), 60, 512, RDM1_NFS_UNSTABLE, 20);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "See small_transfers too");
    other->end[CLIENT].host = 9;
    write_pieces(set_up(other), 10, 0, RDM1_NFS_FILE_SYNC, 20);
    assert_count(RULE_SYNC_WRITES, 1);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "See small_transfers too");
}
