/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "refusal.h"

#include "thresholds.h"

enum {
    REASON_SIZE = 200
};

static const char withdrawn_advice[] = "A requester withdraws a handle early when it gives a call up: look "
                                       "for a killed process or a forced unmount on it.";
static const char adapter_advice[] = "The fault is inside the refusing end: read its kernel log, and look at "
                                     "its adapter's driver and firmware.";
static const char lost_call_caveat[] = "; but the capture may lack a call that offered the memory again";
static const char size_advice[] =
    "Compare the sender's inline threshold with the receive size that its peer posts.";

/* Why an operation was refused, as far as the error code and the capture show. */
struct explanation {
    bool blames_refuser; /* the refusing end is at fault, and not the sender of the operation */
    /* The blame rests on a call not having been made, which no later packet of the requester confirms. */
    bool awaits_drop_count;
    const char *advice;
    char reason[REASON_SIZE];
};

G_GNUC_PRINTF(3, 4)
static struct explanation explained(bool blames_refuser, const char *advice, const char *format, ...)
{
    struct explanation explanation = {blames_refuser, .advice = advice};
    va_list arguments;

    va_start(arguments, format);
    g_vsnprintf(explanation.reason, sizeof explanation.reason, format, arguments);
    va_end(arguments);
    return explanation;
}

static const struct rdm1_operation *find_refused(const struct rdm1_judge *judge,
                                                 const struct rdm1_operations *operations)
{
    const struct rdm1_event *event = judge->event;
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
        if (op->position < event->acked &&
            !(refusal->code == RDM1_CODE_ACCESS && op->kind == RDM1_EVENT_SEND && !op->invalidates) &&
            (refusal->refused == RDM1_REFUSED_AT_POSITION ||
             (op->kind == kinds[refusal->refused] &&
              (refusal->number == 0 || op->number == refusal->number))))
            break;
    /* If the Terminate does not name the operation, it may be for a later one that the capture lacks. */
    return op && refusal->refused == RDM1_REFUSED_AT_POSITION &&
                   rdm1_hides_operation(judge->evidence, !event->side, op->end) != RDM1_CERTAIN
               ? NULL
               : op;
}

static struct explanation explain_invalidation(const struct rdm1_operation *op)
{
    if (op->invalidation == RDM1_BROKE_RULES)
        return explained(false, NULL, "The Send invalidates handle 0x%08x, which its call did not offer",
                         op->invalidated);
    return explained(true, withdrawn_advice,
                     "The Send invalidates handle 0x%08x, which the requester had %swithdrawn already",
                     op->invalidated, op->invalidation == RDM1_KEPT_TO_RULES ? "" : "probably ");
}

static struct explanation explain_send(const struct rdm1_judge *judge, const struct rdm1_operation *op)
{
    const struct rdm1_event *event = judge->event;
    enum rdm1_refusal_code code = event->refusal.code;
    uint32_t size = judge->connection->set_up.announced[event->side].receive_size;
    uint32_t agreed = rdm1_threshold(judge->capture, judge->connection, !event->side);

    size = size != 0 ? size : judge->capture->options.inline_threshold;
    if (size != 0 && op->length > size)
        return explained(false, size_advice, "The Send is above the receive size of %u", size);
    if (agreed != 0 && op->length > agreed && code != RDM1_CODE_ACCESS)
        return explained(false, size_advice, "The Send is above the size of %u that set-up agreed on",
                         agreed);
    if (op->invalidates && code != RDM1_CODE_NO_BUFFER && code != RDM1_CODE_TOO_LONG &&
        (size != 0 || op->length <= RDM1_DEFAULT_THRESHOLD))
        return explain_invalidation(op);
    if (code == RDM1_CODE_ACCESS)
        return explained(true, adapter_advice,
                         "A Send names no memory, so the receive that was posted for it is at fault");
    if (op->conduct == RDM1_BROKE_RULES)
        return explained(false, "The requester must keep to the credits that it is granted.",
                         "The Send was call %u in flight, beyond the grant of %u", op->inflight, op->granted);
    if (code == RDM1_CODE_NO_BUFFER)
        return explained(
            true, rdm1_rules[RULE_RECEIVER_NOT_READY].advice,
            "%s, so its receiver had no receive posted for it",
            op->conduct == RDM1_KEPT_TO_RULES
                ? "The Send kept to the grant"
                : "The capture does not show whether the grant allowed the Send; probably it did");
    if (size == 0)
        return explained(false, size_advice,
                         "The Send is probably above the receive size, which no private data gives");
    return explained(
        true, size_advice,
        "The Send kept to the receive size of %u, so its receiver had probably posted too small a receive",
        size);
}

