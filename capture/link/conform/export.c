/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "export.h"

#include "cli/messages.h"

enum {
    /* An upper bound on the size of an inline READ or WRITE message without its data. */
    INLINE_OVERHEAD = 512,
    CHANGE_INFO_SIZE = 20,
    OPEN4_RESULT_CONFIRM = 2,
};

struct export_directory {
    char *name;      /* the name of the suite's own directory, also used as the NFS client's id string */
    GPtrArray *made; /* the paths created, relative to the directory of --export; parents come first */
    uint32_t open_owners;
};

/* If `missing` is not NULL, NFS4ERR_NOENT sets *missing instead of counting as an error. */
static bool look_up(struct trial *t, struct nfs_handle *handle, const char *name, bool *missing)
{
    g_auto(nfs_call) call = {.transaction.call = compound_at(handle),
                             .what = nfs_step("a LOOKUP of '%s'", name),
                             .handled_errors = {missing ? RDM1_NFSERR_NOENT : 0}};

    compound_add_named(call.transaction.call, RDM1_OP_LOOKUP, name, strlen(name));
    compound_add(call.transaction.call, RDM1_OP_GETFH);
    if (!nfs_call_run(t, &call, RDM1_OP_LOOKUP)) {
        if (missing)
            *missing = call.reply.status == RDM1_NFSERR_NOENT;
        return false;
    }
    if (!compound_reply_handle(&call.reply, handle))
        trial_conclude(t, RESULT_FAIL, "a reply without a valid file handle");
    return !trial_is_over(t);
}

/*
 * Looks up a path from *handle, with one component in each call, so that a long path cannot exceed the inline
 * threshold.
 */
static bool follow(struct trial *t, struct nfs_handle *handle, const char *path, bool *missing)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);

    for (char **name = names; *name; name++)
        if (**name && !g_str_equal(*name, ".") && !look_up(t, handle, *name, missing))
            return false;
    return true;
}

/*
 * Records a path for removal. Call this before the call that creates the path, since the server may execute
 * that call and never reply.
 */
static void note_path(struct trial *t, const struct export_file *parent, const char *name,
                      struct export_file *made)
{
    char *path = g_build_path("/", parent->path, name, NULL);

    g_ptr_array_add(t->requester->export_directory->made, path);
    *made = (struct export_file){parent->handle, path};
}

/*
 * If the server refused to create the path, a file of that name belongs to someone else and must not be
 * removed.
 */
static void forget_path_if_refused(struct trial *t, const struct nfs_call *call)
{
    GPtrArray *made = t->requester->export_directory->made;
    enum rdm1_rpc_status status = rdm1_rpc_read_reply(call->transaction.reply).status;

    if (call->reply.status != RDM1_NFS_OK || (status != RDM1_RPC_SUCCESS && status != RDM1_RPC_NO_STATUS))
        g_ptr_array_remove_index(made, made->len - 1);
}

static bool create(struct trial *t, const struct export_file *parent, const char *name, const char *target,
                   struct export_file *made)
{
    g_auto(nfs_call) call = {.transaction.call = compound_at(&parent->handle),
                             .what = target ? "a CREATE of a symbolic link" : "a CREATE of a directory",
                             .handled_errors = {target ? NFS4ERR_NOTSUPP : 0, target ? NFS4ERR_BADTYPE : 0}};

    compound_add_create(call.transaction.call, name, target);
    note_path(t, parent, name, made);
    if (nfs_call_run(t, &call, RDM1_OP_CREATE))
        return look_up(t, &made->handle, name, NULL);
    forget_path_if_refused(t, &call);
    if (!trial_is_over(t))
        trial_conclude(t, RESULT_SKIP, "the export's file system has no symbolic links");
    return false;
}

bool export_make_directory(struct trial *t, const struct export_file *parent, const char *name,
                           struct export_file *made)
{
    return create(t, parent, name, NULL, made);
}

bool export_make_link(struct trial *t, const struct export_file *parent, const char *name, const char *target,
                      struct export_file *made)
{
    return create(t, parent, name, target, made);
}

static uint32_t limit_of(uint64_t attribute)
{
    return attribute == 0 ? UINT32_MAX : (uint32_t)MIN(attribute, UINT32_MAX);
}

