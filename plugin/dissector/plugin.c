/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The symbols that Wireshark looks for in a plugin. */
#include "compat.h"

#include "protocols.h"

#define PLUGIN_EXPORT __attribute__((visibility("default")))

PLUGIN_EXPORT const char plugin_version[] = RDM1_VERSION;
PLUGIN_EXPORT const int plugin_want_major = WIRESHARK_VERSION_MAJOR;
PLUGIN_EXPORT const int plugin_want_minor = WIRESHARK_VERSION_MINOR;
PLUGIN_EXPORT void plugin_register(void);

void plugin_register(void)
{
    static const proto_plugin protocols = {protocols_register, protocols_handoff};

    proto_register_plugin(&protocols);
}
