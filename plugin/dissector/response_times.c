/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Service response time by procedure: -z rfc8166,srt. */
#include "statistics.h"

#include <epan/srt_table.h>

#include "core/report/procedures.h"
#include "fields.h"
#include "hooks/procedure.h"
#include "results.h"

static void init_table(struct register_srt *srt _U_, GArray *tables)
{
    init_srt_table("RPC-over-RDMA", NULL, tables, 0, NULL, NULL, NULL);
}

static int row_of(srt_stat_table *table, const char *name)
{
    int row = 0;

    while (row < table->num_procs && g_strcmp0(table->procedures[row].procedure, name) != 0)
        row++;
    if (row == RDM1_MAX_PROCEDURES)
        return row - 1;
    if (row == table->num_procs)
        init_srt_table_row(table, row, row == RDM1_MAX_PROCEDURES - 1 ? "all others" : name);
    return row;
}

static tap_packet_status take_packet(void *data, packet_info *pinfo, epan_dissect_t *edt _U_,
                                     const void *unused _U_, tap_flags_t flags _U_)
{
    srt_stat_table *table = g_array_index(((srt_data_t *)data)->srt_array, srt_stat_table *, 0);
    char name[RDM1_NAME_SIZE];

    for (const struct result *result = results_first(pinfo); result; result = results_next(pinfo, result)) {
        const struct message_result *reply = results_analysed(result);
        if (!reply || reply->role != RDM1_REPLY || !reply->exchange)
            continue;

        /*
         * The SRT table subtracts the call's time from this packet's, so derive that from the response time.
         */
        nstime_t response = nstime_of(reply->exchange->response_ns), call;
        nstime_delta(&call, &pinfo->abs_ts, &response);
        add_srt_table_data(table, row_of(table, procedure_name(&reply->exchange->procedure, name)), &call,
                           pinfo);
    }
    return TAP_PACKET_REDRAW;
}

void response_times_register(int proto)
{
    register_srt_table(proto, "rfc8166", 1, take_packet, init_table, NULL);
}
