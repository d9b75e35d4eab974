/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "header.h"

#include <inttypes.h>

#include "core/codec/xdr.h"

void rdm1_check_framed(const struct rdm1_message *m, struct rdm1_judge *judge)
{
    if (m->trailing > 0)
        rdm1_find(judge, RULE_TRAILING_BYTES, m->length - m->trailing, m->trailing,
                  "the message ends at byte %u, but %u more follow", m->length - m->trailing, m->trailing);
    if (m->zero_positions > 0)
        rdm1_find(judge, RULE_COMPACT_POSITION_ZERO, m->reads.start, m->reads.end - m->reads.start,
                  "the read list at byte %u has %u entr%s at position 0, which a compact receiver takes for "
                  "the end of the list; shown as the sender meant it",
                  m->reads.start, m->zero_positions, m->zero_positions == 1 ? "y" : "ies");
    if (m->empty_write_chunks > 0)
        rdm1_find(judge, RULE_COMPACT_EMPTY_WRITE_CHUNK, m->writes.start, m->writes.end - m->writes.start,
                  "the write list at byte %u has %u empty chunk%s, which a compact receiver takes for the "
                  "end of the list; shown as the sender meant it",
                  m->writes.start, m->empty_write_chunks, rdm1_plural(m->empty_write_chunks));
}

static void raise_bad_header(const struct rdm1_message *m, struct rdm1_judge *judge)
{
    const struct rdm1_fault *fault = &m->fault;
    uint32_t left = m->length - fault->at;

    if (fault->kind == RDM1_NOT_BOOLEAN)
        rdm1_find(judge, RULE_BAD_HEADER, fault->at, XDR_WORD,
                  "a presence word of %s, at byte %u, is %" PRIu64 " and not 0 or 1", fault->what, fault->at,
                  fault->value);
    else
        rdm1_find(judge, RULE_BAD_HEADER, fault->at, left,
                  "%s needs %" PRIu64 " bytes at byte %u, but the message has only %u left", fault->what,
                  fault->value, fault->at, left);
}

static const char *record_mark_hint(const struct rdm1_message *m)
{
    return rdm1_rpc_has_record_mark(rdm1_payload(m))
               ? "; it opens with a record mark, which RPC has only over TCP"
               : "";
}

/* Returns true if the payload is an RPC message, or if too little was captured to know. */
static bool check_payload(const struct rdm1_message *m, struct rdm1_judge *judge)
{
    uint32_t xid = 0, type = 0;

    if (m->payload_length < 2 * XDR_WORD) {
        rdm1_find(judge, RULE_EMPTY_MESSAGE, RDM1_AT_PROC, XDR_WORD,
                  "%s has a payload of %u byte%s, which is no RPC message", rdm1_proc_name(m->proc),
                  m->payload_length, rdm1_plural(m->payload_length));
        return false;
    }
    if (rdm1_payload_word(m, 1, &type) && type > RDM1_RPC_REPLY) {
        rdm1_find(judge, RULE_EMPTY_MESSAGE, m->decoded + XDR_WORD, XDR_WORD,
                  "the payload is no RPC message: its type is %u, not CALL (0) or REPLY (1)%s", type,
                  record_mark_hint(m));
        return false;
    }
    /*
     * The XIDs are compared only if the RPC message type was captured; otherwise this may not be RPC at all.
     */
    if (rdm1_rpc_type(m) != RDM1_RPC_UNKNOWN && rdm1_payload_word(m, 0, &xid) && xid != m->xid)
        rdm1_find(judge, RULE_XID_MISMATCH, m->decoded, XDR_WORD,
                  "the header's XID is 0x%08x, but the RPC message's is 0x%08x%s", m->xid, xid,
                  record_mark_hint(m));
    if (m->payload_length % XDR_WORD != 0)
        rdm1_find(judge, RULE_UNALIGNED_PAYLOAD, m->decoded, m->payload_length,
                  "the inline payload has %u bytes, not a multiple of 4", m->payload_length);
    return true;
}

/*
 * `reach` is the highest valid position: at first the length of the reduced message, and then that plus each
 * earlier chunk.
 */
static void check_positions(const struct rdm1_message *m, uint64_t reach, struct rdm1_judge *judge)
{
    /* If the list is too long to sort, only a position beyond all the chunks is certainly wrong. */
    bool ordered = !m->reads.unordered || m->reads.segments <= RDM1_MAX_UNORDERED_ENTRIES;

    if (!ordered)
        reach += m->reads.bytes + (uint64_t)m->reads.chunks * (XDR_WORD - 1);
    for (struct rdm1_chunk chunk = {0}; rdm1_next_chunk(m, &m->reads, &chunk);) {
        uint32_t at = rdm1_chunk_segment_at(&chunk, 0) - XDR_WORD;

        if (chunk.position % XDR_WORD != 0) {
            rdm1_find(judge, RULE_UNALIGNED_POSITION, at, XDR_WORD, "read position %u is not a multiple of 4",
                      chunk.position);
            return;
        }
        if (chunk.position > reach) {
            rdm1_find(judge, RULE_POSITION_OUT_OF_RANGE, at, XDR_WORD,
                      "read position %u lies beyond the RPC message, which reaches only to %" PRIu64,
                      chunk.position, reach);
            return;
        }
        if (ordered && chunk.position != 0)
            reach += xdr_round_up(chunk.bytes);
    }
}

