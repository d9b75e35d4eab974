/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "loops.h"

#include <inttypes.h>

#include "file_table.h"
#include "server_state.h"

/* Linux waits for up to 15 s before it retries. */
#define MAX_BACKOFF (16 * RDM1_SECOND)
/* A client that makes no progress at all may send a call only when it renews its lease. */
#define MAX_SILENCE (64 * RDM1_SECOND)

enum kind {
    TRY_AGAIN,    /* the status tells the client to retry */
    LOST_SESSION, /* the session or the client ID is lost */
    BAD_STATEID,
    STALE_HANDLE,
    TESTED_STATEID,
    NEW_VERIFIER,
    KINDS
};

/*
 * The rounds that make a loop, by kind. One recovery draws several refusals within moments, so refusals that
 * are close together count as one round.
 */
static const uint32_t min_rounds[KINDS] = {1, 5, 3, 3, 3, 3};

static const struct status {
    uint32_t status;
    enum kind kind;
    bool blames_client; /* the client is at fault, or fails to recover */
    const char *meaning, *advice;
} statuses[] = {
    {RDM1_NFS4ERR_GRACE, TRY_AGAIN, false, "The server is in its grace period, and accepts only reclaims",
     "Find out why the server restarted, and which client has not finished reclaiming (on Linux, the length "
     "is "
     "/proc/fs/nfsd/nfsv4gracetime)."},
    {RDM1_NFS4ERR_DELAY, TRY_AGAIN, false, "The server asks the client to try again later",
     "Find out what the server waits for: a delegation or lease on that file, its storage, or an upcall."},
    {RDM1_NFS4ERR_SEQ_MISORDERED, LOST_SESSION, true,
     "The two ends disagree on the sequence number of a slot",
     "The client must reset its session: remount, and report the capture to the vendors of both ends."},
    {RDM1_NFS4ERR_BADSESSION, LOST_SESSION, false, "The server keeps losing the client's session",
     "Check that no other client has the same owner (on Linux, the host name and nfs4_unique_id)."},
    {RDM1_NFS4ERR_DEADSESSION, LOST_SESSION, false, "The server's session accepts no new requests",
     "Read the server's log; the client must make a new session."},
    {RDM1_NFS4ERR_STALE_CLIENTID, LOST_SESSION, false, "The server keeps losing the client's ID",
     "Check that no other client has the same owner (on Linux, the host name and nfs4_unique_id)."},
    {RDM1_NFS4ERR_EXPIRED, LOST_SESSION, false, "The server keeps expiring the client's lease",
     "Check that the client renews its lease in time, and that no other client has the same owner."},
    {RDM1_NFS4ERR_BAD_STATEID, BAD_STATEID, true,
     "The client keeps using a stateid that the server does not know",
     "The client must open the file again: remount, and report the capture to the vendors of both ends."},
    {RDM1_NFS4ERR_STALE_STATEID, BAD_STATEID, true,
     "The client keeps using a stateid from before the server's restart",
     "The client must open the file again: remount, and report the capture to the vendors of both ends."},
    {RDM1_NFS4ERR_ADMIN_REVOKED, BAD_STATEID, true, "The client keeps using a stateid that was revoked",
     "The client must open the file again: remount, and report the capture to the vendors of both ends."},
    {RDM1_NFSERR_STALE, STALE_HANDLE, false, "The server does not know that file handle",
     "Check whether the file was removed, or the export or its fsid changed, as in a failover; then "
     "remount."},
};
static const struct status tested = {0, TESTED_STATEID, true,
                                     "The calls succeed, but the client cannot act on that result",
                                     "Remount, and report the capture to the vendors of both ends."};
static const struct status new_verifier = {
    0, NEW_VERIFIER, false, "Every call succeeds, but the client must assume that the server lost the data",
    "The server must keep its write verifier until it loses data: read its log for restarts and for write "
    "errors."};

struct loop {
    const struct status *about;
    uint64_t key;
    uint32_t status, failed_operation;
    /* A draft of the finding, on the first call; it holds a reference to its connection. */
    struct rdm1_finding first;
    struct rdm1_finding
        /* The open finding; NULL while the loop is too short, or if another loop's finding covers it. */
        *finding;
    bool raised;
    uint64_t refusals, rounds, others; /* `others` counts the other loops that this loop's finding covers */
    int64_t round_ns;                  /* when the latest round began */
    uint64_t successes;                /* the link's count of successes at the latest refusal */
    uint64_t from, to;                 /* the byte range that must be written again after the latest COMMIT */
    char remark[160];
};

