/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Drops CAP_NET_RAW, the capability to capture, and explains how to grant it. */
#ifndef RDM1_RECORD_PRIVILEGE_H
#define RDM1_RECORD_PRIVILEGE_H

#include <glib.h>
#include <stdbool.h>

/*
 * Drops the capability for this process and the programs that it executes. An ordinary user keeps no
 * capability. Root keeps the others, because a test run by root needs them to mount, and rotation needs them
 * to create files.
 */
bool privilege_drop(GError **error);
/*
 * For the thread that is about to analyse packets, which are untrusted. Root keeps only the capabilities that
 * it takes to read and create files for another user, and to signal its command.
 */
bool privilege_confine(GError **error);

/*
 * Returns advice on how to grant this program `capabilities`, spelt as for setcap. It ends with a command
 * that the user can copy.
 */
char *privilege_remedy(const char *capabilities);

#endif
