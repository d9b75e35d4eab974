/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scrubs the RDMA metadata in a capture's descriptions and comments (docs/formats.md). */
#ifndef RDM1_SCRUB_METADATA_H
#define RDM1_SCRUB_METADATA_H

#include "addresses.h"

/*
 * Returns the port line of an interface description, without anything that identifies the host; NULL if there
 * is no port line.
 */
char *scrub_description(struct addresses *addresses, const char *description);
/*
 * Returns the safe part of a statistics block's comment: the adapter's counters, or why the recording ended
 * early. Returns NULL for any other comment.
 */
char *scrub_statistics_comment(const char *comment);
char *scrub_excerpt_comment(const char *text);

#endif
