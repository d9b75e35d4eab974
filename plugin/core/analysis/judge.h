/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The context that a rule gets besides its own state: the current event or deadline, the evidence, and the
 * functions that raise findings. If a gap in the capture could explain a fault, no finding is raised, and the
 * check is recorded as skipped.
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
    /* The memory for the chunk lists of all pending calls. */
    RDM1_MAX_OFFER_BYTES = 64 << 20,
    RDM1_DEFAULT_STALL_MS = 10000,
    RDM1_DEFAULT_MAX_MESSAGE = 16 << 20,
};

struct rdm1_analysis_options {
    uint32_t inline_threshold; /* 0: use the private data, if there is any */
    uint32_t max_latency_us;   /* 0: no limit */
    uint32_t stall_ms;         /* 0: no call ever stalls or hangs */
    uint32_t max_message;      /* the most chunk data that is kept for one reassembled message */
};

/* A finding that the whole capture has, as an excerpt records it. */
struct rdm1_proven {
    uint32_t frame; /* 0 if there is none */
    enum rdm1_rule_id rule;
    uint32_t xid;
};

/* The state that all the connections of one capture share. */
struct rdm1_capture_state {
    struct rdm1_analysis_options options;
    struct rdm1_listeners listeners;
    bool assembles; /* a listener wants reassembled messages */
    struct rdm1_coverage coverage;
    struct rdm1_rule_set absent; /* an excerpt says that the whole capture has no finding of these rules */
    struct rdm1_proven proven;
    struct rdm1_failures failures;
    struct rdm1_drops drops;
    /* The time between the last two files of a set, until a gap shows that packets are missing there. */
    struct rdm1_drop_span between_files;
    /*
     * In merged recordings, the difference between the two clocks. The later recording goes on for this long
     * after the earlier one has stopped.
     */
    int64_t lag_ns;
    int64_t step_ns;     /* when the clock was last set back, or 0; a wait across that time seems too short */
    bool end_unknown;    /* the capture has ended, and the file does not say when */
    GHashTable *links;   /* of struct rdm1_link_state, by hosts */
    GQueue recent_links; /* the same links, starting with the one that made the latest call */
    uint64_t link_count;
    uint32_t interface, port_rate_mbps; /* the current packet's interface, and its rate or 0 */
    struct rdm1_server_state *servers;  /* the state of rules/server_state.c, or NULL */
    GHashTable *plain_tcp;              /* the state of rules/plain_tcp.c, or NULL */
    uint64_t calls_between_lids;
    GSequence *deadlines; /* of struct rdm1_state, the earliest deadline first */
    int64_t next_deadline_ns;
    uint64_t findings;                     /* the number raised so far */
    size_t calls, offer_bytes, data_bytes; /* the amounts now in memory */
    struct rdm1_pending *spare_call;       /* the memory of the latest call to end, or NULL */
    GQueue assemblies;                     /* those that hold chunk data, the longest idle first */
    bool limits_raised[3];
};

/* The part of a pending call that every rule may use. */
struct rdm1_call {
    struct rdm1_exchange exchange;
    int side;
    int64_t end;           /* the position of the call's end */
    int64_t after;         /* the responder's position after which the reply must come */
    uint64_t data_offered; /* the bytes in Read chunks that hold DDP-eligible items */
    uint32_t version;
    uint32_t errors; /* the number of errors raised on the call; a responder may drop a call that has any */
    struct rdm1_rule_set faults;
    enum rdm1_rule_id must_refuse; /* a fault for which the responder must refuse the call, or RULE_COUNT */
    rdm1_gap_set unjudged;
    bool has_chunks_on_rdm1;           /* the call has chunks, but is on RDM1, which cannot move their data */
    enum rdm1_evidence_gap damage;     /* the gap, if any, that hides part of the call's Send */
    enum rdm1_evidence_gap xid_shared; /* the gap, if any, that could hide another call with this XID */
    enum rdm1_evidence_gap offer_unknown; /* the gap, if any, that hides the call's chunks */
    const struct rdm1_message *header;    /* a copy of the header, if the call offers Write or Reply chunks */
    struct rdm1_nfs_call nfs; /* for a long call, this is filled in when the position-zero chunk is read */
};

