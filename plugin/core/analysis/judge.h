/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a rule is given besides its own state: the event or deadline at hand, the evidence, and the way to
 * raise findings. A finding that the capture could have caused is not raised, and limits the coverage
 * instead.
 */
#ifndef RDM1_ANALYSIS_JUDGE_H
#define RDM1_ANALYSIS_JUDGE_H

#include "core/base/printable.h"
#include "core/nfs/summary.h"
#include "drops.h"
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
    struct rdm1_listeners listeners;
    bool assembles; /* a listener takes whole messages */
    struct rdm1_coverage coverage;
    struct rdm1_rule_set absent; /* an excerpt says that the whole capture has no finding of these rules */
    struct rdm1_failures failures;
    struct rdm1_drops drops;
    struct rdm1_drop_span between_files; /* the last two of a set, until it is known to be missing time */
    /* In merged recordings, the later clock goes on for this long after the earlier one has stopped. */
    int64_t lag_ns;
    bool end_unknown;    /* the capture has ended, and the file does not say when */
    GHashTable *links;   /* struct rdm1_link_state, by its hosts */
    GQueue recent_links; /* the same, the latest to make a call first */
    uint64_t link_count;
    uint32_t interface,
        port_rate_mbps; /* of the current packet; the rate is 0 when the file does not give it */
    struct rdm1_server_state *servers; /* what rules/loops.c knows across links, or NULL */
    GHashTable *plain_tcp;             /* likewise for rules/plain_tcp.c */
    uint64_t calls_between_lids;
    GSequence *deadlines; /* of connections, the earliest first */
    int64_t next_deadline_ns;
    uint64_t findings;                     /* that have been raised */
    size_t calls, offer_bytes, data_bytes; /* that are held */
    GQueue assemblies;                     /* that hold chunk data, the longest idle first */
    bool limits_raised[3];
};

/* A call that awaits its reply: what any rule may know of it. */
struct rdm1_call {
    struct rdm1_exchange exchange;
    int side;
    int64_t end;           /* its position */
    int64_t after;         /* the responder's position, before which its reply cannot lie */
    uint64_t data_offered; /* by Read chunks that hold DDP-eligible items */
    uint32_t version;
    uint32_t errors; /* that were raised on it. A responder may drop a call that has any. */
    struct rdm1_rule_set faults;
    enum rdm1_rule_id must_refuse; /* a fault for which it must be refused, or RULE_COUNT */
    rdm1_gap_set unjudged;
    bool has_chunks_on_rdm1;              /* on RDM1, it has chunks, whose data cannot move */
    enum rdm1_evidence_gap damage;        /* why not all of its Send was captured */
    enum rdm1_evidence_gap xid_shared;    /* why a reply with its XID may be to another call */
    enum rdm1_evidence_gap offer_unknown; /* why its chunks are not known */
    const struct rdm1_message *header;    /* a copy without the payload, when it offers chunks */
    struct rdm1_nfs_call nfs;             /* of a long call, once its position-zero chunk has been read */
};

struct rdm1_judge {
    struct rdm1_capture_state *capture;
    const struct rdm1_evidence *evidence;
    struct rdm1_connection *connection;
    const struct rdm1_event *event; /* NULL at a deadline */
    uint32_t frame;
    int64_t ns;
    struct rdm1_call *call;        /* that findings are about, and that a check which is off counts against */
    enum rdm1_evidence_gap doubt;  /* why the event may not be what it seems */
    uint32_t errors;               /* that have been raised on the event */
    enum rdm1_rule_id must_refuse; /* among them one for which a responder must refuse it, or RULE_COUNT */
};

static inline struct rdm1_judge rdm1_judge_of_event(struct rdm1_capture_state *capture,
                                                    const struct rdm1_evidence *evidence,
                                                    const struct rdm1_event *event)
{
    return (struct rdm1_judge){capture,      evidence,  event->connection,        event,
                               event->frame, event->ns, .must_refuse = RULE_COUNT};
}

/* A finding about the judge's event and call, which a rule may change before it raises it. */
struct rdm1_finding rdm1_draft(const struct rdm1_judge *judge, enum rdm1_rule_id rule);
/* Raises a finding that is closed. */
G_GNUC_PRINTF(3, 4)
void rdm1_raise(struct rdm1_judge *judge, const struct rdm1_finding *draft, const char *format, ...);
/* The same without a draft, for `size` bytes of the event's message. */
G_GNUC_PRINTF(5, 6)
void rdm1_find(struct rdm1_judge *judge, enum rdm1_rule_id rule, uint32_t at, uint32_t size,
               const char *format, ...);
/* The same for a message whose XID repeats that of the one in frame `original`. */
G_GNUC_PRINTF(4, 5)
void rdm1_find_repeat(struct rdm1_judge *judge, enum rdm1_rule_id rule, uint32_t original, const char *format,
                      ...);
/* Raises a finding that stays open, and returns a reference for rdm1_close or rdm1_withdraw; or NULL. */
G_GNUC_PRINTF(3, 4)
struct rdm1_finding *rdm1_open(struct rdm1_judge *judge, const struct rdm1_finding *draft, const char *format,
                               ...);
/* Notifies the listeners that an open finding has become another rule's. */
void rdm1_update(const struct rdm1_judge *judge, struct rdm1_finding *finding);
/* Each gives up the reference and sets *finding to NULL, unless it is NULL already. */
void rdm1_close(const struct rdm1_judge *judge, struct rdm1_finding **finding);
void rdm1_withdraw(const struct rdm1_judge *judge, struct rdm1_finding **finding);

/* Says that a finding which takes several exchanges may come to rest on the judge's call. */
static inline void rdm1_cite(const struct rdm1_judge *judge)
{
    RDM1_NOTIFY(&judge->capture->listeners, cited, &judge->call->exchange);
}

/* Whether `check` can be made despite `gap`, which is so only for RDM1_CERTAIN. Any other limits the
 * coverage. */
static inline bool rdm1_can_judge(struct rdm1_judge *judge, enum rdm1_rule_id check,
                                  enum rdm1_evidence_gap gap)
{
    if (gap != RDM1_CERTAIN)
        rdm1_coverage_limit(&judge->capture->coverage, rdm1_root_gap(judge->connection, gap),
                            judge->event || !judge->call ? judge->frame : judge->call->exchange.call_frame,
                            check, judge->call ? &judge->call->unjudged : NULL);
    return gap == RDM1_CERTAIN;
}

/* The same for a check that also rests on the peer having sent nothing just before the event. */
static inline bool rdm1_can_judge_absence(struct rdm1_judge *judge, enum rdm1_rule_id check,
                                          enum rdm1_evidence_gap gap)
{
    return rdm1_can_judge(judge, check, rdm1_either(gap, judge->event->unconfirmed));
}

/* Why the capture may lack both the call's reply and a later call with the same XID or memory. */
enum rdm1_evidence_gap rdm1_xid_may_be_reused(const struct rdm1_evidence *evidence,
                                              const struct rdm1_call *call);

#endif
