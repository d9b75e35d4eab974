/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tables.h"

/*
 * tshark does not pad columns, so each heading is as wide as its cells. Every cell is text, because the
 * table's numbers have only 32 bits. Numbers are padded too, so that Wireshark sorts them numerically.
 */
#define LEFT(heading, width)                                                                                 \
    {                                                                                                        \
        TABLE_ITEM_STRING, TAP_ALIGN_LEFT, heading, "%-" #width "s"                                          \
    }
#define RIGHT(heading, width)                                                                                \
    {                                                                                                        \
        TABLE_ITEM_STRING, TAP_ALIGN_RIGHT, heading, "%" #width "s"                                          \
    }

static stat_tap_table_item message_columns[] = {LEFT("Kind                   ", 23),
                                                RIGHT("       Messages", 15), RIGHT("          Bytes", 15)};
static stat_tap_table_item credit_columns[] = {
    RIGHT("  Connection", 12), LEFT("Requester             ", 22),  LEFT("Responder             ", 22),
    RIGHT("    Calls", 9),     RIGHT("Most in flight", 14),         RIGHT("Least grant", 11),
    RIGHT("Most grant", 10),   RIGHT("Seconds without credit", 22),
};
static stat_tap_table_item finding_columns[] = {LEFT("Finding                  ", 25), LEFT("Severity", 8),
                                                RIGHT("          Count", 15), RIGHT("First frame", 11),
                                                LEFT("Meaning", 1)};

enum {
    MAX_COLUMNS = G_N_ELEMENTS(credit_columns)
};

stat_tap_table_ui table_definitions[TABLE_KINDS] = {
    [TABLE_MESSAGES] = {.title = STATISTICS_SUBMENU "Messages and chunks",
                        .cli_string = "rfc8166,messages",
                        .fields = message_columns,
                        .nfields = G_N_ELEMENTS(message_columns)},
    [TABLE_CREDITS] = {.title = STATISTICS_SUBMENU "Credits",
                       .cli_string = "rfc8166,credits",
                       .fields = credit_columns,
                       .nfields = G_N_ELEMENTS(credit_columns)},
    [TABLE_FINDINGS] = {.title = STATISTICS_SUBMENU "Findings",
                        .cli_string = "rfc8166,findings",
                        .fields = finding_columns,
                        .nfields = G_N_ELEMENTS(finding_columns)},
};

struct row {
    stat_tap_table *cells;
    unsigned number;
    struct row_totals {
        uint64_t count, bytes;
        uint32_t first_frame;
        struct rdm1_requester_totals credits;
        /* The engine's own totals, if the latest message left no credit; otherwise NULL. */
        const struct rdm1_requester_totals *starved;
    } totals;
};

