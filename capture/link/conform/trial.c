/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trial.h"

#include <inttypes.h>

#include "cli/signals.h"
#include "link/endpoint/deadline.h"

void trial_attach(struct trial *t)
{
    t->connections++;
    t->sent = NULL;
    t->sent_frame = t->received_frame = 0;
    analyser_attach(&t->analyser, t->endpoint);
    endpoint_record(t->endpoint, t->run->recording);
}

void trial_close(struct trial *t)
{
    endpoint_close(t->endpoint);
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

bool trial_is_over(const struct trial *t)
{
    return trial_failed(t) || t->aborted || (signals_stop_asked() && !t->cleaning_up);
}

static void note_sent(struct trial *t, const char *what, uint32_t frame_before, enum link_result result)
{
    t->sent = what;
    t->sent_frame = t->endpoint->events.frame > frame_before ? t->endpoint->events.frame : 0;
    t->received_frame = 0;
    if (result == LINK_TIMEOUT || result == LINK_UNFINISHED) {
        trial_conclude(t, RESULT_FAIL, "nothing: the peer has not read for %d ms",
                       t->run->options.timeout_ms);
    } else if (result == LINK_FAILED || result == LINK_TOO_LARGE) {
        g_autofree char *cause = endpoint_cause(t->endpoint, result);
        trial_abort(t, "%s", cause);
    }
}

void trial_send(struct trial *t, const char *what, GByteArray *const *messages, size_t count)
{
    uint32_t before = t->endpoint->events.frame;

    note_sent(t, what, before, endpoint_send(t->endpoint, messages, count, t->run->options.timeout_ms));
}

void trial_send_draft(struct trial *t, const char *what, struct draft *draft)
{
    g_autoptr(GByteArray) message = draft_build(draft);

    trial_send(t, what, &message, 1);
}

void trial_send_bytes(struct trial *t, const char *what, const uint8_t *bytes, size_t size,
                      const GByteArray *completed)
{
    uint32_t before = t->endpoint->events.frame;

    note_sent(t, what, before,
              endpoint_send_bytes(t->endpoint, bytes, size, completed, t->run->options.timeout_ms));
}

void trial_pause(struct trial *t, int ms)
{
    deadline_sleep(t->endpoint->config.cancel_fd, deadline_in(ms));
}

static void describe_list(GString *out, const char *name, const struct rdm1_list *list)
{
    if (list->chunks > 0)
        g_string_append_printf(out, ", %u %s chunk%s with %u segment%s and %" PRIu64 " bytes", list->chunks,
                               name, rdm1_plural(list->chunks), list->segments, rdm1_plural(list->segments),
                               list->bytes);
}

static char *describe_kind(const struct arrival *arrival, bool moves_chunks)
{
    const struct rdm1_message *m = &arrival->message;

    if (arrival->kind == ARRIVAL_CALL)
        return g_strdup("call");
    if (!arrival->faulty && m->proc == RDMA_NOMSG)
        return g_strdup("RDMA_NOMSG");
    if (!arrival->faulty && arrival_is_garbage_args_without_verifier(arrival))
        return g_strdup("reply, GARBAGE_ARGS without a verifier");
    /* arrival_classify rejects a reply with data in a Write chunk, but such a reply is valid over RDMA. */
    if (!arrival->faulty && arrival->kind == ARRIVAL_BAD_REPLY && moves_chunks)
        return g_strconcat("reply, ", rdm1_rpc_status_name(arrival_status(arrival)), NULL);
    return arrival_describe(arrival);
}

static void describe_message(struct trial *t)
{
    const struct rdm1_message *m = &t->arrival.message;
    g_autofree char *kind = describe_kind(&t->arrival, endpoint_can(t->endpoint, ENDPOINT_MOVES_CHUNKS));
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
    const struct endpoint *endpoint = t->endpoint;
    /*
     * One message is still received after the deadline, in case this process was scheduled late. Only one, so
     * that a flood cannot extend the wait.
     */
    enum link_result result = t->received_at >= deadline
                                  ? LINK_TIMEOUT
                                  : peer_receive(t->endpoint, &t->arrival, deadline_left_ms(deadline));

    t->received_at = clock_now();
    if (result == LINK_OK) {
        t->received_frame = endpoint->events.frame;
        describe_message(t);
        return EVENT_MESSAGE;
    }
    if (result == LINK_TIMEOUT) {
        t->received_frame = 0;
        if (endpoint->partial_frame > 0)
            g_snprintf(t->received, sizeof t->received, "%zu bytes of a frame, and not the rest within %d ms",
                       endpoint->partial_frame, t->run->options.timeout_ms);
        else
            g_snprintf(t->received, sizeof t->received, "nothing within %d ms", t->run->options.timeout_ms);
        return EVENT_SILENCE;
    }

    g_autofree char *cause = endpoint_cause(endpoint, result);
    t->received_frame = endpoint->events.frame;
    g_strlcpy(t->received, cause, sizeof t->received);
    if (result == LINK_FAILED)
        trial_abort(t, "%s", cause);
    return result == LINK_PEER_GONE ? EVENT_CLOSE : EVENT_END;
}

enum event trial_next(struct trial *t, int64_t deadline)
{
    enum event event = receive(t, deadline);

    if (t->analyser.finding) {
        g_autofree char *text = analyser_describe(&t->analyser, t->run->recording);
        t->received_frame = t->analyser.finding->frame;
        trial_conclude(t, RESULT_FAIL, "%s", text);
    } else if (event == EVENT_END) {
        trial_require(t, false);
    }
    return trial_is_over(t) ? EVENT_END : event;
}

void trial_conclude(struct trial *t, enum result result, const char *format, ...)
{
    struct outcome *o = &t->outcome;
    va_list arguments;

    if (trial_failed(t) || t->aborted)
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
    return !trial_is_over(t);
}

void trial_abort(struct trial *t, const char *format, ...)
{
    va_list arguments;

    if (t->aborted)
        return;
    t->aborted = true;
    g_free(t->stop);
    va_start(arguments, format);
    t->stop = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

struct outcome trial_take_outcome(struct trial *t)
{
    struct outcome outcome = t->outcome;

    t->outcome = (struct outcome){0};
    return outcome;
}

void outcome_clear(struct outcome *o)
{
    g_free(o->received);
    g_strfreev(o->stderr_tail);
    *o = (struct outcome){0};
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
