/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "client_exit.h"

#include "link/endpoint/deadline.h"
#include "link/endpoint/socket/socket.h"
#include "responder_state.h"
#include "stderr_relay.h"

enum {
    POLL_MS = 2
};

/* Returns POLLRDHUP once the peer has closed, with POLLHUP if it reset the connection. No data is read. */
static int close_events(const struct link *link)
{
    struct pollfd fd = {link->fd, POLLRDHUP, 0};

    return poll(&fd, 1, 0) > 0 ? fd.revents : 0;
}

/*
 * Returns true if one of `events` occurs on `fd` before the deadline. The wait also ends when COMMAND ends,
 * or on an interrupt.
 */
static bool await_events(struct trial *t, struct process_group *group, int fd, short events, int64_t deadline)
{
    enum link_result result = LINK_TIMEOUT;

    for (process_group_poll(group); group->id && !process_group_failed(group); process_group_poll(group)) {
        result = socket_wait(&connection_of(t->endpoint)->link, fd, events,
                             deadline_first(deadline_in(POLL_MS), deadline));
        if (result != LINK_TIMEOUT || clock_now() >= deadline)
            break;
    }
    return result == LINK_OK;
}

void client_exit_await(struct trial *t, struct process_group *group)
{
    const struct link *link = &connection_of(t->endpoint)->link;
    int64_t silent_at = MAX(link->sent_at, link->received_at) + trial_quiet_ms(t) * MILLISECOND_NS;

    /* The client may still fail on the last message of the case. */
    if (!await_events(t, group, link->fd, POLLRDHUP, silent_at))
        return;
    /*
     * A process may exit long after it has closed its socket. If the client has reconnected, wait only for
     * the quiet time.
     */
    if (await_events(t, group, t->responder->listener.fd, POLLIN, trial_timeout(t)))
        await_events(t, group, -1, 0, trial_quiet(t));
}

static bool may_give_up(const struct trial *t)
{
    /*
     * TCP resets a connection that is closed with unread data, so a reset shows that the client never read
     * the valid reply.
     */
    return t->responder->provocation == PROVOKED ||
           (t->responder->provocation == VALID_REPLY_SENT &&
            (close_events(&connection_of(t->endpoint)->link) & POLLHUP));
}

void client_exit_judge(struct trial *t, const struct process_group *group, struct outcome *o)
{
    if (!process_group_failed(group))
        return;

    g_autofree char *how = process_group_describe_end(group);
    bool crashed = process_group_crashed(group);
    /*
     * A COMMAND that fails without connecting may be mistyped. That counts as a missing peer, and gives no
     * verdict.
     */
    bool at_fault = crashed || (t->endpoint->open && !may_give_up(t));

    if (at_fault && o->result != RESULT_FAIL) {
        g_clear_pointer(&o->received, g_free);
        o->result = RESULT_FAIL;
        o->sent = t->sent;
        o->sent_frame = t->run->recording ? t->sent_frame : 0;
    }
    outcome_append(o, "%s%s", crashed ? "a crash: " : at_fault ? "an exit during the case: " : "", how);
    o->always_must |= at_fault;
    o->command_failed = true;
    o->stderr_tail = stderr_relay_take_tail(t->responder->stderr_relay);
}