static void loop_free(gpointer data)
{
    struct loop *loop = data;

    rdm1_connection_unref(loop->first.connection);
    rdm1_finding_unref(loop->finding);
    g_free(loop);
}

static char *text_of(const struct loop *loop, const char *outcome)
{
    const struct rdm1_finding *first = &loop->first;
    GString *text = g_string_new(NULL);
    char name[RDM1_NAME_SIZE], status[RDM1_NAME_SIZE], time[RDM1_DURATION_SIZE];

    rdm1_procedure_name(&first->procedure, name);
    rdm1_nfs_status_name(&first->procedure, loop->status, status);
    if (loop->about->kind == NEW_VERIFIER)
        g_string_printf(text,
                        "%s returned a different write verifier from WRITE's for the same %" PRIu64 " bytes",
                        name, loop->to - loop->from);
    else
        g_string_printf(text,
                        loop->about->kind == TESTED_STATEID ? "%s answered for the same stateid with %s"
                                                            : "%s was refused with %s",
                        name, status);
    g_string_append_printf(text, " %" PRIu64 " time%s in %s, and %s", loop->refusals,
                           rdm1_plural(loop->refusals), rdm1_duration(first->until_ns - first->ns, time),
                           outcome);
    if (loop->others > 0)
        g_string_append_printf(text, "; %" PRIu64 " other request%s looped in the same way", loop->others,
                               rdm1_plural(loop->others));
    g_string_append_printf(text, ". %s%s", loop->about->meaning, loop->remark);
    return g_string_free(text, FALSE);
}

/* Opens or updates the loop's finding, if the loop has lasted for the stall time. */
static void raise_or_update(const struct rdm1_loops *loops, struct loop *loop, struct rdm1_judge *judge,
                            const char *outcome)
{
    int64_t limit = judge->capture->options.stall_ms * RDM1_MILLISECOND;

    if (limit == 0 || loop->first.until_ns - loop->first.ns < limit ||
        loop->rounds < min_rounds[loop->about->kind] || (loop->raised && !loop->finding))
        return;
    for (guint i = 0; i < loops->candidates->len && !loop->raised; i++) {
        struct loop *other = loops->candidates->pdata[i];
        loop->raised = other->finding && (other->status == loop->status ||
                                          (loop->about == &tested && other->about->kind == BAD_STATEID));
        other->others += loop->raised;
    }
    if (loop->raised && !loop->finding)
        return;

    g_autofree char *text = text_of(loop, outcome);
    if (!loop->raised)
        loop->finding = rdm1_open(judge, &loop->first, "%s", text);
    loop->raised = true;
    if (!loop->finding)
        return;
    loop->finding->until_ns = loop->first.until_ns;
    loop->finding->advice = loop->first.advice;
    rdm1_finding_reword(loop->finding, "%s", text);
}

static void end_loop(struct rdm1_loops *loops, guint index, struct rdm1_judge *judge, const char *outcome)
{
    struct loop *loop = loops->candidates->pdata[index];

    raise_or_update(loops, loop, judge, outcome);
    rdm1_close(judge, &loop->finding);
    g_ptr_array_remove_index(loops->candidates, index);
}

/* How long after a refusal a call may come and still count as a retry. */
static int64_t max_retry_interval(const struct rdm1_loops *loops, const struct loop *loop)
{
    if (loop->about->kind == LOST_SESSION)
        return loops->successes == loop->successes ? MAX_SILENCE : MAX_BACKOFF / 2;
    return loop->about->kind == TRY_AGAIN && loop->refusals > 1 ? MAX_SILENCE : MAX_BACKOFF;
}

/*
 * The key that identifies the retries of one request. If the capture cut off the arguments, the file handle
 * and the operation must do.
 */
static uint64_t key_of(const struct rdm1_nfs_call *call, enum kind kind)
{
    if (kind == TRY_AGAIN || kind == BAD_STATEID)
        return call->work != 0 ? call->work
                               : rdm1_hash_mix(call->file_handle, (uint64_t)call->procedure.number << 32 |
                                                                      call->procedure.operation);
    return kind == LOST_SESSION ? 0 : kind == TESTED_STATEID ? call->stateid : call->file_handle;
}

/*
 * Ends the loops that the client has abandoned, and those that this reply ends. `refusal` describes the
 * reply's status if that can cause a loop, and is otherwise NULL.
 */
