/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Getting and giving up the right to capture, which is CAP_NET_RAW. */
#ifndef RDM1_RECORD_PRIVILEGE_H
#define RDM1_RECORD_PRIVILEGE_H

#include <glib.h>
#include <stdbool.h>

/*
 * For this process and for what it executes. A user is left with no capability. Root keeps the others, since
 * a test that root runs needs them to mount, and rotation needs them to create files.
 */
bool privilege_drop(GError **error);
/*
 * For the thread that is about to analyse packets, which are untrusted. Root keeps only the capabilities that
 * it takes to read and create files for another user, and to signal its command.
 */
bool privilege_confine(GError **error);

/* How to give this program `capabilities`, which are spelt as for setcap. It ends in a command to copy. */
char *privilege_remedy(const char *capabilities);

#endif
