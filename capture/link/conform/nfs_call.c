/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "nfs_call.h"

#include "cli/messages.h"
#include "link/endpoint/deadline.h"

enum {
    /* Linux and nfs-ganesha have a grace period of 90 seconds by default. */
    MAX_WAIT_SECONDS = 300,
    FIRST_RETRY_MS = 50,
    LAST_RETRY_MS = 1000,
};

void nfs_call_clear(struct nfs_call *call)
{
    transaction_clear(&call->transaction);
}

const char *nfs_step(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

bool nfs_call_wait(struct trial *t, uint32_t status, int64_t *since)
{
    char name[RDM1_NAME_SIZE];

    if (status != RDM1_NFS4ERR_GRACE && status != RDM1_NFS4ERR_DELAY)
        return false;
    if (*since == 0 && status == RDM1_NFS4ERR_GRACE)
        say("waiting for the server's grace period to end");
    *since = *since ? *since : clock_now();

    int64_t waited_ms = (clock_now() - *since) / MILLISECOND_NS;
    if (waited_ms / 1000 >= MAX_WAIT_SECONDS)
        trial_abort(t, "the server has answered %s for %d s",
                    rdm1_nfs_status_name(&compound_procedure, status, name), MAX_WAIT_SECONDS);
    else
        trial_pause(t, (int)CLAMP(waited_ms, FIRST_RETRY_MS, LAST_RETRY_MS));
    return !trial_is_over(t);
}

static void handle_error(struct trial *t, const struct nfs_call *call, const char *status,
                         bool is_test_result)
{
    if (call->purpose == NFS_TESTS && is_test_result)
        trial_conclude(t, RESULT_FAIL, "a reply that says %s", status);
    else
        trial_abort(t, "--export %s cannot be used: %s got %s", t->run->options.export_path,
                    call->what ? call->what : "a call", status);
}

/* Sends the call once. Returns true if call->reply holds a COMPOUND result, with any NFS status. */
static bool exchange(struct trial *t, struct nfs_call *call)
{
    struct transaction *x = &call->transaction;
    bool may_refuse = x->write_count > 1;
    unsigned got = transaction_run(t, call->what, x, GOT_ANY_REPLY | (may_refuse ? GOT_ERR_CHUNK : 0));

    call->reply = (struct compound_reply){0};
    if (!got || (may_refuse && transaction_skip_if_too_complex(t, got)))
        return false;

    enum rdm1_rpc_status status = rdm1_rpc_read_reply(x->reply).status;
    if (status != RDM1_RPC_SUCCESS) {
        handle_error(t, call, rdm1_rpc_status_name(status), true);
        return false;
    }
    return compound_reply_open(&call->reply, x->reply) || nfs_call_check_whole(t, call);
}

static bool is_handled_by_caller(const struct nfs_call *call, uint32_t status)
{
    return status != RDM1_NFS_OK && (status == call->handled_errors[0] || status == call->handled_errors[1]);
}

bool nfs_call_run(struct trial *t, struct nfs_call *call, enum rdm1_nfs_operation operation)
{
    char name[RDM1_NAME_SIZE];
    int64_t since = 0;

    do {
        if (!exchange(t, call) || is_handled_by_caller(call, call->reply.status))
            return false;
    } while (nfs_call_wait(t, call->reply.status, &since));

    uint32_t status = call->reply.status;
    if (status != RDM1_NFS_OK)
        handle_error(t, call, rdm1_nfs_status_name(&compound_procedure, status, name),
                     status != NFS4ERR_NOSPC && status != NFS4ERR_DQUOT && status != NFS4ERR_FBIG);
    else if (!compound_reply_enter(&call->reply, operation))
        trial_conclude(t, RESULT_FAIL, "a reply that says NFS4_OK, but lacks the operation's result");
    return !trial_is_over(t);
}

bool nfs_call_take_write_count(struct trial *t, struct nfs_call *call, uint32_t size, uint32_t *written)
{
    *written = xdr_next(&call->reply.cursor);
    if (nfs_call_check_whole(t, call) && (*written == 0 || *written > size))
        trial_conclude(t, RESULT_FAIL, "a count of %u for a WRITE of %u bytes", *written, size);
    return !trial_is_over(t);
}

bool nfs_call_check_whole(struct trial *t, const struct nfs_call *call)
{
    if (!xdr_inside(&call->reply.cursor))
        trial_conclude(t, RESULT_FAIL, "a reply of %u bytes that ends inside its results",
                       call->transaction.reply.length);
    return !trial_is_over(t);
}

bool nfs_call_check_end(struct trial *t, const struct nfs_call *call)
{
    const struct xdr_cursor *cursor = &call->reply.cursor;

    if (cursor->at < cursor->size)
        trial_conclude(t, RESULT_FAIL, "a reply with %u more bytes after its last result",
                       (uint32_t)(cursor->size - cursor->at));
    return nfs_call_check_whole(t, call);
}
