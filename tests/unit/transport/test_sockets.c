/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

/* Returns new peers on the ports of `old`. */
static struct peers *on_the_same_ports(const struct peers *old)
{
    struct peers *p = peers_new(old->transport);

    p->end[CLIENT].port = old->end[CLIENT].port;
    pause_ms(2000);
    return p;
}

CASE_ON(STREAMS, ports_that_are_used_again_carry_a_new_connection)
{
    struct peers *p = connected(transport);

    call(p, 1);
    exchange(set_up(on_the_same_ports(p)), 2);
    assert_int_equal(report()->connection_count, 2);
    assert_healthy();
}

CASE_ON(STREAMS, reused_ports_are_a_new_connection_though_the_handshake_was_lost)
{
    struct peers *p = granted(transport);

    disconnect(p, CLIENT);
    p = on_the_same_ports(p);
    UNSEEN(set_up(p));
    exchange(p, 2);
    assert_int_equal(report()->connection_count, 2);
    assert_int_equal(report()->messages, 4);
    assert_quiet();
}

CASE_ON(STREAMS, a_syn_that_is_sent_again_is_the_same_connection)
{
    struct peers *p = peers_new(transport);

    request_connection(p);
    pause_ms(1000);
    exchange(set_up(p), 1);
    assert_int_equal(report()->connection_count, 1);
    assert_healthy();
}

CASE(tcp_and_udp_on_the_same_ports_are_two)
{
    exchange(connected(RDM1_TCP), 1);
    capture.connections = 0;
    exchange(connected(RDM1_UDP), 2);
    assert_int_equal(report()->connection_count, 2);
}

CASE(a_mirrors_copy_of_a_datagram_is_no_message)
{
    granted(RDM1_UDP);
    copy_every_frame();
    assert_int_equal(report()->messages, 2);
}

CASE(a_datagram_that_is_sent_again_later_is_a_message)
{
    struct peers *p = connected(RDM1_UDP);

    p->ipv6 = true;
    call(p, 1);
    pause_ms(1000);
    exchange(p, 1);
    assert_int_equal(report()->messages, 3);
    assert_healthy();
}

CASE(on_a_port_that_the_user_names_anything_is_rdm1)
{
    struct rdm1_ports *ports = scratch_new(struct rdm1_ports);
    struct peers *p = connected(RDM1_TCP);
    uint32_t frame = send_bytes(p, CLIENT, TEXT("GET / HTTP/1.1\r\n"));

    assert_quiet();
    ports->forced[RDM1_TCP][p->end[SERVER].port] = true;
    options.ports = ports;
    assert_only(RULE_BAD_MAGIC, frame, CLIENT);
}

CASE(a_reset_with_a_number_of_its_own_rejects_the_syn_that_a_late_tap_shows_after_it)
{
    struct peers *p = peers_new(RDM1_IWARP);

    request_connection(p);
    receive(p, SERVER);
    send_segment(p, SERVER, RDM1_RST | RDM1_ACK, NO_BYTES);
    assert_string_equal(blame_anywhere(), "connection_rejected:server");
    swap_frames(1, 2);
    assert_string_equal(blame_anywhere(), "connection_rejected:server");
}