/* The number of RDMA Reads that were outstanding when `read` was sent, including `read`. */
static uint32_t reads_outstanding(const struct rdm1_operations *operations, const struct rdm1_operation *read)
{
    const struct rdm1_operation *op = NULL;
    uint32_t count = 0;

    for (uint32_t back = 0; (op = rdm1_operations_latest(operations, back)); back++)
        count += op->kind == RDM1_EVENT_READ && op->end <= read->end && op->end > read->acked;
    return count;
}

/* Explains an error code that blames the request itself, and not the memory that it names. */
static struct explanation explain_request(const struct rdm1_judge *judge,
                                          const struct rdm1_operations *operations,
                                          const struct rdm1_operation *op)
{
    static const char advice[] =
        "The sender must keep its RDMA Reads within the responder resources that its peer's set-up gives.";
    uint32_t allowed = judge->connection->set_up.max_reads[judge->event->side];
    bool counted = rdm1_has_queue_pairs(judge->connection->transport);

    if (op->kind != RDM1_EVENT_READ)
        return explained(false, NULL,
                         "The code says that the request was malformed, as when its packets disagree with "
                         "its length or the path MTU");
    if (counted && allowed != 0 && reads_outstanding(operations, op) > allowed)
        return explained(false, advice,
                         "The request was RDMA Read %u outstanding, and the connection's set-up allows %u",
                         reads_outstanding(operations, op), allowed);
    if (allowed != 0)
        return explained(false, advice,
                         "The sender probably had more RDMA Reads outstanding than the %u that set-up allows",
                         allowed);
    return explained(false, advice,
                     "The sender probably had more RDMA Reads outstanding than its peer serves");
}

/*
 * Blames the sender of an operation on memory that no call offers. The loss of a requester's last call leaves
 * no trace, so it is allowed for if the capture lacks other packets.
 */
static struct explanation unless_call_was_lost(const struct rdm1_judge *judge,
                                               const struct rdm1_operation *op,
                                               struct explanation explanation)
{
    const bool lossy = judge->connection->has_holes || rdm1_totals_of(judge->connection)->gaps > 0 ||
                       judge->capture->coverage.dropped_packets > 0;

    if (op->offer_in_doubt || (op->unconfirmed && lossy))
        g_strlcat(explanation.reason, lost_call_caveat, sizeof explanation.reason);
    else
        explanation.awaits_drop_count = op->unconfirmed;
    return explanation;
}

static struct explanation explain_access(const struct rdm1_judge *judge,
                                         const struct rdm1_operations *operations,
                                         const struct rdm1_operation *op)
{
    const struct rdm1_operation *send = NULL;

    for (uint32_t back = 0; (send = rdm1_operations_latest(operations, back)); back++)
        if (send->invalidates && send->invalidated == op->number && send->end <= op->position &&
            op->conduct != RDM1_KEPT_TO_RULES)
            return unless_call_was_lost(
                judge, op,
                explained(false, NULL, "The sender had invalidated handle 0x%08x itself, in frame %u",
                          op->number, send->frame));
    if (op->conduct == RDM1_KEPT_TO_RULES)
        return explained(
            true, withdrawn_advice,
            "The operation lay inside an offered segment, so the requester had %swithdrawn handle 0x%08x "
            "early, as it does when a call is cancelled",
            op->offer_in_doubt ? "probably " : "", op->number);
    if (op->conduct == RDM1_BROKE_RULES)
        return unless_call_was_lost(
            judge, op,
            explained(false, NULL, "No pending call offers that memory of handle 0x%08x", op->number));
    return explained(
        true, NULL,
        "The capture lacks the call that may have offered handle 0x%08x, so either end may be at fault",
        op->number);
}