static void end_loops(struct rdm1_loops *loops, struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply,
                      const struct status *refusal)
{
    const struct rdm1_call *call = judge->call;

    for (guint i = loops->candidates->len; i-- > 0;) {
        struct loop *loop = loops->candidates->pdata[i];
        enum kind kind = loop->about->kind;
        bool answered = !refusal && kind != LOST_SESSION && key_of(&call->nfs, kind) == loop->key &&
                        (kind != NEW_VERIFIER || call->nfs.io == RDM1_NFS_IO_COMMIT) &&
                        (kind != TESTED_STATEID || call->nfs.procedure.operation == RDM1_OP_FREE_STATEID);

        if (call->exchange.first_ns - loop->first.until_ns > max_retry_interval(loops, loop)) {
            end_loop(loops, i, judge,
                     loops->successes > loop->successes ? "then the client moved on to other work"
                                                        : "then the client gave up");
        } else if (answered) {
            /*
             * The loop lasts until the successful retry is sent. The server's time for that retry is not part
             * of it.
             */
            loop->first.until_ns = MAX(loop->first.until_ns, call->exchange.first_ns);
            rdm1_cite(judge);
            end_loop(loops, i, judge,
                     reply->status == RDM1_NFS_OK ? "then succeeded" : "then failed with another status");
        }
    }
}

/* Finds or adds the loop for judge->call. Returns NULL if there are too many loops of that kind. */
static struct loop *loop_for(struct rdm1_loops *loops, const struct rdm1_judge *judge,
                             const struct status *about, const struct rdm1_nfs_reply *reply)
{
    const struct rdm1_call *call = judge->call;
    uint64_t key = key_of(&call->nfs, about->kind);
    uint32_t count = 0;

    if (!loops->candidates)
        loops->candidates = g_ptr_array_new_with_free_func(loop_free);
    for (guint i = 0; i < loops->candidates->len; i++) {
        struct loop *loop = loops->candidates->pdata[i];
        if (loop->about->kind == about->kind && loop->key == key)
            return loop;
        count += loop->about->kind == about->kind;
    }
    if (count == RDM1_MAX_LOOPS)
        return NULL;

    struct loop *loop = g_new(struct loop, 1);
    *loop = (struct loop){
        about, key, about == &tested ? reply->stateid_status : reply->status, reply->failed_operation,
        .first = {RULE_RETRY_LOOP, .connection = rdm1_connection_ref(judge->connection),
                  .side = about->blames_client ? call->side : !call->side, .frame = call->exchange.call_frame,
                  .ns = call->exchange.first_ns, .has_xid = true, .xid = call->exchange.xid,
                  .procedure = call->exchange.procedure, .advice = about->advice}};
    if (reply->failed_operation != 0 && about->kind == LOST_SESSION)
        loop->first.procedure.operation = reply->failed_operation;
    g_ptr_array_add(loops->candidates, loop);
    return loop;
}

/* Adds a remark if a delegation recall, or another client with the same owner, explains the loop. */
static void explain(struct loop *loop, const struct rdm1_judge *judge)
{
    char host[RDM1_ENDPOINT_TEXT_SIZE];

    if (loop->status == RDM1_NFS4ERR_DELAY && loop->first.procedure.version == 4) {
        const struct rdm1_recall *recall = rdm1_server_recall(judge, loop->first.ns - MAX_BACKOFF);
        if (!recall)
            return;
        g_snprintf(loop->remark, sizeof loop->remark, ": its recall of a delegation from %s, in frame %u, %s",
                   rdm1_host_text(&recall->hosts.end[0], host), recall->frame,
                   recall->refused ? "was refused" : "is outstanding, without a DELEGRETURN");
        loop->first.advice = "Look at the client that holds the delegation, and at the callback path to it.";
    } else if (loop->about->kind == LOST_SESSION) {
        const struct rdm1_endpoint *other_host = rdm1_host_with_same_owner(judge);
        if (!other_host)
            return;
        g_snprintf(loop->remark, sizeof loop->remark, ": %s gives the server the same client owner",
                   rdm1_host_text(other_host, host));
        loop->first.advice =
            "Give each client an owner of its own (on Linux, the host name or nfs4_unique_id).";
    }
}

