/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static void assert_split(int64_t total_ms, int64_t server_ms, int64_t transfer_ms, int64_t recovery_ms)
{
    const struct rdm1_exchange *e = slowest();

    assert_ms(e->response_ns, total_ms);
    assert_ms(e->server_ns, server_ms);
    assert_ms(e->transfer_ns, transfer_ms);
    assert_ms(e->recovery_ns, recovery_ms);
}

CASE_ON(EVERY_TRANSPORT, a_slow_disk_is_the_servers_time)
{
    struct peers *p = connected(transport);

    call(p, 1);
    pause_ms(300);
    reply(p, 1);
    assert_split(300, 300, 0, 0);
}

CASE_ON(NATIVE, waiting_for_a_reads_data_is_transfer)
{
    struct peers *p = granted(transport);

    call(p, 1, .reads = read_entry(WRITE3_DATA, 7, 100), .rpc = write3(100));
    read_request(p, 7, 0, 100);
    pause_ms(20);
    read_response(p, file_data(100));
    pause_ms(300);
    reply(p, 1);
    assert_split(320, 300, 20, 0);
}

CASE_ON(NATIVE, the_servers_time_ends_with_its_first_write)
{
    struct peers *p = connected(transport);

    call(p, 1, .writes = chunk(7, 100), .rpc = read3(100));
    pause_ms(300);
    rdma_write(p, 7, 0, file_data(50));
    pause_ms(20);
    rdma_write(p, 7, 50, file_data(50));
    reply(p, 1, .writes = chunk(7, 100), .rpc = read3_reply(100));
    assert_split(320, 300, 20, 0);
}

CASE_ON(EVERY_TRANSPORT, waiting_to_send_the_call_again_is_recovery)
{
    struct peers *p = granted(transport);

    p->silent = true;
    call(p, 1);
    pause_ms(2000);
    if (transport == RDM1_UDP)
        call(p, 1);
    resend(p, CLIENT, ALL);
    acknowledge(p, SERVER);
    pause_ms(300);
    reply(p, 1);
    assert_split(2300, 300, 0, 2000);
}

CASE(no_time_is_below_zero)
{
    struct peers *p = connected(RDM1_UDP);

    call(p, 1);
    pause_ms(-5);
    reply(p, 1);
    assert_split(0, 0, 0, 0);
}