G_GNUC_PRINTF(3, 4)
static void set_cell(const struct row *row, unsigned column, const char *format, ...)
{
    stat_tap_table_item_type *cell = stat_tap_get_field_data(row->cells, row->number, column);
    va_list arguments;

    g_free((char *)cell->value.string_value);
    va_start(arguments, format);
    cell->value.string_value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void table_free_cell(stat_tap_table *cells _U_, unsigned row _U_, unsigned column _U_,
                     stat_tap_table_item_type *cell)
{
    g_free((char *)cell->value.string_value);
    cell->value.string_value = NULL;
}

void table_init(struct table *table, enum table_kind kind)
{
    const stat_tap_table_ui *definition = &table_definitions[kind];

    *table = (struct table){kind, stat_tap_init_table(definition->title, (int)definition->nfields, 0, NULL),
                            g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

static void reset_row(gpointer key _U_, gpointer data, gpointer unused _U_)
{
    struct row *row = data;

    row->totals = (struct row_totals){0};
    for (unsigned column = 1; column < row->cells->num_fields; column++)
        set_cell(row, column, "%s", "");
}

void table_reset(struct table *table)
{
    g_hash_table_foreach(table->rows, reset_row, NULL);
}

/* Finds the row with this key, or adds one with empty cells. */
static struct row *row_for(struct table *table, unsigned key)
{
    struct row *row = g_hash_table_lookup(table->rows, GUINT_TO_POINTER(key));
    stat_tap_table_item_type cells[MAX_COLUMNS];

    if (row)
        return row;
    row = g_new(struct row, 1);
    *row = (struct row){table->cells, .number = table->cells->num_elements};
    g_hash_table_insert(table->rows, GUINT_TO_POINTER(key), row);
    for (unsigned column = 0; column < table->cells->num_fields; column++)
        cells[column] =
            (stat_tap_table_item_type){.type = TABLE_ITEM_STRING, .value.string_value = g_strdup("")};
    stat_tap_init_table_row(table->cells, row->number, table->cells->num_fields, cells);
    return row;
}

static void count_bytes(struct table *table, unsigned key, const char *name, uint64_t bytes)
{
    struct row *row = row_for(table, key);

    row->totals.count++;
    row->totals.bytes += bytes;
    set_cell(row, 0, "%s", name);
    set_cell(row, 1, "%15" PRIu64, row->totals.count);
    set_cell(row, 2, "%15" PRIu64, row->totals.bytes);
}

static void count_message(struct table *table, const struct message_result *message)
{
    static const char *const chunks[][2] = {
        [RDM1_READ_CHUNK] = {"Read chunks offered", "Read chunks in replies"},
        [RDM1_WRITE_CHUNK] = {"Write chunks offered", "Write chunks returned"},
        [RDM1_REPLY_CHUNK] = {"Reply chunk offered", "Reply chunk returned"},
    };
    unsigned reply = message->role == RDM1_REPLY;

    count_bytes(table, message->proc,
                message->proc == PROC_OTHER ? "No known proc" : rdm1_proc_name(message->proc),
                message->length);
    for (unsigned kind = 0; message->chunks && kind < G_N_ELEMENTS(chunks); kind++)
        if (message->chunks->present[kind])
            count_bytes(table, PROC_OTHER + 1 + 2 * kind + reply, chunks[kind][reply],
                        message->chunks->bytes[kind]);
}

/*
 * Sets the time without credit. A period that lasts until the connection ends is in no message, so it comes
 * from the engine's totals.
 */
static void set_starved_time(gpointer key _U_, gpointer data, gpointer unused _U_)
{
    const struct row *row = data;
    int64_t at_end_ns = row->totals.starved ? row->totals.starved->starved_at_end_ns : 0;

    set_cell(row, 7, "%16.6f", (double)rdm1_later(row->totals.credits.starved_ns, at_end_ns) / 1e9);
}

void table_finish(struct table *table)
{
    if (table->kind == TABLE_CREDITS)
        g_hash_table_foreach(table->rows, set_starved_time, NULL);
}

static void count_credits(struct table *table, const struct message_result *message)
{
    int side = message->role == RDM1_CALL ? message->side : !message->side;
    const struct rdm1_connection *c = rdm1_connection_resolve(message->connection, &side);
    const struct account *account = &message->account;
    char text[RDM1_ENDPOINT_TEXT_SIZE];

    if (message->role == RDM1_NEITHER)
        return;

    struct row *row = row_for(table, 2 * c->id + (side != c->client));
    struct rdm1_requester_totals *totals = &row->totals.credits;
    rdm1_requester_totals_add(
        totals,
        &(struct rdm1_account_change){account->new_call, .grants = account->grants, .grant = account->grant,
                                      .inflight = message->inflight, .starved_ns = account->starved_ns});
    set_cell(row, 0, "%12u", c->id);
    set_cell(row, 1, "%s", rdm1_connection_end(c, side, text));
    set_cell(row, 2, "%s", rdm1_connection_end(c, !side, text));
    set_cell(row, 3, "%9" PRIu64, totals->calls);
    set_cell(row, 4, "%10u", totals->max_inflight);
    if (totals->granted) {
        set_cell(row, 5, "%10u", totals->min_grant);
        set_cell(row, 6, "%10u", totals->max_grant);
    }
    row->totals.starved = message->has_grant && message->inflight >= message->granted
                              ? &rdm1_totals_of(c)->requesters[side]
                              : NULL;
    set_starved_time(NULL, row, NULL);
}

void table_add_finding(struct table *table, const struct rdm1_finding *finding)
{
    const struct rdm1_rule *rule = &rdm1_rules[finding->rule];
    struct row *row = row_for(table, finding->rule);

    if (row->totals.count++ == 0 || finding->frame < row->totals.first_frame)
        row->totals.first_frame = finding->frame;
    set_cell(row, 0, "%s", rule->name);
    set_cell(row, 1, "%s", rdm1_severity_name(rule->severity));
    set_cell(row, 2, "%15" PRIu64, row->totals.count);
    set_cell(row, 3, "%10u", row->totals.first_frame);
    set_cell(row, 4, "%s", rule->summary);
}

static void count_findings(struct table *table, const packet_info *pinfo, const struct result *result)
{
    const struct message_result *message = results_analysed(result);
    const struct rdm1_finding *packet_finding =
        result->kind == RESULT_FINDING ? ((const struct finding_result *)result)->finding : NULL;

    if (packet_finding && packet_finding->frame == pinfo->num)
        table_add_finding(table, packet_finding);
    for (const struct finding_result *f = message ? message->findings : NULL; f; f = f->sibling)
        table_add_finding(table, f->finding);
}

void table_add_packet(struct table *table, const packet_info *pinfo)
{
    for (const struct result *result = results_first(pinfo); result; result = results_next(pinfo, result)) {
        const struct message_result *message = results_analysed(result);

        if (table->kind == TABLE_FINDINGS)
            count_findings(table, pinfo, result);
        else if (message && table->kind == TABLE_MESSAGES)
            count_message(table, message);
        else if (message)
            count_credits(table, message);
    }
}