static bool get_limits(struct trial *t, const struct nfs_handle *handle, struct export_limits *limits)
{
    g_auto(nfs_call)
        call = {.transaction.call = compound_at(handle), .what = "a GETATTR of maxread and maxwrite"};

    compound_add_get_limits(call.transaction.call);
    if (!nfs_call_run(t, &call, RDM1_OP_GETATTR))
        return false;

    struct rdm1_nfs_reply reply =
        rdm1_nfs_read_reply(call.transaction.reply, NULL, &compound_procedure, RDM1_RPC_UNPROTECTED);
    *limits = (struct export_limits){limit_of(reply.max_read), limit_of(reply.max_write)};
    return true;
}

static struct export_directory *export_directory_new(void)
{
    struct export_directory *own = g_new0(struct export_directory, 1);

    own->name = g_strdup_printf("rdm1link-%08x%08x", g_random_int(), g_random_int());
    own->made = g_ptr_array_new_with_free_func(g_free);
    return own;
}

bool export_enter(struct trial *t, struct export_file *directory, struct export_limits *limits)
{
    struct export_directory *own = t->requester->export_directory =
        t->requester->export_directory ? t->requester->export_directory : export_directory_new();
    struct export_file top = {.path = ""};
    bool missing = own->made->len == 0;

    if (!follow(t, &top.handle, t->run->options.export_path, NULL))
        return false;
    *directory = (struct export_file){top.handle, own->name};
    /* A server that keeps its files in memory loses the directory when it is restarted. */
    if (!missing && !look_up(t, &directory->handle, own->name, &missing) && !missing)
        return false;
    return (!missing || export_make_directory(t, &top, own->name, directory)) &&
           get_limits(t, &directory->handle, limits);
}

static bool set_client_id(struct trial *t, uint64_t *client_id)
{
    g_auto(nfs_call) set = {.transaction.call = compound_new(0), .what = "a SETCLIENTID"};
    g_auto(nfs_call) confirm = {.transaction.call = compound_new(0), .what = "a SETCLIENTID_CONFIRM"};

    compound_add_setclientid(set.transaction.call, t->requester->export_directory->name);
    if (!nfs_call_run(t, &set, RDM1_OP_SETCLIENTID))
        return false;
    *client_id = compound_reply_hyper(&set.reply);

    const uint8_t *verifier = compound_reply_bytes(&set.reply, NFS4_VERIFIER_SIZE);
    if (!nfs_call_check_whole(t, &set))
        return false;
    compound_add_setclientid_confirm(confirm.transaction.call, *client_id, verifier);
    return nfs_call_run(t, &confirm, RDM1_OP_SETCLIENTID_CONFIRM);
}

struct open_state {
    uint8_t stateid[NFS4_STATEID_SIZE];
    uint32_t status, flags;
};

static bool take_stateid(struct trial *t, struct nfs_call *call, struct open_state *state)
{
    const uint8_t *stateid = compound_reply_bytes(&call->reply, NFS4_STATEID_SIZE);

    if (stateid)
        memcpy(state->stateid, stateid, sizeof state->stateid);
    return nfs_call_check_whole(t, call);
}

/*
 * Each attempt uses a new client ID and open-owner: the lease may expire during a grace period, and an error
 * consumes a seqid.
 */
static bool try_open(struct trial *t, const struct export_file *parent, const char *name,
                     struct export_file *made, struct open_state *state)
{
    g_auto(nfs_call) call = {.transaction.call = compound_at(&parent->handle),
                             .what = "an OPEN that creates a file",
                             .handled_errors = {RDM1_NFS4ERR_GRACE, RDM1_NFS4ERR_DELAY}};
    uint64_t client_id = 0;

    *state = (struct open_state){0};
    if (!set_client_id(t, &client_id))
        return false;
    compound_add_open_create(call.transaction.call, client_id, ++t->requester->export_directory->open_owners,
                             name);
    note_path(t, parent, name, made);
    if (!nfs_call_run(t, &call, RDM1_OP_OPEN) || !take_stateid(t, &call, state)) {
        state->status = call.reply.status;
        forget_path_if_refused(t, &call);
        return false;
    }
    compound_reply_bytes(&call.reply, CHANGE_INFO_SIZE);
    state->flags = xdr_next(&call.reply.cursor);
    return nfs_call_check_whole(t, &call);
}

