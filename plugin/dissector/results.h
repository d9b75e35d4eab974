/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the engine said of each packet. It runs on the first pass only; every pass, in any order, shows these
 * stored results. They are kept by frame number, since the engine also speaks of earlier packets. In a single
 * pass, only those of the current packet are kept.
 */
#ifndef RDM1_DISSECTOR_RESULTS_H
#define RDM1_DISSECTOR_RESULTS_H

#include "compat.h"

#include "core/analysis/listener.h"
#include "core/base/printable.h"
#include "core/codec/frame.h"
#include "core/transport/observer.h"
#include "kept.h"

enum {
    PROC_OTHER = RDMA_ERROR + 1
};

/* Shared by a call, its reply and its RDMA operations. */
struct exchange {
    uint32_t xid, call_frame, reply_frame;
    uint32_t conversation; /* in which the RPC dissector saw the call; 0 if it did not */
    uint32_t shown_in[2];  /* the whole call, and the whole reply; 0 unless they were reassembled */
    bool reply_inline;
    struct rdm1_procedure procedure;
    int64_t response_ns, transfer_ns;
    uint64_t offered, moved;
};

enum result_kind {
    RESULT_MESSAGE,
    RESULT_ANALYSIS, /* of an earlier packet's message, which had to wait for this one */
    RESULT_RPC,
    RESULT_FINDING,
    RESULT_PART,
    RESULT_TRANSFER,
    RESULT_PRIVATE_DATA,
    RESULT_XID, /* the packet belongs to that exchange */
    RESULT_RESEND,
};

enum visibility {
    SHOWN_ALWAYS,
    /* What belongs to an earlier packet stands there, but a single pass has left that behind. */
    SHOWN_ON_FIRST_PASS,
    SHOWN_ON_LATER_PASSES,
    SHOWN_AS_WITHDRAWN, /* a finding that an earlier packet of the first pass has shown */
};

struct result {
    struct result *next;
    uint8_t kind, visibility;
    bool from_peer; /* of the packet's sender */
    uint32_t xid;   /* if its kind has one */
};

/* A message that does not lie whole in the packet that shows it. */
struct reassembly {
    struct kept_bytes kept;
    uint32_t frame_count;
    uint32_t frames[];
};

struct chunk_totals {
    uint64_t bytes[3]; /* by enum rdm1_chunk_kind */
    bool present[3];
};

/* What the credits table needs of a struct rdm1_account_change. */
struct account {
    int64_t starved_ns;
    uint32_t grant;
    bool new_call, grants;
};

enum rpc_place {
    RPC_UNDECIDED,
    RPC_HERE,
    RPC_LATER, /* in a RESULT_RPC */
};

struct message_result {
    struct result head;
    const struct rdm1_connection *connection;
    struct exchange *exchange;
    struct finding_result *findings;
    struct reassembly *reassembly;
    const struct chunk_totals *chunks; /* NULL when there are none */
    struct account account;
    uint32_t frame;  /* that shows it */
    uint32_t offset; /* in the packet's data source, unless it is reassembled */
    uint32_t captured, length;
    uint32_t inflight, granted;
    uint32_t conversation; /* for the RPC dissector; 0 when the payload is not for it */
    uint8_t side, role, encoding, rpc_place;
    uint8_t proc; /* PROC_OTHER for an unknown one */
    bool analysed, has_grant, backchannel, lossy, cut;
    bool handed_off; /* `conversation` has been chosen */
};

struct analysis_result {
    struct result head;
    struct message_result *message;
};

/* An RPC message that is not shown with its header: it is reassembled, or a reply that waited for its call.
 */
struct rpc_result {
    struct result head;
    struct message_result *message;
    struct kept_bytes kept;
    uint32_t length;
    bool reassembled;
    uint32_t frame_count;
    uint32_t frames[]; /* that carried its chunks' data */
};

struct finding_result {
    struct result head;
    const struct rdm1_finding *finding;
    struct finding_result *sibling; /* the next of the same message */
};

struct part_result {
    struct result head;
    enum rdm1_part part;
    uint32_t offset, size;
    uint32_t reassembled_in;
};

struct transfer_result {
    struct result head;
    struct exchange *exchange;
    uint32_t chunk, segment, handle, start, length; /* as in struct rdm1_transfer_report */
    uint8_t kind;
    bool data;
};

struct resend_result {
    struct result head;
    uint32_t original; /* the frame of its first sending, or 0 */
};

struct private_data_result {
    struct result head;
    struct rdm1_private_data data; /* its `bytes` is stale */
    int offset;                    /* in the packet's data source; -1 when it lies elsewhere */
};

struct packet_results {
    struct result *last; /* of a circular list */
    const struct rdm1_connection *connection;
    uint8_t source; /* the number of the data source that offsets refer to */
    bool framed;    /* its flow was known for RDM1 when it came */
    uint8_t side;   /* of the connection, that sent it */
    bool psn_gap;
};

void results_init(void);
void results_cleanup(void);

/* Zeroed, and as lasting as the results. */
void *results_alloc(size_t size);

/* These make room, so what they return lasts until the next call of either. */
struct packet_results *results_of(uint32_t frame);
/* All zero but for its kind. In a single pass it lasts only until the next packet. */
void *results_add(uint32_t frame, enum result_kind kind, size_t size);
void results_link(uint32_t frame, struct result *result);
/* Before a packet's first pass. It may get the number of the last, which a read filter has dropped. */
void results_begin(uint32_t frame, bool single_pass);

/* Each lasts as long as the results from now on. */
void results_hold_connection(struct rdm1_connection *connection);
void results_hold_finding(struct rdm1_finding *finding);

/* All that have been raised, withdrawn ones too. */
const GPtrArray *results_findings(void);
bool results_has_finding(uint32_t frame, const struct rdm1_finding *finding);

/* NULL when nothing is known of the packet. */
const struct packet_results *results_find(uint32_t frame);
/* Step through what this pass shows of a packet. */
struct result *results_first(const packet_info *pinfo);
struct result *results_next(const packet_info *pinfo, const struct result *result);
/* The message whose analysis this result shows, or NULL. */
const struct message_result *results_analysed(const struct result *result);

static inline bool message_is_native(const struct message_result *message)
{
    return rdm1_is_native(message->connection->transport);
}

/* What stands before the message in its bytes. */
static inline uint32_t message_prefix(const struct message_result *message)
{
    return message_is_native(message) ? 0 : RDM1_PREFIX_SIZE;
}

#endif
