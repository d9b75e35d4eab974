/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Stores the engine's results for each packet. The engine runs only on the first pass; every pass, in any
 * order, displays these results. They are indexed by frame number, since the engine also adds results to
 * earlier packets. In a single pass, only the current packet's results are kept.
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

/* The state that a call, its reply and its RDMA operations share. */
struct exchange {
    uint32_t references;
    struct message_result *call; /* a reference, until the engine has finished with the call */
    uint32_t xid, call_frame, reply_frame;
    uint32_t conversation; /* the conversation in which the RPC dissector saw the call, or 0 */
    uint32_t shown_in[2];  /* the frames that show the reassembled call and reply, or 0 */
    bool reply_inline;
    struct rdm1_procedure procedure;
    int64_t response_ns, transfer_ns;
    uint64_t offered, moved;
};

enum result_kind {
    RESULT_MESSAGE,
    RESULT_ANALYSIS, /* the analysis of an earlier packet's message, which had to wait for this packet */
    RESULT_RPC,
    RESULT_FINDING,
    RESULT_PART,
    RESULT_TRANSFER,
    RESULT_PRIVATE_DATA,
    RESULT_XID, /* the packet belongs to the exchange with `xid` */
    RESULT_RESEND,
};

enum visibility {
    SHOWN_ALWAYS,
    /* A result for an earlier packet, repeated here because the first pass cannot return to that packet. */
    SHOWN_ON_FIRST_PASS,
    SHOWN_ON_LATER_PASSES,
    SHOWN_AS_WITHDRAWN, /* the withdrawal of a finding that the first pass showed on an earlier packet */
};

struct result {
    struct result *next;
    uint8_t kind, visibility;
    bool from_peer; /* the message was sent by the peer of the packet's sender */
    uint32_t xid;   /* set for the kinds of result that have an XID */
};

/* The bytes of a message that is not wholly in the packet that shows it. */
struct reassembly {
    struct kept_bytes kept;
    uint32_t frame_count;
    uint32_t frames[];
};

struct chunk_totals {
    uint64_t bytes[3]; /* by enum rdm1_chunk_kind */
    bool present[3];
};

/* The members of struct rdm1_account_change that the credits table needs. */
struct account {
    int64_t starved_ns;
    uint32_t grant;
    bool new_call, grants;
};

enum rpc_place {
    RPC_UNDECIDED,
    RPC_HERE,
    RPC_LATER, /* the RPC message is shown in a RESULT_RPC */
};

struct message_result {
    struct result head;
    const struct rdm1_connection *connection;
    struct exchange *exchange; /* a reference */
    struct finding_result *findings;
    struct reassembly *reassembly;
    struct chunk_totals *chunks; /* NULL if the message has no chunks */
    struct account account;
    uint32_t references;
    uint32_t frame;  /* the frame that shows the message */
    uint32_t offset; /* the offset in the packet's data source, unless the message is reassembled */
    uint32_t captured, length;
    uint32_t inflight, granted;
    uint32_t conversation; /* the RPC dissector's conversation; 0 if the payload is not passed to it */
    uint8_t side, role, encoding, rpc_place;
    uint8_t proc; /* PROC_OTHER for an unknown proc */
    bool analysed, has_grant, backchannel, lossy, cut;
    bool handed_off; /* `conversation` has been chosen */
};

struct analysis_result {
    struct result head;
    struct message_result *message;
};

/*
 * An RPC message that is shown apart from its RPC-over-RDMA header: a reassembled one, or a reply that waited
 * for its call.
 */
struct rpc_result {
    struct result head;
    struct message_result *message; /* a reference */
    struct kept_bytes kept;
    uint32_t length;
    bool reassembled;
    uint32_t frame_count;
    uint32_t frames[]; /* the frames that carried the chunk data */
};

struct finding_result {
    struct result head;
    const struct rdm1_finding *finding;
    struct finding_result *sibling; /* the next finding of the same message */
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
    uint32_t chunk, segment, handle, start, length; /* as in struct rdm1_transfer_info */
    uint8_t kind;
    bool data;
};

struct resend_result {
    struct result head;
    uint32_t original; /* the frame of the first transmission, or 0 */
};

struct private_data_result {
    struct result head;
    struct rdm1_private_data data; /* its `bytes` pointer is no longer valid */
    int offset; /* the offset in the packet's data source, or -1 if the data lies elsewhere */
};

struct packet_results {
    struct result *last; /* the last result of a circular list */
    const struct rdm1_connection *connection;
    uint8_t source; /* the number of the data source that offsets refer to */
    bool is_rdm1;   /* the packet's flow was already recognised as RDM1 when it was fed */
    uint8_t side;   /* the side of the connection that sent the packet */
    bool psn_gap;
};

void results_init(void);
void results_cleanup(void);

/* Allocates zeroed memory for a result that outlives its packet, or for a part of one. */
void *results_alloc(size_t size);
/*
 * Each gives up a reference once the current packet has been shown. A single pass frees a result with its
 * last reference; otherwise every result lasts until results_cleanup.
 */
void results_release_message(struct message_result *message);
void results_release_exchange(struct exchange *exchange);
void results_release_rpc(struct rpc_result *rpc);
/* Whether the packets are dissected only once, as by tshark without -2. */
bool results_are_for_one_pass(void);

/* A packet's results. The table may grow, so the pointer is valid only until the next call for any frame. */
struct packet_results *results_of(uint32_t frame);
/* Adds a result that is zeroed but for its kind. In a single pass it lasts only until the next packet. */
void *results_add(uint32_t frame, enum result_kind kind, size_t size);
void results_link(uint32_t frame, struct result *result);
/*
 * Call this before a packet's first pass. It clears any results of a packet with the same number that a read
 * filter dropped.
 */
void results_begin(uint32_t frame, bool single_pass);

/* Each takes a reference that lasts until results_cleanup. */
void results_hold_connection(struct rdm1_connection *connection);
void results_hold_finding(struct rdm1_finding *finding);

/* Every finding that has been raised, including withdrawn ones. */
const GPtrArray *results_findings(void);
bool results_has_finding(uint32_t frame, const struct rdm1_finding *finding);

/* A packet's results, or NULL if it has none. */
const struct packet_results *results_find(uint32_t frame);
/* These two step through the results that the current pass shows for a packet. */
struct result *results_first(const packet_info *pinfo);
struct result *results_next(const packet_info *pinfo, const struct result *result);
/* The message whose analysis this result shows, or NULL. */
const struct message_result *results_analysed(const struct result *result);

static inline bool message_is_native(const struct message_result *message)
{
    return rdm1_is_native(message->connection->transport);
}

/* The number of bytes before the message in its buffer: the RDM1 prefix, or none. */
static inline uint32_t message_prefix(const struct message_result *message)
{
    return message_is_native(message) ? 0 : RDM1_PREFIX_SIZE;
}

#endif
