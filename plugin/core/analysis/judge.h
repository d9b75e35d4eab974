/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a family of rules is given besides its own state: the event, the evidence, and where findings go. Both
 * promises are kept here. A finding that the capture could have caused is not raised, and counts against
 * coverage instead.
 */
#ifndef RDM1_ANALYSIS_JUDGE_H
#define RDM1_ANALYSIS_JUDGE_H

#include "coverage.h"
#include "evidence.h"
#include "failures.h"
#include "listener.h"

enum {
    RDM1_MAX_CALLS = 1 << 18,
    /* Of the chunk lists that pending calls offer. */
    RDM1_MAX_OFFER_BYTES = 64 << 20,
    RDM1_DEFAULT_STALL_MS = 10000,
    RDM1_DEFAULT_MAX_MESSAGE = 16 << 20,
};

struct rdm1_analysis_options {
    uint32_t inline_threshold; /* 0: from private data, if any */
    uint32_t max_latency_us;   /* 0: none */
    uint32_t stall_ms;         /* 0: no call ever stalls or hangs */
    uint32_t max_message; /* the most chunk data that is kept for one message, for the listener's `whole` */
};

/* What all the connections of one capture share. */
struct rdm1_capture_state {
    struct rdm1_analysis_options options;
    struct rdm1_listener listener;
    struct rdm1_coverage coverage;
    struct rdm1_failures failures;
    size_t calls, offer_bytes, data_bytes; /* that are held */
    bool limits_told[3];
};

/* A call that awaits its reply: what any rule may know of it. */
struct rdm1_call {
    struct rdm1_exchange exchange;
    int side;
    int64_t end;     /* its position */
    int64_t after;   /* the responder's position, before which its reply cannot lie */
    uint64_t echoed; /* a bit for each of its faults that a reply may repeat */
    uint32_t version;
    rdm1_gap_set unjudged;
    bool faulty;                          /* it has an error, so a responder may drop it */
    bool repeated;                        /* its XID has come twice, so a reply may be to either */
    bool wrapped;                         /* by RPCSEC_GSS */
    bool unservable;                      /* on RDM1, it has chunks, whose data cannot move */
    bool acknowledged;                    /* by the responder's transport */
    enum rdm1_evidence_gap damage;        /* why not all of its Send was captured */
    enum rdm1_evidence_gap offer_unknown; /* why its chunks are not known */
    const struct rdm1_message *header;    /* a copy without the payload, when it offers chunks */
};

struct rdm1_judge {
    struct rdm1_sink sink;
    struct rdm1_capture_state *capture;
    const struct rdm1_evidence *evidence;
    const struct rdm1_event *event;
    /* Findings are made after this model, whose side, frame and XID a rule may change. */
    struct rdm1_finding model;
    struct rdm1_call *call;       /* at hand, or NULL */
    enum rdm1_evidence_gap doubt; /* why the event may not be what it seems */
    uint32_t errors;              /* that have been raised */
    enum rdm1_rule_id fault;      /* among them one that a responder must refuse, or RULE_COUNT */
    bool lawful;                  /* of the next finding */
    bool keeps;                   /* set this to have the next finding in `kept`, with a reference */
    struct rdm1_finding *kept;
};

void rdm1_judge_init(struct rdm1_judge *judge, struct rdm1_capture_state *capture,
                     const struct rdm1_evidence *evidence, const struct rdm1_event *event);
/* Findings are about this call from now on, and checks that cannot be made count against it. */
void rdm1_judge_call(struct rdm1_judge *judge, struct rdm1_call *call);

/* Whether `check` can be made, given the answer to its question. If not, that goes into the coverage. */
static inline bool rdm1_can_judge(struct rdm1_judge *judge, enum rdm1_rule_id check,
                                  enum rdm1_evidence_gap answer)
{
    if (answer != RDM1_CERTAIN)
        rdm1_coverage_limit(&judge->capture->coverage, rdm1_root_gap(judge->event->connection, answer),
                            judge->model.frame, check, judge->call ? &judge->call->unjudged : NULL);
    return answer == RDM1_CERTAIN;
}

/* The same for a check that rests on the peer having sent nothing just before the event, either. */
static inline bool rdm1_can_judge_absence(struct rdm1_judge *judge, enum rdm1_rule_id check,
                                          enum rdm1_evidence_gap answer)
{
    return rdm1_can_judge(judge, check, rdm1_either(answer, judge->event->unconfirmed));
}

/* Could this call have had its reply, and another taken its place with the same XID or memory, both unseen?
 */
enum rdm1_evidence_gap rdm1_xid_may_be_reused(const struct rdm1_evidence *evidence,
                                              const struct rdm1_call *call);

/* The sink for one finding about how an end reacted. A lawful reaction is not held against it. */
const struct rdm1_sink *rdm1_judge_reaction(struct rdm1_judge *judge, bool lawful);
/* The sink for one finding whose text will be brought up to date; take it with rdm1_judge_kept. */
const struct rdm1_sink *rdm1_judge_keep(struct rdm1_judge *judge);
/* NULL if it was not raised. */
struct rdm1_finding *rdm1_judge_kept(struct rdm1_judge *judge);

#endif
