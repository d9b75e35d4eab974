/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "info.h"

#include "analysis_tree.h"
#include "hooks/procedure.h"

static void begin_entry(struct info *info, bool is_rdm1)
{
    if (info->entries++ > 0) {
        col_append_str(info->columns, COL_INFO, " ; ");
    } else if (is_rdm1) {
        col_set_str(info->columns, COL_PROTOCOL, "RDM1");
        col_clear(info->columns, COL_INFO);
    }
}

void info_part(struct info *info, const struct part_result *part)
{
    if (!info->part)
        info->part = part;
}

static void append_finding(const struct info *info, const struct rdm1_finding *finding, const char *space)
{
    if (rdm1_rules[finding->rule].of_framing || analysis_tree_enabled())
        col_append_fstr(info->columns, COL_INFO, "%s[%s%s]", space, rdm1_rules[finding->rule].name,
                        finding->state == RDM1_FINDING_WITHDRAWN ? " withdrawn" : "");
}

void info_packet_finding(struct info *info, const struct rdm1_finding *finding)
{
    if (info->is_rdm1)
        begin_entry(info, true);
    append_finding(info, finding, info->is_rdm1 ? "" : " ");
}

void info_findings(const struct info *info, const struct message_result *message)
{
    for (const struct finding_result *f = message->findings; f && info->columns; f = f->sibling)
        append_finding(info, f->finding, " ");
}

void info_begin_message(struct info *info, bool is_rdm1, bool from_peer)
{
    if (!info->columns)
        return;
    begin_entry(info, is_rdm1);
    if (from_peer && info->entries == 1)
        col_clear(info->columns, COL_INFO);
    if (from_peer)
        col_append_str(info->columns, COL_INFO, "[From the peer] ");
    /* Set a fence, because the RPC dissector clears the column. */
    if (is_rdm1 || from_peer || info->entries > 1)
        col_set_fence(info->columns, COL_INFO);
}

static void describe_message(column_info *columns, const struct message_result *result,
                             const struct rdm1_message *m)
{
    const struct exchange *exchange = result->exchange;
    const char *proc = rdm1_proc_name(m->proc);
    char name[RDM1_NAME_SIZE];

    col_clear(columns, COL_INFO);
    if (m->decoded < RDM1_FIXED_SIZE) {
        col_append_fstr(columns, COL_INFO, "Message of %u byte%s", m->length, rdm1_plural(m->length));
        return;
    }
    if (proc)
        col_append_str(columns, COL_INFO, proc);
    else
        col_append_fstr(columns, COL_INFO, "Proc %u", m->proc);
    if (m->proc == RDMA_ERROR && (m->error_code == ERR_VERS || m->error_code == ERR_CHUNK))
        col_append_str(columns, COL_INFO, m->error_code == ERR_VERS ? " ERR_VERS" : " ERR_CHUNK");
    else if (result->role != RDM1_NEITHER && m->proc != RDMA_ERROR)
        col_append_str(columns, COL_INFO, result->role == RDM1_CALL ? " Call" : " Reply");
    if (exchange && exchange->procedure.program != 0)
        col_append_fstr(columns, COL_INFO, ", %s", procedure_name(&exchange->procedure, name));
    col_append_fstr(columns, COL_INFO, ", XID 0x%08x", m->xid);
    if (exchange && result->role == RDM1_REPLY)
        col_append_fstr(columns, COL_INFO, " (Call In %u)", exchange->call_frame);
}

/*
 * Appends a COMPOUND's main operation, which NFS does not do for a COMPOUND that it cannot read to the end.
 */
static void append_operation(const struct info *info, const struct exchange *exchange)
{
    if (exchange && exchange->procedure.operation != 0 && rdm1_operation_name(&exchange->procedure))
        col_append_fstr(info->columns, COL_INFO, " %s", rdm1_operation_name(&exchange->procedure));
}

void info_not_kept(const struct info *info, const struct message_result *message)
{
    append_operation(info, message->exchange);
    col_append_str(info->columns, COL_INFO, " [Data not kept]");
}

void info_name_message(const struct info *info, bool named, const struct message_result *result,
                       const struct rdm1_message *m, uint64_t chunk_bytes)
{
    const struct exchange *exchange = result->exchange;

    if (!info->columns)
        return;
    if (!named) {
        col_set_str(info->columns, COL_PROTOCOL, "RDM1");
        describe_message(info->columns, result, m);
    } else if (chunk_bytes > 0) {
        append_operation(info, exchange);
    }
    /* RPC adds "Reply In" only for replies that it has dissected. */
    if (result->role == RDM1_CALL && exchange && exchange->reply_frame != 0 &&
        !(named && exchange->reply_inline))
        col_append_fstr(info->columns, COL_INFO, " (Reply In %u)", exchange->reply_frame);
    if (chunk_bytes > 0)
        col_append_fstr(info->columns, COL_INFO, " [%" PRIu64 " bytes by chunk]", chunk_bytes);
}

void info_end(struct info *info)
{
    static const char *const parts[] = {
        [RDM1_PART_OF_RECORD] = "[Part of an RDM1 frame]",
        [RDM1_PART_SKIPPED] = "[Bytes in no RDM1 frame]",
        [RDM1_PART_HELD] = "[Held behind a missing segment]",
        [RDM1_PART_REPEATED] = "[Retransmitted bytes]",
    };

    if (info->entries > 0 || !info->part)
        return;
    begin_entry(info, true);
    col_append_str(info->columns, COL_INFO, parts[info->part->part]);
}
