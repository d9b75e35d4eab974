/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "client_exit.h"

#include "link/endpoint/deadline.h"
#include "link/endpoint/socket/socket.h"
#include "stderr_relay.h"

enum {
    POLL_MS = 2
};

/* POLLRDHUP once the peer has closed, and POLLHUP too if it reset the connection. Nothing is read. */
static int close_events(const struct link *link)
{
    struct pollfd fd = {link->fd, POLLRDHUP, 0};

    return poll(&fd, 1, 0) > 0 ? fd.revents : 0;
}

/* Ends early when the command fails or is gone, or on an interrupt. True if `fd` has had these events. */
static bool await_events(struct trial *t, struct child *child, int fd, short events, int64_t deadline)
{
    enum link_result result = LINK_TIMEOUT;

    for (child_poll(child); child->group && !child_failed(child); child_poll(child)) {
        result = socket_wait(&t->connection.link, fd, events, deadline_first(deadline_in(POLL_MS), deadline));
        if (result != LINK_TIMEOUT || clock_now() >= deadline)
            break;
    }
    return result == LINK_OK;
}

void client_exit_await(struct trial *t, struct child *child)
{
    const struct link *link = &t->connection.link;
    int64_t silent_at = MAX(link->sent_at, link->received_at) + trial_quiet_ms(t) * MILLISECOND_NS;

    /* The client may yet fail on the last message of the case. */
    if (!await_events(t, child, link->fd, POLLRDHUP, silent_at))
        return;
    /* A process may exit long after its close. One that has connected again is only watched for a moment. */
    if (await_events(t, child, t->listener.fd, POLLIN, trial_timeout(t)))
        await_events(t, child, -1, 0, trial_quiet(t));
}

static bool may_give_up(const struct trial *t)
{
    /* TCP resets a connection that is closed with data unread: a slow client never saw the good reply. */
    return t->provocation == PROVOKED ||
           (t->provocation == GOOD_REPLY_SENT && (close_events(&t->connection.link) & POLLHUP));
}

void client_exit_judge(struct trial *t, const struct child *child, struct outcome *o)
{
    if (!child_failed(child))
        return;

    g_autofree char *how = child_describe_failure(child);
    bool crashed = child_crashed(child);
    /* A command that fails without connecting may be mistyped, so that is a missing peer and no verdict. */
    bool at_fault = crashed || (t->connection.link.state == LINK_OPEN && !may_give_up(t));

    if (at_fault && o->result != RESULT_FAIL) {
        g_clear_pointer(&o->received, g_free);
        o->result = RESULT_FAIL;
        o->sent = t->sent;
        o->sent_frame = t->run->recording ? t->sent_frame : 0;
    }
    outcome_append(o, "%s%s", crashed ? "a crash: " : at_fault ? "an exit in mid-case: " : "", how);
    o->always_must |= at_fault;
    o->command_failed = true;
    o->stderr_tail = stderr_relay_take_tail(t->stderr_relay);
}