static bool close_file(struct trial *t, const struct nfs_handle *handle, struct open_state *state)
{
    g_auto(nfs_call) confirm = {.transaction.call = compound_at(handle), .what = "an OPEN_CONFIRM"};
    g_auto(nfs_call) closing = {.transaction.call = compound_at(handle), .what = "a CLOSE"};
    uint32_t seqid = 1;

    if (state->flags & OPEN4_RESULT_CONFIRM) {
        compound_add_open_confirm(confirm.transaction.call, state->stateid, seqid++);
        if (!nfs_call_run(t, &confirm, RDM1_OP_OPEN_CONFIRM) || !take_stateid(t, &confirm, state))
            return false;
    }
    compound_add_close(closing.transaction.call, state->stateid, seqid);
    return nfs_call_run(t, &closing, RDM1_OP_CLOSE);
}

static bool write_inline(struct trial *t, const struct nfs_handle *handle, const uint8_t *data, uint32_t size)
{
    for (uint32_t at = 0, written = 0; at < size; at += written) {
        g_auto(nfs_call)
            call = {.transaction.call = compound_at(handle), .what = "an inline WRITE that fills a file"};
        uint32_t piece = MIN(size - at, (uint32_t)t->endpoint->max_send - INLINE_OVERHEAD);

        compound_add_write(call.transaction.call, at, data + at, piece);
        if (!nfs_call_run(t, &call, RDM1_OP_WRITE) || !nfs_call_take_write_count(t, &call, piece, &written))
            return false;
    }
    return true;
}

bool export_make_file(struct trial *t, const struct export_file *parent, const char *name,
                      const uint8_t *data, uint32_t size, struct export_file *made)
{
    struct open_state state;
    int64_t since = 0;

    while (!try_open(t, parent, name, made, &state))
        if (!nfs_call_wait(t, state.status, &since))
            return false;
    return look_up(t, &made->handle, name, NULL) && close_file(t, &made->handle, &state) &&
           write_inline(t, &made->handle, data, size);
}

bool export_read_file(struct trial *t, const struct export_file *file, uint32_t most, GByteArray *contents)
{
    for (bool eof = false; !eof && contents->len < most;) {
        g_auto(nfs_call) call = {.transaction.call = compound_at(&file->handle),
                                 .what = "an inline READ that checks a file"};
        uint32_t piece = MIN(most - contents->len, (uint32_t)t->endpoint->max_receive - INLINE_OVERHEAD);

        compound_add_read(call.transaction.call, contents->len, piece);
        if (!nfs_call_run(t, &call, RDM1_OP_READ))
            return false;
        eof = xdr_next(&call.reply.cursor);

        uint32_t size = xdr_next(&call.reply.cursor);
        const uint8_t *bytes = compound_reply_bytes(&call.reply, size);
        if (size > piece || (size == 0 && !eof))
            trial_conclude(t, RESULT_FAIL, "%u bytes for a READ of %u", size, piece);
        if (!nfs_call_check_whole(t, &call))
            return false;
        g_byte_array_append(contents, bytes, size);
    }
    return true;
}

static bool remove_path(struct trial *t, struct nfs_handle handle, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    bool missing = false;

    if (!follow(t, &handle, parent, &missing))
        return missing;

    g_auto(nfs_call) call = {
        .transaction.call = compound_at(&handle), .what = "a REMOVE", .handled_errors = {RDM1_NFSERR_NOENT}};
    compound_add_named(call.transaction.call, RDM1_OP_REMOVE, name, strlen(name));
    return nfs_call_run(t, &call, RDM1_OP_REMOVE) || !trial_is_over(t);
}

void export_remove_all(struct trial *t)
{
    struct export_directory *own = g_steal_pointer(&t->requester->export_directory);
    const char *export_path = t->run->options.export_path;
    struct nfs_handle top = {0};
    guint left = own->made->len;

    if (left > 0 && follow(t, &top, export_path, NULL))
        while (left > 0 && remove_path(t, top, own->made->pdata[left - 1]))
            left--;
    if (left > 0) {
        g_autofree char *path = g_build_path("/", "/", export_path, own->name, NULL);
        say("cannot remove the directory %s from the server: %s", path,
            t->stop ? t->stop : t->outcome.received);
    }
    g_ptr_array_unref(own->made);
    g_free(own->name);
    g_free(own);
}
