/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "refusal.h"

#include "thresholds.h"

enum {
    CAUSE_SIZE = 200
};

static const struct rdm1_operation *find_refused(const struct rdm1_event *event,
                                                 const struct rdm1_operations *operations)
{
    static const uint8_t kinds[] = {[RDM1_REFUSED_SEND] = RDM1_EVENT_SEND,
                                    [RDM1_REFUSED_WRITE] = RDM1_EVENT_WRITE,
                                    [RDM1_REFUSED_READ] = RDM1_EVENT_READ};
    const struct rdm1_refusal *refusal = &event->refusal;
    const struct rdm1_operation *op = NULL;

    if (rdm1_has_queue_pairs(event->connection->transport))
        return rdm1_operations_at(operations, event->acked);
    if (refusal->refused > RDM1_REFUSED_READ)
        return NULL;
    for (uint32_t back = 0; (op = rdm1_operations_latest(operations, back)); back++)
        if (op->position < event->acked && (refusal->refused == RDM1_REFUSED_AT_POSITION ||
                                            (op->kind == kinds[refusal->refused] &&
                                             (refusal->number == 0 || op->number == refusal->number))))
            break;
    return op;
}

/* Each writes the likely cause, and returns whether it lies with the end that refused. */
static bool explain_send(const struct rdm1_judge *judge, const struct rdm1_operation *op,
                         char cause[CAUSE_SIZE])
{
    const struct rdm1_event *event = judge->event;
    uint32_t size = event->connection->set_up.announced[event->side].receive_size;

    size = size != 0 ? size : judge->capture->options.inline_threshold;
    if (size != 0 && op->length > size) {
        g_snprintf(cause, CAUSE_SIZE, "The Send is above the receive size of %u", size);
        return false;
    }
    if (op->conduct == RDM1_BROKE_RULES) {
        g_snprintf(cause, CAUSE_SIZE, "It was call %u in flight, beyond the grant of %u", op->inflight,
                   op->granted);
        return false;
    }
    if (size == 0 && !event->refusal.no_buffer) {
        g_snprintf(cause, CAUSE_SIZE,
                   "The Send is probably above the receive size, which no private data gives");
        return false;
    }
    g_snprintf(cause, CAUSE_SIZE, "%s, so its receiver had no receive posted for it, or too small a one",
               op->conduct == RDM1_KEPT_TO_RULES ? "The Send kept to the grant and the receive size"
                                                 : "The capture shows nothing wrong with the Send");
    return true;
}

static bool explain_transfer(const struct rdm1_operations *operations, const struct rdm1_operation *op,
                             char cause[CAUSE_SIZE])
{
    const struct rdm1_operation *send = NULL;

    for (uint32_t back = 0; (send = rdm1_operations_latest(operations, back)); back++)
        if (send->invalidates && send->invalidated == op->number && send->end <= op->position &&
            op->conduct != RDM1_KEPT_TO_RULES) {
            g_snprintf(cause, CAUSE_SIZE, "Its sender had invalidated handle 0x%08x itself, in frame %u",
                       op->number, send->frame);
            return false;
        }
    if (op->conduct == RDM1_KEPT_TO_RULES)
        g_snprintf(
            cause, CAUSE_SIZE,
            "It lay inside a segment on offer, so the requester had withdrawn handle 0x%08x early, as it "
            "does when a call is cancelled",
            op->number);
    else if (op->conduct == RDM1_BROKE_RULES)
        g_snprintf(cause, CAUSE_SIZE, "No pending call offers that memory of handle 0x%08x", op->number);
    else
        g_snprintf(cause, CAUSE_SIZE, "The capture lacks the call that may have offered handle 0x%08x",
                   op->number);
    return op->conduct != RDM1_BROKE_RULES;
}

void rdm1_refusal_report(struct rdm1_judge *judge, const struct rdm1_operations *operations)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_finding draft = rdm1_draft(judge, RULE_RDMA_REFUSED);
    const struct rdm1_operation *op = find_refused(event, operations);
    char refuser[RDM1_ENDPOINT_TEXT_SIZE], what[RDM1_OPERATION_TEXT_SIZE];
    char cause[CAUSE_SIZE] = "The capture does not show what was refused";
    /* Without the operation, only the code tells: a Send that had a receive was most likely too long for it.
     */
    bool refusers = !op ? event->refusal.refused != RDM1_REFUSED_SEND || event->refusal.no_buffer
                        : (op->kind == RDM1_EVENT_SEND ? explain_send(judge, op, cause)
                                                       : explain_transfer(operations, op, cause));

    rdm1_operation_text(op, event->connection->transport, what);
    if (event->refusal.refused == RDM1_REFUSED_NOTHING) {
        g_strlcpy(what, "to go on", sizeof what);
        g_strlcpy(cause, "The fault is in its own adapter or driver", sizeof cause);
    } else if (event->refusal.refused == RDM1_REFUSED_READ_RESPONSE) {
        g_strlcpy(what, "the response to its own RDMA Read", sizeof what);
        g_strlcpy(cause, "It had probably released the buffer early", sizeof cause);
    }
    draft.side = refusers ? event->side : !event->side;
    draft.has_xid = op && op->has_xid;
    draft.xid = op ? op->xid : 0;
    if (draft.has_xid)
        RDM1_NOTIFY(&judge->capture->listeners, serves, event->frame, draft.xid);
    rdm1_raise(judge, &draft, "%s refused %s with a %s: %s. %s",
               rdm1_host_text(&event->connection->ends.end[event->side], refuser), what, event->refusal.what,
               event->refusal.reason, cause);
}
