/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "retries.h"

void rdm1_retries_begin(struct rdm1_retries *r, int64_t ns)
{
    *r = (struct rdm1_retries){1, ns, ns, .timed_ns = ns};
}

void rdm1_retries_add(struct rdm1_retries *r, const struct rdm1_connection *c, int64_t ns)
{
    /* ConnectX adapters retransmit after 2, 4, 8 and 16 ms without using up a retry. */
    bool timed_out = ns - r->timed_ns >= c->set_up.ack_timeout_ns / 4 * 3;

    if (timed_out && r->interval_count < RDM1_MAX_RETRIES)
        r->intervals[r->interval_count++] = ns - r->timed_ns;
    r->timed_ns = timed_out ? ns : r->timed_ns;
    r->last_ns = ns;
    r->transmissions++;
}

/* The sender's actual ACK timeout. InfiniBand allows up to four times the value in the REQ. */
static int64_t timeout_of(const struct rdm1_retries *r, const struct rdm1_connection *c)
{
    int64_t asked = c->set_up.ack_timeout_ns, shortest = r->interval_count > 0 ? RDM1_NEVER : asked;

    for (uint32_t i = 0; i < r->interval_count; i++)
        shortest = MIN(shortest, r->intervals[i]);
    return rdm1_has_queue_pairs(c->transport) && shortest > asked / 4 * 5 ? MIN(shortest, 4 * asked) : asked;
}

static uint32_t retries_used(const struct rdm1_retries *r, const struct rdm1_connection *c, int64_t timeout)
{
    uint32_t timed = 0;

    /* An interval of two timeouts means that the capture lost one transmission. */
    for (uint32_t i = 0; rdm1_has_queue_pairs(c->transport) && i < r->interval_count; i++)
        timed += 1U + (r->intervals[i] > timeout / 4 * 7);
    return c->set_up.ack_timeout_known ? timed : MAX(timed, r->transmissions - 1);
}

int64_t rdm1_retries_deadline(const struct rdm1_retries *r, const struct rdm1_connection *c, bool closing)
{
    if (r->transmissions == 0)
        return RDM1_NEVER;

    int64_t timeout = timeout_of(r, c);
    uint32_t allowed = CLAMP(c->set_up.retries, 1, RDM1_MAX_RETRIES), used = retries_used(r, c, timeout);
    if (used >= allowed)
        return closing ? r->first_ns : r->last_ns + timeout;
    /* The capture may have lost the first or the last transmission, so go by the time without an ACK. */
    if (used + 1 == allowed && used >= 2)
        return MAX(r->first_ns + (allowed + !closing) * timeout - timeout / 4,
                   closing ? 0 : r->last_ns + timeout);
    return RDM1_NEVER;
}
