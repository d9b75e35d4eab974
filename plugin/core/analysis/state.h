/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where each family of rules keeps its state for a connection and for a call. Only the files that hand events
 * to the families include this; a family sees its own part, and the judge.
 */
#ifndef RDM1_ANALYSIS_STATE_H
#define RDM1_ANALYSIS_STATE_H

#include "assembly.h"
#include "recent.h"
#include "rules/binding.h"
#include "rules/credits.h"
#include "rules/recovery.h"
#include "rules/stalls.h"
#include "rules/thresholds.h"
#include "timing.h"

struct rdm1_pending {
    struct rdm1_call call;
    GList link;
    uint64_t number;         /* among its requester's calls */
    uint32_t copies;         /* that took a credit */
    enum rdm1_rule_id fault; /* for which it must be refused, or RULE_COUNT */
    bool written_off;        /* its reply is taken to be among what the capture lacks */
    bool reported;           /* as unanswered, or as cut off by the close */
    bool moved_on;           /* it has been sent again on a later connection */
    enum rdm1_evidence_gap
        reply_hidden; /* why the capture may lack its reply, though no range could hold that */
    int64_t sent_ns;
    int64_t waited_before_ns;        /* on earlier connections, while they were open */
    struct rdm1_first_sending first; /* on an earlier connection; else its `connection` is NULL */
    struct rdm1_timing timing;
    struct rdm1_binding binding;
    struct rdm1_offer *offer;
    struct rdm1_assembly *assembly;
};

/* One end, as a sender and as a requester. Either end may call (RFC 8167). */
struct rdm1_side {
    GHashTable *by_xid;
    GQueue pending, written_off; /* each oldest first */
    GList *unacknowledged;       /* the first such of `pending` */
    struct rdm1_recent *answered;
    struct rdm1_recent *early_replies; /* to calls that had not been seen, each with its time */
    struct rdm1_recent *answerable;    /* messages that are no pending call, but that the peer may answer */
    int64_t reply_end;                 /* the position of the latest reply that it got */
    enum rdm1_evidence_gap resend_hidden; /* why a later connection may lack its calls, sent again */
    bool resending;                       /* its last call was one of an earlier connection's */
    bool closed;
    enum rdm1_evidence_gap close_unconfirmed;
    struct rdm1_credits credits;
    struct rdm1_offers offers;
    struct rdm1_operations operations;
    struct rdm1_recovery recovery;
    struct rdm1_stalls stalls;
};

struct rdm1_state {
    struct rdm1_capture_state *capture;
    struct rdm1_connection *connection;
    struct rdm1_evidence evidence;
    struct rdm1_thresholds thresholds;
    struct rdm1_side sides[2];
    bool mtu_checked, refused;
    bool listed; /* among its hosts' connections */
    uint32_t close_frame;
    bool down; /* it has closed or failed, at `down_ns` */
    int64_t down_ns;
    struct rdm1_state *earlier, *later; /* between the same hosts */
    GList link;
};

#endif
