/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a capture file holds, as the engine takes it: packets, and the statistics of their interfaces. */
#ifndef RDM1_CORE_CAPTURED_H
#define RDM1_CORE_CAPTURED_H

#include "core/net/packet.h"

/* What a front end knows that the bytes do not say. */
enum rdm1_hint {
    RDM1_HINT_NONE,
    RDM1_HINT_RDM1,
    RDM1_HINT_ROCE, /* on a UDP port of the user's choice */
};

struct rdm1_captured {
    struct rdm1_span bytes; /* never NULL */
    int64_t ns;             /* since 1970 */
    uint32_t frame;         /* from 1, through all the files of a set */
    uint32_t link_type;
    uint32_t interface;      /* counted through all the sections of its file */
    const char *description; /* the interface's, or NULL. At one address it must always be the same text. */
    enum rdm1_hint hint;
    const struct rdm1_packet *unwrapped; /* or NULL; spares the engine rdm1_unwrap if the caller has run it */
    uint32_t file;                       /* of a set, from 0 */
    uint64_t
        dropped; /* by the recorder since the interface's last packet: epb_dropcount, or ERF's loss counter */
    const char *excerpt; /* its comment that begins with RDM1_EXCERPT_PREFIX, or NULL */
};

/* The counters of an interface statistics block, by their option codes. */
enum rdm1_counter {
    RDM1_ISB_IFRECV = 4,
    RDM1_ISB_IFDROP,
    RDM1_ISB_FILTERACCEPT,
    RDM1_ISB_OSDROP,
    RDM1_ISB_USRDELIV,
    RDM1_ISB_COUNTERS_END
};

/* One interface statistics block. */
struct rdm1_statistics {
    int64_t ns, start_ns; /* start_ns is 0 when the block does not give it */
    uint64_t counters[RDM1_ISB_COUNTERS_END];
    uint32_t present; /* a bit for each counter */
    uint32_t file, interface;
    uint32_t ended_early;     /* not 0: rdm1cap stopped while its command ran on */
    char port_counters[1024]; /* those of the adapter that rose, as "name=count name=count " */
};

/* Passes over a code that is no counter's. */
void rdm1_statistics_set(struct rdm1_statistics *statistics, unsigned code, uint64_t value);
/* Reads what rdm1cap says in a comment of the block (docs/formats.md), and passes over any other comment. */
void rdm1_statistics_comment(struct rdm1_statistics *statistics, const char *comment);

#endif
