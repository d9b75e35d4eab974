/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "procedures.h"

static void totals_free(gpointer data)
{
    struct rdm1_procedure_totals *totals = data;

    rdm1_histogram_clear(&totals->times);
    g_array_unref(totals->errors);
    g_free(totals);
}

void rdm1_procedures_init(struct rdm1_procedures *procedures)
{
    *procedures = (struct rdm1_procedures){.sorted = g_ptr_array_new_with_free_func(totals_free)};
}

void rdm1_procedures_clear(struct rdm1_procedures *procedures)
{
    g_clear_pointer(&procedures->sorted, g_ptr_array_unref);
}

static bool precedes(const struct rdm1_procedure *a, const struct rdm1_procedure *b)
{
    uint64_t x = (uint64_t)a->program << 32 | a->version, y = (uint64_t)b->program << 32 | b->version;

    return x != y ? x < y
                  : ((uint64_t)a->number << 32 | a->operation) < ((uint64_t)b->number << 32 | b->operation);
}

/* Finds or adds a procedure's totals. Returns NULL if the table is full. */
static struct rdm1_procedure_totals *totals_of(GPtrArray *sorted, const struct rdm1_procedure *procedure)
{
    guint low = 0, high = sorted->len;

    while (low < high) {
        guint middle = (low + high) / 2;
        struct rdm1_procedure_totals *totals = sorted->pdata[middle];
        if (rdm1_procedure_equal(&totals->procedure, procedure))
            return totals;
        if (precedes(&totals->procedure, procedure))
            low = middle + 1;
        else
            high = middle;
    }
    if (sorted->len >= RDM1_MAX_PROCEDURES && procedure->program != 0)
        return NULL;

    struct rdm1_procedure_totals *totals = g_new0(struct rdm1_procedure_totals, 1);
    totals->procedure = *procedure;
    totals->errors = g_array_new(FALSE, FALSE, sizeof(struct rdm1_error_count));
    g_ptr_array_insert(sorted, (gint)low, totals);
    return totals;
}

static struct rdm1_procedure_totals *cached_totals_of(struct rdm1_procedures *procedures,
                                                      const struct rdm1_procedure *procedure)
{
    struct rdm1_procedure_totals **cached =
        &procedures->recent[(procedure->number - procedure->operation) % G_N_ELEMENTS(procedures->recent)];

    if (!*cached || !rdm1_procedure_equal(&(*cached)->procedure, procedure))
        *cached = totals_of(procedures->sorted, procedure);
    return *cached ? *cached : totals_of(procedures->sorted, &(struct rdm1_procedure){0});
}

static void name_error(const struct rdm1_exchange *exchange, char name[RDM1_NAME_SIZE])
{
    if (exchange->error_code != 0)
        g_strlcpy(name,
                  exchange->error_code == ERR_VERS    ? "ERR_VERS"
                  : exchange->error_code == ERR_CHUNK ? "ERR_CHUNK"
                                                      : "RDMA_ERROR",
                  RDM1_NAME_SIZE);
    else if (exchange->rpc_status != RDM1_RPC_SUCCESS)
        g_strlcpy(name, rdm1_rpc_status_name(exchange->rpc_status), RDM1_NAME_SIZE);
    else
        rdm1_nfs_status_name(&exchange->procedure, exchange->nfs_status, name);
}

/* `key` identifies the kind of error; the entry for "other" has key 0. */
static void count_error(GArray *errors, uint64_t key, const struct rdm1_exchange *exchange)
{
    struct rdm1_error_count error = {errors->len < RDM1_MAX_ERROR_KINDS ? key : 0, 1, "other"};

    for (guint i = 0; i < errors->len; i++) {
        struct rdm1_error_count *known = &g_array_index(errors, struct rdm1_error_count, i);
        if (known->key == key || known->key == 0) {
            known->count++;
            return;
        }
    }
    if (error.key != 0)
        name_error(exchange, error.name);
    g_array_append_val(errors, error);
}

void rdm1_procedures_add(struct rdm1_procedures *procedures, const struct rdm1_exchange *exchange)
{
    struct rdm1_procedure_totals *totals = cached_totals_of(procedures, &exchange->procedure);
    uint64_t key = exchange->nfs_status;

    rdm1_histogram_add(&totals->times, exchange->response_ns);
    totals->total_ns += (double)exchange->response_ns;
    totals->bytes += exchange->bytes;
    if (exchange->error_code != 0)
        key = (uint64_t)MIN(exchange->error_code, ERR_CHUNK + 1) << 48;
    else if (exchange->rpc_status != RDM1_RPC_SUCCESS)
        key = exchange->rpc_status == RDM1_RPC_NO_STATUS ? 0 : (uint64_t)exchange->rpc_status << 32;
    if (key == 0)
        return;

    struct rdm1_procedure failed = exchange->procedure;
    failed.operation = exchange->failed_operation != 0 ? exchange->failed_operation : failed.operation;

    struct rdm1_procedure_totals *own =
        rdm1_operation_name(&failed) ? totals_of(procedures->sorted, &failed) : NULL;
    count_error((own ? own : totals)->errors, key, exchange);
}

/* An operation that only ever failed has no time of its own. It comes first, so that its errors are shown. */
static gint by_time_spent(gconstpointer first, gconstpointer second)
{
    const struct rdm1_procedure_totals *a = *(void *const *)first, *b = *(void *const *)second;

    if ((a->times.count == 0) != (b->times.count == 0))
        return a->times.count == 0 ? -1 : 1;
    return a->total_ns > b->total_ns ? -1 : a->total_ns < b->total_ns;
}

GPtrArray *rdm1_procedures_by_time(const struct rdm1_procedures *procedures)
{
    GPtrArray *sorted = g_ptr_array_new();

    g_ptr_array_extend(sorted, procedures->sorted, NULL, NULL);
    g_ptr_array_sort(sorted, by_time_spent);
    return sorted;
}