static void check_body(const struct rdm1_message *m, enum rdm1_role role, struct rdm1_judge *judge)
{
    uint32_t list_size = m->reads.end - m->reads.start;
    uint64_t long_call = 0;
    bool is_long = rdm1_position_zero(m, &long_call) && role != RDM1_REPLY;

    if (m->proc == RDMA_NOMSG && !rdm1_has_chunks(m)) {
        rdm1_find(judge, RULE_EMPTY_MESSAGE, RDM1_AT_PROC, XDR_WORD,
                  "RDMA_NOMSG has no chunk, so it carries no RPC message");
    } else if (m->proc == RDMA_NOMSG && role == RDM1_CALL && !is_long) {
        rdm1_find(judge, RULE_EMPTY_MESSAGE, RDM1_AT_PROC, XDR_WORD,
                  "RDMA_NOMSG answers no call and has no position-zero chunk, so it carries no RPC message");
    } else if (m->proc != RDMA_NOMSG && is_long) {
        if (m->zero_positions == 0)
            rdm1_find(judge, RULE_POSITION_ZERO_IN_MSG, m->reads.start, list_size,
                      "%s has a position-zero read chunk of %" PRIu64
                      " bytes, which only RDMA_NOMSG may have",
                      rdm1_proc_name(m->proc), long_call);
    } else if (m->proc == RDMA_NOMSG || check_payload(m, judge)) {
        if (role == RDM1_REPLY && m->reads.segments > 0)
            rdm1_find(judge, RULE_READ_LIST_IN_REPLY, m->reads.start, list_size,
                      "the reply has a read list of %u segment%s", m->reads.segments,
                      rdm1_plural(m->reads.segments));
        else if (long_call % XDR_WORD != 0)
            rdm1_find(judge, RULE_UNALIGNED_CHUNK, m->reads.start, list_size,
                      "the position-zero read chunk has %" PRIu64 " bytes, not a multiple of 4", long_call);
        else if (m->reads.segments > 0)
            check_positions(m, xdr_round_up(m->payload_length) + long_call, judge);
    }
}

void rdm1_check_message(const struct rdm1_message *m, enum rdm1_role role, struct rdm1_judge *judge)
{
    bool fixed = m->decoded >= RDM1_FIXED_SIZE;

    /* An ERR_VERS reply correctly repeats the version that it refuses. */
    if (fixed && m->version != RPCRDMA_VERSION && m->error_code != ERR_VERS) {
        if (m->status != RDM1_CUT)
            rdm1_find(judge, RULE_BAD_VERSION, RDM1_AT_VERSION, XDR_WORD, "the version is %u, not 1",
                      m->version);
    } else if (m->status == RDM1_BAD_HEADER) {
        raise_bad_header(m, judge);
    } else if (m->proc > RDMA_ERROR) {
        rdm1_find(judge, RULE_BAD_PROC, RDM1_AT_PROC, XDR_WORD, "proc %u is not defined; the last is 4",
                  m->proc);
    } else if (m->proc == RDMA_ERROR) {
        if (m->status == RDM1_OPAQUE)
            rdm1_find(judge, RULE_BAD_ERROR_CODE, RDM1_FIXED_SIZE, XDR_WORD,
                      "error code %u is neither ERR_VERS (1) nor ERR_CHUNK (2)", m->error_code);
    } else {
        if (m->proc == RDMA_MSGP || m->proc == RDMA_DONE)
            rdm1_find(judge, RULE_RETIRED_PROC, RDM1_AT_PROC, XDR_WORD, "%s (%u) must no longer be sent",
                      rdm1_proc_name(m->proc), m->proc);
        if (m->status == RDM1_WHOLE && m->proc != RDMA_DONE)
            check_body(m, role, judge);
    }
}

static void keep_first_error(void *context, struct rdm1_finding *finding)
{
    char **text = context;

    if (!*text && rdm1_rules[finding->rule].severity == RDM1_ERROR)
        *text = g_strdup(finding->text);
}

char *rdm1_first_error(const struct rdm1_message *m, enum rdm1_role role)
{
    char *text = NULL;
    struct rdm1_listener listener = {.finding = keep_first_error, .context = &text};
    struct rdm1_capture_state capture = {.listeners = {&listener, &listener + 1}};
    struct rdm1_judge judge = {.capture = &capture};

    rdm1_check_framed(m, &judge);
    rdm1_check_message(m, role, &judge);
    return text;
}
