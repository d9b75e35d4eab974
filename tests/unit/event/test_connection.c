/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/events.h"

static struct rdm1_connection *direction(int sender, uint32_t to_queue_pair)
{
    struct rdm1_connection *c = fake_connection(RDM1_ROCE);

    c->ends = sender == CLIENT ? c->ends : rdm1_reversed(&c->ends);
    c->ends.end[0].port = 0;
    c->ends.end[1].port = to_queue_pair;
    c->client = RDM1_NO_SIDE;
    return c;
}

CASE(without_set_up_7_transmissions_and_2_seconds_are_assumed)
{
    const struct rdm1_set_up *assumed = &fake_connection(RDM1_ROCE)->set_up;

    assert_int_equal(1 + assumed->retries, 7);
    assert_int_equal(assumed->ack_timeout_ns / (100 * RDM1_MILLISECOND), 21);
}

CASE(a_copy_of_a_request_is_no_repeat)
{
    struct rdm1_connection *c = fake_connection(RDM1_ROCE);

    rdm1_connection_requested(c, 0, 3, 10, false);
    rdm1_connection_requested(c, 0, 4, 11, true);
    rdm1_connection_requested(c, 0, 5, 50, false);
    assert_true(c->set_up.requests == 2 && c->set_up.frame == 3 && c->set_up.last_ns == 50);
}

CASE(a_merged_directions_end_is_named_from_the_whole_connection)
{
    struct rdm1_connection *other = direction(SERVER, 0x11), *kept = direction(CLIENT, 0x22);
    char text[RDM1_ENDPOINT_TEXT_SIZE];

    rdm1_connection_merge(kept, other);
    assert_int_equal(rdm1_connection_resolve(other, NULL)->id, 1);
    assert_string_equal(rdm1_connection_end(other, 0, text), "192.0.2.1 QP 0x22");
    assert_string_equal(rdm1_connection_end(kept, 0, text), "192.0.2.2 QP 0x11");
}
