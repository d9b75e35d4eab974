/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "results.h"

static GArray *packets; /* of struct packet_results, by frame number */
static wmem_allocator_t *scope;
/*
 * For a single pass: the current packet's results, a scratch entry for all earlier packets, and the results'
 * memory.
 */
static struct {
    uint32_t frame; /* 0 unless this is a single pass */
    struct packet_results current, earlier;
    wmem_allocator_t *scope;
    bool scope_used;
    /* The memory of results that outlive their packet, and the references to give up after this packet. */
    wmem_allocator_t *lasting;
    GPtrArray *messages, *exchanges, *rpcs;
} single;
static GHashTable *connections;
static const struct rdm1_connection *latest_connection;
static GPtrArray *findings;

static void connection_unref(gpointer connection)
{
    rdm1_connection_unref(connection);
}

static void exchange_unref(gpointer data)
{
    struct exchange *exchange = data;

    if (--exchange->references == 0)
        wmem_free(single.lasting, exchange);
}

static void message_unref(gpointer data)
{
    struct message_result *message = data;

    if (--message->references > 0)
        return;
    if (message->exchange)
        exchange_unref(message->exchange);
    for (struct finding_result *finding = message->findings, *next = NULL; finding; finding = next) {
        next = finding->sibling;
        wmem_free(single.lasting, finding);
    }
    wmem_free(single.lasting, message->chunks);
    wmem_free(single.lasting, message->reassembly);
    wmem_free(single.lasting, message);
}

static void rpc_free(gpointer data)
{
    message_unref(((struct rpc_result *)data)->message);
    wmem_free(single.lasting, data);
}

void results_init(void)
{
    packets = g_array_new(FALSE, TRUE, sizeof(struct packet_results));
    /* Results are never freed singly, so this allocator is faster than the file's scope. */
    scope = wmem_allocator_new(WMEM_ALLOCATOR_BLOCK_FAST);
    connections = g_hash_table_new_full(NULL, NULL, connection_unref, NULL);
    latest_connection = NULL;
    findings = g_ptr_array_new_with_free_func(rdm1_finding_unref);
    single.frame = 0;
    single.scope = wmem_allocator_new(WMEM_ALLOCATOR_BLOCK_FAST);
    single.lasting = wmem_allocator_new(WMEM_ALLOCATOR_BLOCK);
    single.messages = g_ptr_array_new_with_free_func(message_unref);
    single.exchanges = g_ptr_array_new_with_free_func(exchange_unref);
    single.rpcs = g_ptr_array_new_with_free_func(rpc_free);
    kept_init();
}

void results_cleanup(void)
{
    g_clear_pointer(&packets, g_array_unref);
    g_clear_pointer(&scope, wmem_destroy_allocator);
    g_clear_pointer(&connections, g_hash_table_unref);
    g_clear_pointer(&findings, g_ptr_array_unref);
    g_clear_pointer(&single.scope, wmem_destroy_allocator);
    g_clear_pointer(&single.rpcs, g_ptr_array_unref);
    g_clear_pointer(&single.messages, g_ptr_array_unref);
    g_clear_pointer(&single.exchanges, g_ptr_array_unref);
    g_clear_pointer(&single.lasting, wmem_destroy_allocator);
    single.frame = 0;
    kept_cleanup();
}

struct packet_results *results_of(uint32_t frame)
{
    if (single.frame != 0) {
        single.earlier = (struct packet_results){0};
        return frame == single.frame ? &single.current : &single.earlier;
    }
    if (frame >= packets->len)
        g_array_set_size(packets, frame + MIN(1024, UINT32_MAX - frame));
    return &g_array_index(packets, struct packet_results, frame);
}

void results_link(uint32_t frame, struct result *result)
{
    struct packet_results *packet = results_of(frame);

    result->next = packet->last ? packet->last->next : result;
    if (packet->last)
        packet->last->next = result;
    packet->last = result;
}

void *results_alloc(size_t size)
{
    return wmem_alloc0(single.frame != 0 ? single.lasting : scope, size);
}

