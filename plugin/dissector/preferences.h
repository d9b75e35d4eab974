/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Registers the preferences of core/preferences.h with Wireshark, and holds their values. */
#ifndef RDM1_DISSECTOR_PREFERENCES_H
#define RDM1_DISSECTOR_PREFERENCES_H

#include "compat.h"

#include "core/preferences.h"

void preferences_register(int rdm1, int rfc8166);
uint32_t preference_value(enum rdm1_preference_id id);
struct rdm1_options preferences_options(void);

#endif
