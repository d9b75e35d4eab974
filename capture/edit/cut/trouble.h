/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The criteria of cut --trouble, from the report on the whole capture. */
#ifndef RDM1_CUT_TROUBLE_H
#define RDM1_CUT_TROUBLE_H

#include "selection.h"

/* How much is kept. The next is tried if a cut does not give the capture's cause. */
enum trouble_extent {
    TROUBLE_SPAN,       /* the connections of the cause and its consequences, around their time */
    TROUBLE_NEIGHBOURS, /* and other connections of either host, which may explain a retry loop */
    TROUBLE_HOSTS,      /* every connection between their hosts, from start to end */
    TROUBLE_ALL,
    TROUBLE_EXTENTS
};

struct trouble {
    enum trouble_extent extent;
    GPtrArray *findings; /* the cause first, and then its consequences */
    uint32_t successor;  /* the first connection to carry a message after that of the cause went down, or 0 */
    struct criteria criteria;
};

/* The report must have a cause, and outlive the trouble. */
void trouble_init(struct trouble *trouble, const struct rdm1_report *report, enum trouble_extent extent);
void trouble_clear(struct trouble *trouble);

#endif
