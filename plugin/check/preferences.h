/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applies the plugin's preferences, given with -o and --port, to the engine's options. */
#ifndef RDM1_CHECK_PREFERENCES_H
#define RDM1_CHECK_PREFERENCES_H

#include <glib.h>

#include "core/engine.h"

/* Sets the preference `name`, such as rdm1.encoding. An unknown name or a bad value is a usage error. */
bool preferences_set(struct rdm1_options *engine, struct rdm1_ports *ports, const char *name,
                     const char *text, GError **error);
/* Adds a list of ports and ranges to both rdm1.tcp.port and rdm1.udp.port. */
bool preferences_force_ports(struct rdm1_ports *ports, const char *text, GError **error);

#endif
