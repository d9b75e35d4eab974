/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static void from_switch(struct bytes body)
{
    capture_add(BYSTANDER, RDM1_LINK_ETHERNET,
                patched(ethernet(0x8808, filled(body, 46)), 6, SHORTS(0x200, 0, 0xfe)), false);
}

static struct bytes priority_pause(uint32_t priority, uint32_t quanta)
{
    return JOIN(SHORTS(0x0101, 1U << priority), zeros(2 * priority), SHORTS(quanta));
}

/*
 * Sends 30 calls that wait 10 ms each. The switch sends `stop` at the start of each wait, and `go` after
 * `paused_ms`.
 */
static void work(struct bytes stop, struct bytes go, int64_t paused_ms)
{
    struct peers *p = peers_new(RDM1_ROCE);

    p->end[CLIENT].dscp = p->end[SERVER].dscp = 26;
    exchange(set_up(p), 99);
    for (uint32_t xid = 1; xid <= 30; xid++) {
        call(p, xid);
        from_switch(stop);
        pause_ms(paused_ms);
        from_switch(go);
        pause_ms(10 - paused_ms);
        reply(p, xid);
    }
}

CASE(pfc_for_the_traffics_priority_is_a_note_and_a_share)
{
    work(priority_pause(3, 0xffff), priority_pause(3, 0), 3);
    assert_quiet();
    assert_says(RULE_PAUSE_FRAMES, "30 PFC frames for priority 3 stopped the server for 30% of the time");
    assert_says(RULE_PAUSE_FRAMES, "02:00:00:00:00:fe, a switch");
    assert_contains(diagnosis_line(RDM1_LINE_SPEED), "limited by pause frames");
}

CASE(pfc_for_another_priority_is_ignored)
{
    work(priority_pause(4, 0xffff), priority_pause(4, 0), 3);
    assert_count(RULE_PAUSE_FRAMES, 0);
    assert_contains(diagnosis_line(RDM1_LINE_SPEED), "limited by the server");
}

CASE(a_pause_that_nothing_lifts_lasts_for_its_quanta_at_the_ports_rate)
{
    work(SHORTS(1, 20000), NO_BYTES, 3);
    capture.description = "verbs/1 device=mlx5_0 port=1 lanes=4 speed=QDR";
    assert_count(RULE_PAUSE_FRAMES, 0);
    capture.description = "verbs/1 device=mlx5_0 port=1 lanes=1 speed=DDR";
    assert_says(RULE_PAUSE_FRAMES,
                "30 pause frames for all priorities stopped the server for 20% of the time");
}

static void lose_a_packet_of(int side, uint32_t server_dscp)
{
    struct peers *p = peers_new(RDM1_ROCE);

    p->end[CLIENT].dscp = 26;
    p->end[SERVER].dscp = server_dscp;
    set_up(p)->silent = true;
    call(p, 1);
    reply(p, 1);
    pause_ms(70);
    if (side != BYSTANDER)
        resend(p, side, ALL);
}

CASE(a_sender_that_loses_packets_in_another_class_than_its_peers)
{
    lose_a_packet_of(SERVER, 26);
    lose_a_packet_of(BYSTANDER, 0);
    assert_count(RULE_LOSSY_CLASS, 0);
    lose_a_packet_of(SERVER, 0);
    assert_whose(RULE_LOSSY_CLASS, SERVER);
    assert_says(RULE_LOSSY_CLASS, "with DSCP 0, while its peer uses DSCP 26");
}
