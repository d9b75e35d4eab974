/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static const char *json(void)
{
    return g_strdelimit(scratch_keep(g_strdup(json_of(report())), g_free), "\"", '\'');
}

CASE(an_empty_capture_has_every_key)
{
    assert_contains(
        json(),
        "'packets':0,'messages':0,'connection_count':0,"
        "'coverage':{'calls':0,'fully_judged':0,'dropped_packets':null,'still_waiting':0,'limits':[]},"
        "'counts':{},'cause':null,'diagnosis':{'cause':null,'also':null,'then':null,'speed':null,'next':null}"
        ",'findings':[],'links':[],'connections':[],'slowest':[],'procedures':[],"
        "'interfaces':[]");
}

CASE(a_finding_says_where_and_whose)
{
    struct peers *p = connected(RDM1_TCP);

    call(p, 7);
    send_message(p, SERVER, with_grant(0, REPLY(7)));
    assert_contains(
        json(), "{'name':'zero_grant','severity':'error','reference':'RFC 8166 3.3.1','protocol':'rfc8166',"
                "'fails':true,'frame':6,'time':'2023-11-14T22:13:20.000060Z','xid':7,'connection':1,'sender':"
                "'192.0.2.1:40490','text':'");
}

CASE(a_limit_names_its_cause_calls_checks_and_first_frame)
{
    struct peers *p = peers_new(RDM1_TCP);

    UNSEEN(set_up(p));
    exchange(p, 1);
    exchange(p, 2);
    capture.dropped = 12;
    assert_contains(json(), "'coverage':{'calls':2,'fully_judged':1,'dropped_packets':12,'still_waiting':0,'"
                            "limits':[{'cause':'late_start','calls':1,'checks':['bad_magic',");
    assert_contains(json(), "'credit_overrun',");
    assert_contains(json(), "],'first_frame':1,");
}

CASE(a_connection_has_its_counters_and_who_closed_it)
{
    disconnect(granted(RDM1_INFINIBAND), SERVER);
    assert_contains(json(), "'ends':['LID 2 QP 0x400','LID 1 QP 0x800000']");
    assert_contains(json(), "'closed_by':'LID 1 QP 0x800000','close_reason':'disconnect','path_mtu':1024,"
                            "'resent_packets':0,'sequence_naks':0,'rnr_naks':0,'congestion_notices':0");
}

CASE(a_procedure_has_percentiles_bytes_and_errors)
{
    struct peers *p = connected(RDM1_UDP);

    call(p, 1);
    reply(p, 1, .rpc = rpc_reply(WORDS(70)));
    assert_contains(json(), "'procedure':'NFSv3 GETATTR','count':1,");
    assert_contains(json(), "'p50_seconds':0.000010000,'p99_seconds':0.000010000,");
    assert_contains(json(), "'bytes':80,'errors':{'NFS3ERR_STALE':1}");
}

CASE(an_interface_has_the_verbs_fields_of_its_description)
{
    capture.description = "ib0 verbs/1 device=mlx5_0 mtu=4096";
    idle_ms(0);
    assert_contains(json(), "'verbs':{'device':'mlx5_0','mtu':'4096'}");
}