static struct explanation explain(const struct rdm1_judge *judge, const struct rdm1_operations *operations,
                                  const struct rdm1_operation *op)
{
    const struct rdm1_refusal *refusal = &judge->event->refusal;
    bool bad_request = refusal->code == RDM1_CODE_INVALID_REQUEST || refusal->code == RDM1_CODE_TOO_LONG ||
                       (refusal->code == RDM1_CODE_NO_BUFFER && refusal->refused == RDM1_REFUSED_READ);

    if (refusal->code == RDM1_CODE_OPERATIONAL)
        return explained(true, adapter_advice, "The fault is in the refusing end's own adapter or driver");
    if (refusal->code == RDM1_CODE_DAMAGED)
        return explained(false, "Look for corruption on the path, and at the sender's adapter.",
                         "The bytes were damaged by their sender or on the path");
    if (refusal->refused == RDM1_REFUSED_READ_RESPONSE)
        return explained(true, NULL, "The refusing end had probably released the buffer early");
    if (!op && refusal->code == RDM1_CODE_UNKNOWN)
        return explained(true, NULL,
                         "The capture does not show what was refused, so either end may be at fault");
    if (!op)
        return explained(
            !bad_request, NULL,
            "The capture does not show what was refused, so the blame rests on the error code alone");
    if (op->kind == RDM1_EVENT_SEND)
        return explain_send(judge, op);
    return bad_request ? explain_request(judge, operations, op) : explain_access(judge, operations, op);
}

struct rdm1_finding *rdm1_raise_refusal(struct rdm1_judge *judge, const struct rdm1_operations *operations)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_operation *op = find_refused(judge, operations);
    struct explanation explanation = explain(judge, operations, op);
    struct rdm1_finding draft = rdm1_draft(judge, RULE_RDMA_REFUSED);
    char refuser[RDM1_ENDPOINT_TEXT_SIZE], text[RDM1_OPERATION_TEXT_SIZE];
    const char *what = event->refusal.refused == RDM1_REFUSED_NOTHING ? "to continue"
                       : event->refusal.refused == RDM1_REFUSED_READ_RESPONSE
                           ? "the response to its own RDMA Read"
                           : rdm1_operation_text(op, event->connection->transport, text);

    draft.side = explanation.blames_refuser ? event->side : !event->side;
    draft.advice = explanation.advice;
    draft.has_xid = op && op->has_xid;
    draft.xid = op ? op->xid : 0;
    if (draft.has_xid)
        RDM1_NOTIFY(&judge->capture->listeners, serves, event->frame, draft.xid);

    struct rdm1_finding *finding =
        rdm1_open(judge, &draft, "%s refused %s with a %s: %s. %s",
                  rdm1_host_text(&event->connection->ends.end[event->side], refuser), what,
                  event->refusal.what, event->refusal.reason, explanation.reason);
    if (!explanation.awaits_drop_count)
        rdm1_close(judge, &finding);
    return finding;
}

void rdm1_close_refusal(const struct rdm1_judge *judge, struct rdm1_finding **finding)
{
    if (*finding && judge->capture->coverage.dropped_packets > 0) {
        g_autofree char *text = g_strdup((*finding)->text);

        rdm1_finding_reword(*finding, "%s%s", text, lost_call_caveat);
    }
    rdm1_close(judge, finding);
}

void rdm1_check_lost_terminate(struct rdm1_judge *judge, const struct rdm1_operations *operations, int side)
{
    const struct rdm1_operation *last = rdm1_operations_latest(operations, 0);

    if (judge->connection->transport == RDM1_IWARP)
        rdm1_can_judge(judge, RULE_RDMA_REFUSED,
                       rdm1_hides_message(judge->evidence, side, last ? last->end : RDM1_NO_POSITION));
}
