/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/report/verdict.h"
#include "unit/support/verdict.h"

static struct bytes record(uint32_t xid, struct bytes rpc)
{
    return JOIN(WORDS(0x80000000 | rpc.size), with_xid(xid, rpc));
}

static struct peers *on_tcp(void)
{
    struct peers *p = peers_new(RDM1_TCP);

    p->end[SERVER].port = 2049;
    return set_up(p);
}

static enum rdm1_verdict verdict(const char **no_verdict_reason)
{
    char *text = NULL;
    enum rdm1_verdict given = rdm1_report_verdict(report(), &(struct rdm1_verdict_inputs){0}, &text);

    *no_verdict_reason = text ? scratch_keep(text, g_free) : "";
    return given;
}

CASE(a_capture_with_nothing_else_gets_no_verdict_and_says_why)
{
    struct peers *p = on_tcp();
    const char *no_verdict_reason = NULL;

    send_bytes(p, CLIENT, JOIN(record(1, getattr3()), record(2, read3(1))));
    resend(p, CLIENT, ALL);
    assert_int_equal(verdict(&no_verdict_reason), RDM1_NO_VERDICT);
    assert_contains(
        no_verdict_reason,
        "NFS from 192.0.2.2 to 192.0.2.1 runs on plain TCP (port 2049): 2 calls on TCP, and 0 on RDMA");
    policy.denied[RULE_NFS_ON_TCP] = true;
    assert_int_equal(verdict(&no_verdict_reason), RDM1_FAIL);
}

CASE_ON(EVERY_TRANSPORT, plain_tcp_is_the_cause_once_it_carries_most_of_the_hosts_calls)
{
    struct peers *p = on_tcp();
    const char *no_verdict_reason = NULL;

    granted(transport);
    send_bytes(p, CLIENT, record(1, getattr3()));
    assert_says(RULE_NFS_ON_TCP, "1 call on TCP, and 1 on RDMA");
    assert_string_equal(diagnosis_line(RDM1_LINE_CAUSE), "");
    send_bytes(p, CLIENT, record(2, getattr3()));
    assert_contains(diagnosis_line(RDM1_LINE_CAUSE), "plain TCP");
    assert_int_equal(verdict(&no_verdict_reason), RDM1_PASS);
}

CASE(null_and_other_programs_do_not_count)
{
    send_bytes(on_tcp(), CLIENT,
               JOIN(record(1, rpc_call(NFS, 3, 0, zeros(8))), record(2, rpc_call(100005, 3, 1, zeros(8)))));
    assert_count(RULE_NFS_ON_TCP, 0);
}

CASE(a_record_inside_an_rdm1_frame_does_not_count)
{
    struct peers *p = granted(RDM1_TCP);
    struct bytes data = record(1, getattr3()), frame = framed(CALL(1, .rpc = JOIN(write3(data.size), data)));

    send_bytes(p, CLIENT, first(frame, frame.size - data.size));
    send_bytes(p, CLIENT, data);
    assert_count(RULE_NFS_ON_TCP, 0);
}
