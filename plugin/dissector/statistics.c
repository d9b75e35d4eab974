/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "statistics.h"

#include <wsutil/report_message.h>

#include "feed.h"
#include "tables.h"

/*
 * The table of one -z option. tshark's generic table code would give all the options of one kind the same
 * totals, and would print them before the findings are final.
 */
struct printed_table {
    struct table table;
    char *filter;         /* or NULL */
    GHashTable *findings; /* the findings shown on packets that pass the filter */
    GByteArray *passed;   /* for each frame, whether it passes the filter */
};

static int tap = -1;
/* The tables of Wireshark's windows, which are refilled for each filter. */
static struct table window_tables[TABLE_KINDS];

void statistics_tap(packet_info *pinfo)
{
    tap_queue_packet(tap, pinfo, NULL);
}

static void init_window_table(stat_tap_table_ui *ui)
{
    enum table_kind kind = (enum table_kind)(ui - table_definitions);
    struct table *table = &window_tables[kind];

    if (stat_tap_find_table(ui, ui->title)) {
        table_reset(table);
        return;
    }
    /* Wireshark has freed the cells of any earlier window. */
    g_clear_pointer(&table->rows, g_hash_table_unref);
    table_init(table, kind);
    stat_tap_add_table(ui, table->cells);
}

static void reset_window_table(stat_tap_table *cells)
{
    for (struct table *table = window_tables; table < window_tables + TABLE_KINDS; table++)
        if (table->cells == cells)
            table_reset(table);
}

static tap_packet_status add_to_window(void *data, packet_info *pinfo, epan_dissect_t *edt _U_,
                                       const void *unused _U_, tap_flags_t flags _U_)
{
    table_add_packet(&window_tables[((stat_data_t *)data)->stat_tap_data - table_definitions], pinfo);
    return TAP_PACKET_REDRAW;
}

static void note_findings(struct printed_table *printed, const packet_info *pinfo)
{
    while (printed->passed->len <= pinfo->num)
        g_byte_array_append(printed->passed, &(guint8){printed->passed->len == pinfo->num}, 1);
    for (const struct result *result = results_first(pinfo); result; result = results_next(pinfo, result)) {
        const struct message_result *message = results_analysed(result);
        if (result->kind == RESULT_FINDING)
            g_hash_table_add(printed->findings, (gpointer)((const struct finding_result *)result)->finding);
        for (const struct finding_result *f = message ? message->findings : NULL; f; f = f->sibling)
            g_hash_table_add(printed->findings, (gpointer)f->finding);
    }
}

static tap_packet_status add_to_printed(void *data, packet_info *pinfo, epan_dissect_t *edt _U_,
                                        const void *unused _U_, tap_flags_t flags _U_)
{
    struct printed_table *printed = data;

    if (printed->table.kind != TABLE_FINDINGS)
        table_add_packet(&printed->table, pinfo);
    else if (printed->filter)
        note_findings(printed, pinfo);
    return TAP_PACKET_REDRAW;
}

static void count_final_findings(struct printed_table *printed)
{
    table_reset(&printed->table);
    for (guint i = 0; results_findings() && i < results_findings()->len; i++) {
        const struct rdm1_finding *finding = results_findings()->pdata[i];
        if (finding->state != RDM1_FINDING_WITHDRAWN &&
            (!printed->filter || g_hash_table_contains(printed->findings, finding) ||
             (finding->frame < printed->passed->len && printed->passed->data[finding->frame])))
            table_add_finding(&printed->table, finding);
    }
}

/* Prints a table in the format of tshark's own. */
static void print_table(void *data)
{
    struct printed_table *printed = data;
    const stat_tap_table_ui *definition = &table_definitions[printed->table.kind];
    const char *entry = definition->title + strlen(STATISTICS_SUBMENU);
    g_autofree char *rule = g_strnfill(101, '=');
    g_autofree char *title = g_strdup_printf("RPC-over-RDMA %c%s", g_ascii_tolower(*entry), entry + 1);

    feed_finish();
    table_finish(&printed->table);
    if (printed->table.kind == TABLE_FINDINGS)
        count_final_findings(printed);
    printf("\n%s\n%s:\nFilter for statistics: %s\n", rule, title, printed->filter ? printed->filter : "");
    for (size_t column = 0; column < definition->nfields; column++)
        printf("%s |", definition->fields[column].column_name);
    printf("\n%s\n", title);
    for (unsigned row = 0; row < printed->table.cells->num_elements; row++) {
        for (unsigned column = 0; column < definition->nfields; column++) {
            const stat_tap_table_item *field = &definition->fields[column];
            printf("%*s |", (int)strlen(field->column_name) * (field->align == TAP_ALIGN_LEFT ? -1 : 1),
                   stat_tap_get_field_data(printed->table.cells, row, column)->value.string_value);
        }
        putchar('\n');
    }
    puts(rule);
}

void statistics_listen(const char *tap_name, void *data, const char *filter, tap_packet_cb packet,
                       tap_draw_cb draw)
{
    GString *error =
        register_tap_listener(tap_name, data, filter, TL_REQUIRES_NOTHING, NULL, packet, draw, NULL);

    if (!error)
        return;
    report_failure("Couldn't register tap: %s", error->str);
    exit(1);
}

const char *statistics_argument(const char *option, const char *name)
{
    const char *rest = option + strlen(name);

    return *rest == ',' && rest[1] ? rest + 1 : NULL;
}

static compat_tap_init_result start_printed(const char *option, void *data)
{
    const stat_tap_table_ui *definition = data;
    struct printed_table *printed = wmem_new(wmem_epan_scope(), struct printed_table);

    *printed = (struct printed_table){.filter = g_strdup(statistics_argument(option, definition->cli_string)),
                                      .findings = g_hash_table_new(NULL, NULL),
                                      .passed = g_byte_array_new()};
    table_init(&printed->table, (enum table_kind)(definition - table_definitions));
    statistics_listen("rfc8166", printed, printed->filter, add_to_printed, print_table);
    COMPAT_TAP_INIT_DONE;
}

void statistics_register(int proto)
{
    static tap_param filter[] = {{PARAM_FILTER, "filter", "Filter", NULL, true}};

    tap = register_tap("rfc8166");
    for (stat_tap_table_ui *ui = table_definitions; ui < table_definitions + TABLE_KINDS; ui++) {
        /*
         * If a -z name is registered twice, tshark uses the first, so this takes precedence over the generic
         * table below.
         */
        if (!compat_has_windows())
            register_stat_tap_ui(&(stat_tap_ui){.group = REGISTER_STAT_GROUP_GENERIC,
                                                .cli_string = ui->cli_string,
                                                .tap_init_cb = start_printed},
                                 ui);
        ui->group = STATISTICS_MENU;
        ui->tap_name = "rfc8166";
        ui->stat_tap_init_cb = init_window_table;
        ui->packet_func = add_to_window;
        ui->stat_tap_reset_table_cb = reset_window_table;
        ui->stat_tap_free_table_item_cb = table_free_cell;
        ui->params = filter;
        ui->nparams = G_N_ELEMENTS(filter);
        register_stat_tap_table_ui(ui);
    }
    response_times_register(proto);
    report_register();
    diagnosis_window_register();
}
