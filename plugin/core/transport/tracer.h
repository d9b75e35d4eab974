/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For a front end that edits packets: which flow a packet is in, and where a stream's records lie. */
#ifndef RDM1_TRANSPORT_TRACER_H
#define RDM1_TRANSPORT_TRACER_H

#include "core/event/event.h"
#include "core/net/packet.h"

enum rdm1_traced_kind {
    RDM1_TRACED_RECORD,  /* an RDM1 frame, an MPA request or reply, or an FPDU without its markers */
    RDM1_TRACED_JUNK,    /* a finding quotes these bytes, which stand where an RDM1 frame must begin */
    RDM1_TRACED_SKIPPED, /* by the search for a record */
};

struct rdm1_traced {
    enum rdm1_traced_kind kind;
    struct rdm1_span bytes;
    /* Byte number `offset` of them lies at this position of the stream. */
    uint32_t offset;
    int64_t position;
    int64_t first_marker;  /* the position of iWARP's first marker; 0 when markers are not taken out */
    bool may_hold_markers; /* the engine has yet to see enough bytes in a row without one */
    bool cut_at_marker;    /* a marker that was not taken out follows the captured bytes */
};

/* All four functions are required. The connection need not be known for RPC-over-RDMA yet. */
struct rdm1_tracer {
    /* Before the transports take a packet, and with NULL when they are done with it. */
    void (*current)(void *context, const struct rdm1_packet *packet);
    /* The current packet is this side's. */
    void (*sender)(void *context, struct rdm1_connection *connection, int side);
    /* The current TCP segment's flow may yet be recognised. If it is `kept`, it will be read then. */
    void (*undecided)(void *context, bool kept);
    void (*stream)(void *context, struct rdm1_connection *connection, int side,
                   const struct rdm1_traced *traced);
    void *context;
};

/* What a transport still holds of one side's packets, so that the listeners have not been told of them. */
struct rdm1_held {
    int64_t position; /* no request or stream byte before this one; INT64_MAX when none at all */
    uint32_t frame;   /* no Read response before this one; 0 when none at all */
};

struct rdm1_held rdm1_transport_held(const struct rdm1_connection *connection, int side);

#endif