static void add_refusal(struct rdm1_loops *loops, struct loop *loop, struct rdm1_judge *judge,
                        const struct rdm1_nfs_reply *reply)
{
    int64_t apart = judge->capture->options.stall_ms * RDM1_MILLISECOND / 10;

    if (loop->rounds == 0 || judge->call->exchange.first_ns - loop->round_ns >= apart) {
        rdm1_cite(judge);
        loop->rounds++;
        loop->round_ns = judge->call->exchange.first_ns;
    }
    /* The client's recovery calls are refused too, but the text counts only refusals like the first. */
    loop->refusals += loop->about->kind != LOST_SESSION ||
                      (reply->status == loop->status && reply->failed_operation == loop->failed_operation);
    loop->first.until_ns = judge->ns;
    loop->successes = loops->successes;
    explain(loop, judge);
    raise_or_update(loops, loop, judge, "the loop is still going on");
}

static bool has_lost_writes(const struct rdm1_loops *loops, uint64_t file_handle)
{
    for (guint i = 0; loops->candidates && i < loops->candidates->len; i++) {
        const struct loop *loop = loops->candidates->pdata[i];
        if (loop->about == &new_verifier && loop->key == file_handle)
            return true;
    }
    return false;
}

/*
 * Tracks a file's unstable WRITEs. If the call is a COMMIT that returns a different verifier, returns the
 * WRITEs that were lost; otherwise NULL.
 */
static const struct rdm1_uncommitted *lost_writes(struct rdm1_loops *loops, const struct rdm1_judge *judge,
                                                  const struct rdm1_nfs_reply *reply)
{
    const struct rdm1_nfs_call *call = &judge->call->nfs;
    struct rdm1_uncommitted *file = rdm1_file_table_entry(loops->files, RDM1_UNCOMMITTED_FILES, sizeof *file,
                                                          call->file_handle, &loops->misses);
    bool known = file->handle == call->file_handle;

    if (call->io == RDM1_NFS_IO_COMMIT) {
        file->handle = known ? 0 : file->handle;
        return known && file->verifier != reply->write_verifier ? file : NULL;
    }
    if (!known && has_lost_writes(loops, call->file_handle))
        rdm1_cite(judge);
    if (reply->committed == RDM1_NFS_UNSTABLE)
        *file = (struct rdm1_uncommitted){call->file_handle, known ? file->verifier : reply->write_verifier,
                                          known ? MIN(file->from, call->offset) : call->offset,
                                          MAX(known ? file->to : 0, call->offset + call->count)};
    return NULL;
}

static const struct status *refusal_in(const struct rdm1_nfs_reply *reply)
{
    for (size_t i = 0; reply->status != RDM1_NFS_OK && i < G_N_ELEMENTS(statuses); i++)
        if (statuses[i].status == reply->status)
            return &statuses[i];
    return reply->stateid_status != RDM1_NFS_OK ? &tested : NULL;
}

void rdm1_loops_check(struct rdm1_loops *loops, struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply)
{
    const struct rdm1_nfs_call *call = &judge->call->nfs;

    if (call->procedure.operation != 0)
        rdm1_server_state_add(judge, reply);
    if (call->procedure.program != RDM1_NFS_PROGRAM || call->procedure.number == 0 ||
        reply->rpc.status != RDM1_RPC_SUCCESS)
        return;

    const struct rdm1_uncommitted *lost =
        reply->write_verifier != 0 && call->file_handle != 0 ? lost_writes(loops, judge, reply) : NULL;
    const struct status *refusal = lost ? &new_verifier : refusal_in(reply);
    if (loops->candidates && loops->candidates->len > 0)
        end_loops(loops, judge, reply, refusal);
    loops->successes += reply->status == RDM1_NFS_OK && !call->sets_up_state;

    struct loop *loop = refusal && (refusal->kind == LOST_SESSION || key_of(call, refusal->kind) != 0)
                            ? loop_for(loops, judge, refusal, reply)
                            : NULL;
    if (!loop)
        return;
    /* If the server loses a different range each time, the client is making progress. */
    if (lost && loop->refusals > 0 && (lost->to <= loop->from || lost->from >= loop->to))
        return;
    if (lost) {
        loop->from = lost->from;
        loop->to = MAX(lost->to, lost->from);
    }
    add_refusal(loops, loop, judge, reply);
}

void rdm1_loops_finish(struct rdm1_loops *loops, struct rdm1_judge *judge)
{
    for (guint i = loops->candidates ? loops->candidates->len : 0; i-- > 0;)
        end_loop(loops, i, judge, "the loop was still going on at the end");
}

void rdm1_loops_clear(struct rdm1_loops *loops)
{
    g_clear_pointer(&loops->candidates, g_ptr_array_unref);
}
