/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trial.h"

#include <inttypes.h>

#include "link/endpoint/deadline.h"
#include "link/endpoint/socket/socket.h"
#include "link/process.h"

void trial_attach(struct trial *t)
{
    t->connections++;
    t->sent = NULL;
    t->sent_frame = t->received_frame = 0;
    analyser_attach(&t->analyser, &t->connection, t->run);
}

void trial_close(struct trial *t)
{
    connection_close(&t->connection);
    analyser_detach(&t->analyser);
}

int64_t trial_timeout(const struct trial *t)
{
    return deadline_in(t->run->options.timeout_ms);
}

int trial_quiet_ms(const struct trial *t)
{
    return MIN(t->quiet_ms, t->run->options.timeout_ms);
}

int64_t trial_quiet(const struct trial *t)
{
    return deadline_in(trial_quiet_ms(t));
}

void trial_send(struct trial *t, const char *what, const uint8_t *bytes, size_t size)
{
    uint32_t before = t->analyser.frame;
    enum link_result result = link_send_bytes(&t->connection.link, bytes, size, t->run->options.timeout_ms);

    t->sent = what;
    t->sent_frame = t->analyser.frame > before ? t->analyser.frame : 0;
    t->received_frame = 0;
    if (result == LINK_TIMEOUT || result == LINK_UNFINISHED)
        trial_conclude(t, RESULT_FAIL, "nothing: the peer has not read for %d ms",
                       t->run->options.timeout_ms);
}

void trial_send_draft(struct trial *t, const char *what, struct draft *draft)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    draft_emit(bytes, draft);
    trial_send(t, what, bytes->data, bytes->len);
}

void trial_pause(struct trial *t, int ms)
{
    socket_wait(&t->connection.link, -1, 0, deadline_in(ms));
}

static void describe_list(GString *out, const char *name, const struct rdm1_list *list)
{
    if (list->chunks > 0)
        g_string_append_printf(out, ", %u %s chunk%s with %u segment%s and %" PRIu64 " bytes", list->chunks,
                               name, rdm1_plural(list->chunks), list->segments, rdm1_plural(list->segments),
                               list->bytes);
}

static void describe_message(struct trial *t)
{
    const struct rdm1_message *m = &t->arrival.message;
    g_autofree char *kind = t->arrival.kind == ARRIVAL_CALL               ? g_strdup("call")
                            : m->proc == RDMA_NOMSG && !t->arrival.faulty ? g_strdup("RDMA_NOMSG")
                                                                          : arrival_describe(&t->arrival);
    g_autoptr(GString) out = g_string_new(kind);

    g_string_append_printf(out, ", XID 0x%08x, version %u, credit %u", m->xid, m->version, m->credit);
    describe_list(out, "Read", &m->reads);
    describe_list(out, "Write", &m->writes);
    describe_list(out, "Reply", &m->reply);
    if (!rdm1_has_chunks(m) && m->proc == RDMA_MSG)
        g_string_append(out, ", no chunks");
    g_strlcpy(t->received, out->str, sizeof t->received);
}

static enum event receive(struct trial *t, int64_t deadline)
{
    const struct link *link = &t->connection.link;
    /* One message is taken after the deadline, in case this process was late; a flood gets no further. */
    enum link_result result = t->received_at >= deadline ? LINK_TIMEOUT
                                                         : connection_receive(&t->connection, &t->arrival,
                                                                              deadline_left_ms(deadline));

    t->received_at = clock_now();
    if (result == LINK_OK) {
        t->received_frame = t->analyser.frame;
        describe_message(t);
        return EVENT_MESSAGE;
    }
    if (result == LINK_TIMEOUT) {
        t->received_frame = 0;
        if (link_unread(link) > 0)
            g_snprintf(t->received, sizeof t->received, "%zu bytes of a frame, and not the rest within %d ms",
                       link_unread(link), t->run->options.timeout_ms);
        else
            g_snprintf(t->received, sizeof t->received, "nothing within %d ms", t->run->options.timeout_ms);
        return EVENT_SILENCE;
    }

    g_autofree char *cause = connection_cause(link, result);
    t->received_frame = t->analyser.frame;
    g_strlcpy(t->received, cause, sizeof t->received);
    return result == LINK_PEER_GONE ? EVENT_CLOSE : EVENT_END;
}

enum event trial_next(struct trial *t, int64_t deadline)
{
    enum event event = receive(t, deadline);

    if (t->analyser.finding) {
        g_autofree char *text = analyser_describe(&t->analyser);
        t->received_frame = t->analyser.finding->frame;
        trial_conclude(t, RESULT_FAIL, "%s", text);
    } else if (event == EVENT_END) {
        trial_require(t, false);
    }
    return trial_failed(t) || stop_requested() ? EVENT_END : event;
}

void trial_conclude(struct trial *t, enum result result, const char *format, ...)
{
    struct outcome *o = &t->outcome;
    va_list arguments;

    if (trial_failed(t))
        return;
    g_free(o->received);
    va_start(arguments, format);
    *o = (struct outcome){.result = result, .received = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    if (result != RESULT_FAIL)
        return;
    o->sent = t->sent;
    if (t->run->recording) {
        o->sent_frame = t->sent_frame;
        o->received_frame = t->received_frame;
    }
}

bool trial_require(struct trial *t, bool right)
{
    trial_conclude(t, right ? RESULT_PASS : RESULT_FAIL, "%s", t->received);
    return !trial_failed(t);
}

struct outcome trial_take_outcome(struct trial *t)
{
    struct outcome outcome = t->outcome;

    t->outcome = (struct outcome){0};
    return outcome;
}

void outcome_clear(struct outcome *o)
{
    g_clear_pointer(&o->received, g_free);
    g_clear_pointer(&o->stderr_tail, g_strfreev);
}

void outcome_append(struct outcome *o, const char *format, ...)
{
    g_autofree char *before = o->received;
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *event = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    o->received = before ? g_strconcat(before, "; then ", event, NULL) : g_steal_pointer(&event);
}
