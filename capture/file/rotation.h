/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the files that a recorder writes in turn. For the name trace.pcap, these are:
 *
 *     rdm1cap       trace-00001.pcap, trace-00002.pcap, ...
 *     dumpcap -b    trace_00001_20250301170405.pcap, ...
 *     tcpdump -C    trace.pcap, trace.pcap1, ...; with -W a ring of trace.pcap0, trace.pcap1, ...
 *
 * dumpcap and tcpdump leave the files of earlier runs in place, so for them the modification times count too.
 */
#ifndef RDM1_FILE_ROTATION_H
#define RDM1_FILE_ROTATION_H

#include <sys/stat.h>

/* Both functions return a new string, or NULL if there is no such file yet. */

/*
 * Returns the first file to read, given the name that the recorder was given: that file, or the first file of
 * its latest rotation.
 */
char *rotation_first(const char *path);
/*
 * Returns the file that follows `path`. `status` describes the open file, which may have been removed since.
 */
char *rotation_next(const char *path, const struct stat *status);

#endif
