/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "preferences.h"

#include <string.h>

#include "cli/messages.h"
#include "cli/values.h"
#include "core/preferences.h"

/* Sets the flag of each port, or range of ports, in the list. */
static bool read_ports(const char *subject, const char *list, uint64_t min, bool flags[UINT16_MAX + 1],
                       GError **error)
{
    g_auto(GStrv) items = list_items(list);

    for (char **item = items; *item; item++) {
        char *dash = **item ? strchr(*item + 1, '-') : NULL;
        uint64_t first = 0, last = 0;

        if (!**item)
            continue;
        if (dash)
            *dash = '\0';
        if (!read_number(subject, *item, min, UINT16_MAX, &first, error) ||
            !read_number(subject, dash ? dash + 1 : *item, first, UINT16_MAX, &last, error))
            return false;
        memset(flags + first, true, last - first + 1);
    }
    return true;
}

bool preferences_force_ports(struct rdm1_ports *ports, const char *text, GError **error)
{
    return read_ports("--port", text, 1, ports->forced[RDM1_TCP], error) &&
           read_ports("--port", text, 1, ports->forced[RDM1_UDP], error);
}

/*
 * Parses a value as Wireshark does: a choice by its name or its label, and any flag other than TRUE as false.
 */
static bool set_value(struct rdm1_options *engine, enum rdm1_preference_id id, const char *name,
                      const char *text, GError **error)
{
    const struct rdm1_preference *preference = &rdm1_preferences[id];
    uint64_t value = g_ascii_strcasecmp(text, "TRUE") == 0;
    unsigned choice = 0;

    if (preference->type == RDM1_PREFERENCE_NUMBER && !read_number(name, text, 0, UINT32_MAX, &value, error))
        return false;
    if (preference->choices && !read_choice(name, text, preference->labels, &choice, NULL) &&
        !read_choice(name, text, preference->choices, &choice, error))
        return false;
    rdm1_preference_apply(engine, id, preference->choices ? choice : (uint32_t)value);
    return true;
}

bool preferences_set(struct rdm1_options *engine, struct rdm1_ports *ports, const char *name,
                     const char *text, GError **error)
{
    for (enum rdm1_preference_id id = 0; id < RDM1_PREFERENCE_COUNT; id++) {
        g_autofree char *known =
            g_strconcat(rdm1_preferences[id].protocol, ".", rdm1_preferences[id].name, NULL);

        if (g_str_equal(name, known))
            return set_value(engine, id, name, text, error);
    }
    /* Wireshark creates these two preferences itself, for the plugin's Decode As. */
    if (g_str_equal(name, "rdm1.tcp.port"))
        return read_ports(name, text, 0, ports->forced[RDM1_TCP], error);
    if (g_str_equal(name, "rdm1.udp.port"))
        return read_ports(name, text, 0, ports->forced[RDM1_UDP], error);
    return usage_error(error, "-o names an unknown preference: \"%s\"", name);
}
