/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "io_pattern.h"

#include <inttypes.h>

#include "file_table.h"

enum {
    MIN_SYNC_WRITES = 10,
    SMALL_IO_SIZE = 8 << 10,
    /* A file counts as large after this many sequential READs or WRITEs. */
    MIN_SEQUENTIAL_IOS = 32,
    /* Operations that are in flight together are answered in any order, so allow this much disorder. */
    MAX_IOS_APART = 128,
};

static struct rdm1_finding draft_on_call(const struct rdm1_judge *judge, enum rdm1_rule_id rule, int side)
{
    const struct rdm1_exchange *exchange = &judge->call->exchange;

    return (struct rdm1_finding){rule,
                                 .connection = rdm1_connection_ref(judge->connection),
                                 .side = side,
                                 .frame = exchange->call_frame,
                                 .ns = exchange->first_ns,
                                 .until_ns = judge->ns,
                                 .has_xid = true,
                                 .xid = exchange->xid,
                                 .procedure = exchange->procedure};
}

static void add_io(struct rdm1_io_sizes *sizes, const struct rdm1_judge *judge)
{
    const struct rdm1_nfs_call *call = &judge->call->nfs;
    struct rdm1_sequential_run *file = rdm1_file_table_entry(sizes->files, RDM1_TRACKED_FILES, sizeof *file,
                                                             call->file_handle, &sizes->misses);

    sizes->largest = MAX(sizes->largest, call->count);
    if (sizes->largest > SMALL_IO_SIZE || call->count == 0)
        return;
    if (file->handle != call->file_handle)
        *file = (struct rdm1_sequential_run){call->file_handle, .end = call->offset};
    /* Small random I/O is the application's choice, and does not point to a size limit. */
    uint64_t distance = call->offset < file->end ? file->end - call->offset : call->offset - file->end;
    if (distance > (uint64_t)MAX_IOS_APART * call->count)
        *file = (struct rdm1_sequential_run){call->file_handle, .end = call->offset};
    if (call->offset < file->end)
        return;
    file->end = call->offset + call->count;
    sizes->count = MAX(sizes->count, file->count + 1);
    if (++file->count == MIN_SEQUENTIAL_IOS && !sizes->first.connection)
        sizes->first = draft_on_call(judge, RULE_SMALL_TRANSFERS, !judge->call->side);
}

void rdm1_io_pattern_add(struct rdm1_io_pattern *io, const struct rdm1_judge *judge,
                         const struct rdm1_nfs_reply *reply)
{
    const struct rdm1_nfs_call *call = &judge->call->nfs;
    double waited_ns = (double)judge->call->exchange.response_ns;
    bool write = call->io == RDM1_NFS_IO_WRITE;

    io->waited_ns += waited_ns;
    io->sizes[0].stated_limit = MAX(io->sizes[0].stated_limit, reply->max_read);
    io->sizes[1].stated_limit = MAX(io->sizes[1].stated_limit, reply->max_write);
    if ((!write && call->io != RDM1_NFS_IO_READ) || reply->status != RDM1_NFS_OK)
        return;
    add_io(&io->sizes[write], judge);
    if (!write || call->stable == RDM1_NFS_UNSTABLE)
        return;
    if (io->sync_writes++ == 0)
        io->first_sync = draft_on_call(judge, RULE_SYNC_WRITES, judge->call->side);
    io->first_sync.until_ns = judge->ns;
    io->sync_bytes += call->count;
    io->sync_waited_ns += waited_ns;
}

static void check_sizes(const struct rdm1_io_sizes *sizes, struct rdm1_judge *judge, const char *operation)
{
    char limit[64] = "the capture shows no limit from the server";

    if (!sizes->first.connection || sizes->largest > SMALL_IO_SIZE || sizes->stated_limit > SMALL_IO_SIZE)
        return;
    if (sizes->stated_limit != 0)
        g_snprintf(limit, sizeof limit, "the server stated a limit of %" PRIu64, sizes->stated_limit);
    rdm1_raise(judge, &sizes->first, "one file moved in %" PRIu64 " %ss of at most %u bytes; %s",
               sizes->count, operation, sizes->largest, limit);
}

void rdm1_io_pattern_finish(struct rdm1_io_pattern *io, struct rdm1_judge *judge)
{
    char each[RDM1_DURATION_SIZE];

    if (io->sync_writes >= MIN_SYNC_WRITES && io->sync_waited_ns > io->waited_ns / 2)
        rdm1_raise(judge, &io->first_sync,
                   "%" PRIu64 " FILE_SYNC or DATA_SYNC WRITEs, of %" PRIu64
                   " bytes and %s on average, take %.0f%% of the total response time",
                   io->sync_writes, io->sync_bytes / io->sync_writes,
                   rdm1_duration((int64_t)(io->sync_waited_ns / (double)io->sync_writes), each),
                   100 * io->sync_waited_ns / io->waited_ns);
    check_sizes(&io->sizes[0], judge, "READ");
    check_sizes(&io->sizes[1], judge, "WRITE");
}

void rdm1_io_pattern_clear(struct rdm1_io_pattern *io)
{
    rdm1_connection_unref(io->first_sync.connection);
    rdm1_connection_unref(io->sizes[0].first.connection);
    rdm1_connection_unref(io->sizes[1].first.connection);
}
