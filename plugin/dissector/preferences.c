/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "preferences.h"

#include <epan/prefs.h>

/* Wireshark writes the user's choices here. */
static union value {
    unsigned number;
    compat_bool flag;
    int choice;
} values[RDM1_PREFERENCE_COUNT];

uint32_t preference_value(enum rdm1_preference_id id)
{
    return rdm1_preferences[id].type == RDM1_PREFERENCE_FLAG ? values[id].flag != 0 : values[id].number;
}

struct rdm1_options preferences_options(void)
{
    struct rdm1_options options = rdm1_default_options();

    for (enum rdm1_preference_id id = 0; id < RDM1_PREFERENCE_COUNT; id++)
        rdm1_preference_apply(&options, id, preference_value(id));
    return options;
}

static const enum_val_t *choices_of(const struct rdm1_preference *preference)
{
    const guint count = g_strv_length((char **)preference->choices);
    enum_val_t *choices = wmem_alloc0_array(wmem_epan_scope(), enum_val_t, count + 1);

    for (guint i = 0; i < count; i++)
        choices[i] = (enum_val_t){preference->choices[i], preference->labels[i], (int)i};
    return choices;
}

void preferences_register(int rdm1, int rfc8166)
{
    module_t *framing = prefs_register_protocol(rdm1, NULL),
             *analysis = prefs_register_protocol(rfc8166, NULL);

    for (enum rdm1_preference_id id = 0; id < RDM1_PREFERENCE_COUNT; id++) {
        const struct rdm1_preference *p = &rdm1_preferences[id];
        module_t *module = g_str_equal(p->protocol, "rdm1") ? framing : analysis;
        union value *value = &values[id];

        if (p->type == RDM1_PREFERENCE_FLAG) {
            value->flag = p->preset != 0;
            prefs_register_bool_preference(module, p->name, p->title, p->description, &value->flag);
        } else if (p->type == RDM1_PREFERENCE_CHOICE) {
            value->choice = (int)p->preset;
            prefs_register_enum_preference(module, p->name, p->title, p->description, &value->choice,
                                           choices_of(p), false);
        } else {
            value->number = p->preset;
            prefs_register_uint_preference(module, p->name, p->title, p->description, 10, &value->number);
        }
    }
}
