/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every thread shares: standard error, and the request to stop. */
#ifndef RDM1_LINK_PROCESS_H
#define RDM1_LINK_PROCESS_H

#include <glib.h>
#include <stdbool.h>

enum {
    EXIT_USAGE = 2
};

/* Prints one line on standard error, with control bytes escaped. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Makes SIGINT and SIGTERM ask for a stop; the third ends the process at once. */
bool stop_prepare(void);
void stop_request(void);
bool stop_requested(void);
/* A descriptor that is readable once a stop was requested. */
const int *stop_fd(void);

#endif