void results_release_message(struct message_result *message)
{
    if (single.frame != 0)
        g_ptr_array_add(single.messages, message);
}

void results_release_exchange(struct exchange *exchange)
{
    if (single.frame != 0)
        g_ptr_array_add(single.exchanges, exchange);
}

void results_release_rpc(struct rpc_result *rpc)
{
    if (single.frame != 0)
        g_ptr_array_add(single.rpcs, rpc);
}

bool results_are_for_one_pass(void)
{
    return single.frame != 0;
}

static void release_all(GPtrArray *references)
{
    if (references->len > 0)
        g_ptr_array_set_size(references, 0);
}

void *results_add(uint32_t frame, enum result_kind kind, size_t size)
{
    struct result *result = wmem_alloc0(single.frame != 0 ? single.scope : scope, size);

    single.scope_used = true;
    result->kind = (uint8_t)kind;
    results_link(frame, result);
    return result;
}

void results_begin(uint32_t frame, bool single_pass)
{
    kept_release_shown(single_pass);
    release_all(single.rpcs);
    release_all(single.messages);
    release_all(single.exchanges);
    single.frame = single_pass ? frame : 0;
    if (single_pass && single.scope_used) {
        wmem_free_all(single.scope);
        single.scope_used = false;
    }
    if (single_pass || frame < packets->len)
        *results_of(frame) = (struct packet_results){0};
}

void results_hold_connection(struct rdm1_connection *connection)
{
    if (connection != latest_connection && !g_hash_table_contains(connections, connection))
        g_hash_table_add(connections, rdm1_connection_ref(connection));
    latest_connection = connection;
}

void results_hold_finding(struct rdm1_finding *finding)
{
    g_ptr_array_add(findings, rdm1_finding_ref(finding));
}

const struct packet_results *results_find(uint32_t frame)
{
    const struct packet_results *packet = single.frame != 0 ? (frame == single.frame ? &single.current : NULL)
                                          : packets && frame < packets->len
                                              ? &g_array_index(packets, struct packet_results, frame)
                                              : NULL;

    return packet && (packet->last || packet->connection) ? packet : NULL;
}

const GPtrArray *results_findings(void)
{
    return findings;
}

static const struct rdm1_finding *finding_of(const struct result *result)
{
    return result->kind == RESULT_FINDING ? ((const struct finding_result *)result)->finding : NULL;
}

bool results_has_finding(uint32_t frame, const struct rdm1_finding *finding)
{
    const struct result *last = results_of(frame)->last, *result = last;

    while (result && finding_of(result) != finding)
        result = result->next == last ? NULL : result->next;
    return result != NULL;
}

static bool is_shown(const packet_info *pinfo, const struct result *result)
{
    if (result->visibility == SHOWN_AS_WITHDRAWN)
        return !PINFO_FD_VISITED(pinfo);
    if (finding_of(result) && finding_of(result)->state == RDM1_FINDING_WITHDRAWN)
        return false;
    return result->visibility != (PINFO_FD_VISITED(pinfo) ? SHOWN_ON_FIRST_PASS : SHOWN_ON_LATER_PASSES);
}

struct result *results_next(const packet_info *pinfo, const struct result *result)
{
    for (const struct result *last = results_find(pinfo->num)->last; result != last; result = result->next)
        if (is_shown(pinfo, result->next))
            return result->next;
    return NULL;
}

struct result *results_first(const packet_info *pinfo)
{
    const struct packet_results *packet = results_find(pinfo->num);
    struct result *first = packet && packet->last ? packet->last->next : NULL;

    return !first || is_shown(pinfo, first) ? first : results_next(pinfo, first);
}

const struct message_result *results_analysed(const struct result *result)
{
    const struct message_result *message = result->kind == RESULT_MESSAGE ? (const void *)result
                                           : result->kind == RESULT_ANALYSIS
                                               ? ((const struct analysis_result *)result)->message
                                               : NULL;

    return message && message->analysed ? message : NULL;
}
