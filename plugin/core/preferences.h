/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The plugin's preferences. Wireshark registers them from this table, and rdm1check's -o reads it too. */
#ifndef RDM1_CORE_PREFERENCES_H
#define RDM1_CORE_PREFERENCES_H

#include "engine.h"

/* Wireshark shows the preferences in this order. */
enum rdm1_preference_id {
    RDM1_PREFERENCE_ENCODING,
    RDM1_PREFERENCE_MAX_FRAME,
    RDM1_PREFERENCE_DECODE_RPC,
    RDM1_PREFERENCE_INLINE_THRESHOLD,
    RDM1_PREFERENCE_MAX_LATENCY,
    RDM1_PREFERENCE_STALL,
    RDM1_PREFERENCE_NATIVE,
    RDM1_PREFERENCE_REASSEMBLE,
    RDM1_PREFERENCE_MAX_MESSAGE,
    RDM1_PREFERENCE_MAX_KEPT,
    RDM1_PREFERENCE_COUNT
};

enum rdm1_preference_type {
    RDM1_PREFERENCE_NUMBER,
    RDM1_PREFERENCE_FLAG,
    RDM1_PREFERENCE_CHOICE,
};

struct rdm1_preference {
    const char *protocol, *name;
    enum rdm1_preference_type type;
    uint32_t preset;
    const char *title, *description;
    /*
     * For a choice: the names that the user types and the labels in the dialog, by value. NULL ends each
     * list.
     */
    const char *const *choices, *const *labels;
};

extern const struct rdm1_preference rdm1_preferences[RDM1_PREFERENCE_COUNT];

/* Sets the engine's option for a preference. Preferences that only affect Wireshark's display are ignored. */
void rdm1_preference_apply(struct rdm1_options *options, enum rdm1_preference_id id, uint32_t value);

#endif
