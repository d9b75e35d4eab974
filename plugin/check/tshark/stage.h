/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The environment in which tshark runs: its folder and its user. It loads this build's plugin, and none of
 * the user's settings.
 */
#ifndef RDM1_CHECK_TSHARK_STAGE_H
#define RDM1_CHECK_TSHARK_STAGE_H

#include "cli/child.h"

struct stage {
    char *tshark;
    char *plugin;
    char *folder; /* a temporary folder that holds only the plugin */
    bool as_nobody;
};

/* Returns the process's one stage, which the first call sets up. */
const struct stage *stage_get(GError **error);
/* Removes the temporary folder. Async-signal-safe. */
void stage_remove(void);
/* Starts tshark with child_start. `fds` become its standard input, output and error. */
bool stage_spawn(const struct stage *stage, const char *const *arguments, const int fds[3],
                 struct child *child, GError **error);

#endif