struct rdm1_judge {
    struct rdm1_capture_state *capture;
    const struct rdm1_evidence *evidence;
    struct rdm1_connection *connection;
    const struct rdm1_event *event; /* NULL at a deadline */
    uint32_t frame;
    int64_t ns;
    struct rdm1_call *call;       /* the call that findings and skipped checks are attributed to, or NULL */
    enum rdm1_evidence_gap doubt; /* the gap, if any, that makes the event itself unreliable */
    uint32_t errors;              /* the number of errors raised on the event */
    /* One of those errors that obliges the responder to refuse the call, or RULE_COUNT. */
    enum rdm1_rule_id must_refuse;
};

static inline struct rdm1_judge rdm1_judge_of_event(struct rdm1_capture_state *capture,
                                                    const struct rdm1_evidence *evidence,
                                                    const struct rdm1_event *event)
{
    return (struct rdm1_judge){capture,      evidence,  event->connection,        event,
                               event->frame, event->ns, .must_refuse = RULE_COUNT};
}

/* A draft of a finding about the judge's event and call. A rule may change the draft before raising it. */
struct rdm1_finding rdm1_draft(const struct rdm1_judge *judge, enum rdm1_rule_id rule);
/* Raises a closed finding. */
G_GNUC_PRINTF(3, 4)
void rdm1_raise(struct rdm1_judge *judge, const struct rdm1_finding *draft, const char *format, ...);
/* Raises a closed finding about `size` bytes at offset `at` of the current message. */
G_GNUC_PRINTF(5, 6)
void rdm1_find(struct rdm1_judge *judge, enum rdm1_rule_id rule, uint32_t at, uint32_t size,
               const char *format, ...);
/* Raises a closed finding about a message that repeats the XID of the one in frame `original`. */
G_GNUC_PRINTF(4, 5)
void rdm1_find_repeat(struct rdm1_judge *judge, enum rdm1_rule_id rule, uint32_t original, const char *format,
                      ...);
/*
 * Raises an open finding. Returns a reference for rdm1_close or rdm1_withdraw, or NULL if the event is in
 * doubt.
 */
G_GNUC_PRINTF(3, 4)
struct rdm1_finding *rdm1_open(struct rdm1_judge *judge, const struct rdm1_finding *draft, const char *format,
                               ...);
/* Notifies the listeners that an open finding has changed its rule. */
void rdm1_update(const struct rdm1_judge *judge, struct rdm1_finding *finding);
/* Each releases the reference and sets *finding to NULL. Neither does anything if *finding is NULL. */
void rdm1_close(const struct rdm1_judge *judge, struct rdm1_finding **finding);
void rdm1_withdraw(const struct rdm1_judge *judge, struct rdm1_finding **finding);

/*
 * Notifies the listeners that the judge's call may become evidence for a finding that spans several
 * exchanges.
 */
static inline void rdm1_cite(const struct rdm1_judge *judge)
{
    RDM1_NOTIFY(&judge->capture->listeners, cited, &judge->call->exchange);
}

/* Whether an excerpt says that the whole capture has this finding on the current event. */
static inline bool rdm1_is_proven(const struct rdm1_judge *judge, enum rdm1_rule_id rule)
{
    const struct rdm1_proven *proven = &judge->capture->proven;
    const struct rdm1_event *event = judge->event;

    /* One TCP segment can hold several messages. */
    return event && event->frame == proven->frame && rule == proven->rule &&
           (event->kind != RDM1_EVENT_SEND || event->send.message->xid == proven->xid);
}

/* The part of rdm1_can_judge that handles a gap. */
bool rdm1_can_judge_despite(struct rdm1_judge *judge, enum rdm1_rule_id check, enum rdm1_evidence_gap gap);

/*
 * Returns true if `gap` is RDM1_CERTAIN, or if an excerpt says that the whole capture proved this fault.
 * Otherwise records `check` as skipped, and returns false.
 */
static inline bool rdm1_can_judge(struct rdm1_judge *judge, enum rdm1_rule_id check,
                                  enum rdm1_evidence_gap gap)
{
    return gap == RDM1_CERTAIN || rdm1_can_judge_despite(judge, check, gap);
}

/* As rdm1_can_judge, for a check that also needs proof that the peer sent nothing just before the event. */
static inline bool rdm1_can_judge_absence(struct rdm1_judge *judge, enum rdm1_rule_id check,
                                          enum rdm1_evidence_gap gap)
{
    return rdm1_can_judge(judge, check, rdm1_either(gap, judge->event->unconfirmed));
}

/* The gap that could hide both the call's reply and a later call that reuses its XID or its memory. */
enum rdm1_evidence_gap rdm1_xid_may_be_reused(const struct rdm1_evidence *evidence,
                                              const struct rdm1_call *call);

#endif
