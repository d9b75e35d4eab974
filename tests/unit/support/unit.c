/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * usage: PROGRAM [PATTERN]
 *
 * Runs the cases whose names match PATTERN, or all cases.
 */
#include "unit.h"

struct unit {
    const char *file;
    char *name;
    enum rdm1_transport transport;
    void (*test)(enum rdm1_transport transport);
};

static GArray *units;

void unit_register(const char *file, const char *name, unsigned transports,
                   void (*test)(enum rdm1_transport transport))
{
    units = units ? units : g_array_new(FALSE, FALSE, sizeof(struct unit));
    if (transports == 0)
        g_array_append_vals(units, &(struct unit){file, g_strdup(name), RDM1_TCP, test}, 1);
    for (enum rdm1_transport t = RDM1_TCP; t <= RDM1_INFINIBAND; t++)
        if (transports >> t & 1)
            g_array_append_vals(
                units,
                &(struct unit){file, g_strdup_printf("%s on %s", name, rdm1_transport_name(t)), t, test}, 1);
}

const char *part_of(const char *text, const char *part)
{
    return strstr(text, part) ? part : text;
}

const char *hex_of(struct bytes bytes)
{
    GString *hex = g_string_new(NULL);

    for (uint32_t at = 0; at < bytes.size; at++)
        g_string_append_printf(hex, at > 0 && at % 4 == 0 ? " %02x" : "%02x", bytes.data[at]);
    return scratch_keep(g_string_free(hex, FALSE), g_free);
}

static void run_unit(void **state)
{
    const struct unit *unit = *state;

    start_afresh();
    unit->test(unit->transport);
    scratch_release(0);
}

int main(int argc, char **argv)
{
    g_autoptr(GArray) group = g_array_new(FALSE, FALSE, sizeof(struct CMUnitTest));
    int failures = 0, matches = 0;

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (guint i = 0; i < units->len; i++) {
        struct unit *unit = &g_array_index(units, struct unit, i);

        if (argc < 2 || g_pattern_match_simple(argv[1], unit->name))
            g_array_append_vals(group, &(struct CMUnitTest){unit->name, run_unit, .initial_state = unit}, 1);
        if (group->len == 0 || (i + 1 < units->len && strcmp(unit[1].file, unit->file) == 0))
            continue;
        print_message("%s\n", strrchr(unit->file, '/') + 1);
        failures += _cmocka_run_group_tests(unit->file, (void *)group->data, group->len, NULL, NULL);
        matches++;
        g_array_set_size(group, 0);
    }
    return failures > 0 || matches == 0;
}
