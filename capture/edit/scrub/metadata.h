/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What scrub keeps of the text in a capture file (docs/formats.md). */
#ifndef RDM1_SCRUB_METADATA_H
#define RDM1_SCRUB_METADATA_H

#include "addresses.h"

/* The port's line of an interface's description, without what could name the host. NULL if it has none. */
char *scrub_description(struct addresses *addresses, const char *description);
/* A comment of a statistics block: the adapter's counters, or why the recording ended early. Else NULL. */
char *scrub_statistics_comment(const char *comment);
char *scrub_excerpt_comment(const char *text);

#endif
