/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The engine's input: the packets of a capture file, and the statistics of their interfaces. */
#ifndef RDM1_CORE_CAPTURED_H
#define RDM1_CORE_CAPTURED_H

#include "core/net/packet.h"

/* A front end's knowledge of a packet's protocol, where the bytes alone do not show it. */
enum rdm1_hint {
    RDM1_HINT_NONE,
    RDM1_HINT_RDM1,
    RDM1_HINT_ROCE, /* RoCE on a UDP port of the user's choice */
};

struct rdm1_captured {
    struct rdm1_span bytes; /* never NULL */
    int64_t ns;             /* since 1970 */
    uint32_t frame;         /* counted from 1, through all the files of a set */
    uint32_t link_type;
    uint32_t interface; /* counted through all the sections of the file */
    /* The interface's description, or NULL; the text at one address must never change. */
    const char *description;
    enum rdm1_hint hint;
    /* The result of rdm1_unwrap, if the caller has already run it; or NULL. */
    const struct rdm1_packet *unwrapped;
    uint32_t file; /* the file's number in its set, from 0 */
    uint64_t
        /*
         * Packets that the recorder dropped since the interface's last one: epb_dropcount, or ERF's loss
         * counter.
         */
        dropped;
    const char *excerpt; /* the packet's comment that begins with RDM1_EXCERPT_PREFIX, or NULL */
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
    uint32_t ended_early;     /* not 0 if rdm1cap stopped while its command was still running */
    char port_counters[1024]; /* the adapter counters that rose, as "name=count name=count " */
};

/* Sets the counter with this option code. Other codes are ignored. */
void rdm1_statistics_set(struct rdm1_statistics *statistics, unsigned code, uint64_t value);
/* Parses a comment that rdm1cap wrote in a statistics block (docs/formats.md). Other comments are ignored. */
void rdm1_statistics_comment(struct rdm1_statistics *statistics, const char *comment);

#endif
