/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Callbacks for a front end that edits packets: they give each packet's flow, and the positions of a stream's
 * records.
 */
#ifndef RDM1_TRANSPORT_TRACER_H
#define RDM1_TRANSPORT_TRACER_H

#include "core/event/event.h"
#include "core/net/packet.h"

enum rdm1_traced_kind {
    RDM1_TRACED_RECORD,  /* an RDM1 frame, an MPA request or reply, or an FPDU without its markers */
    RDM1_TRACED_JUNK,    /* bytes that stand where an RDM1 frame must begin, and that a finding quotes */
    RDM1_TRACED_SKIPPED, /* bytes that the search for a record skipped */
};

struct rdm1_traced {
    enum rdm1_traced_kind kind;
    struct rdm1_span bytes;
    /* Byte number `offset` of `bytes` lies at this position of the stream. */
    uint32_t offset;
    int64_t position;
    int64_t first_marker;  /* the position of iWARP's first marker; 0 if markers are not removed */
    bool may_hold_markers; /* the engine has not yet seen enough bytes in a row without a marker */
    bool cut_at_marker;    /* a marker that was not removed follows the captured bytes */
};

/* All four callbacks are required. The connection need not be recognised as RPC-over-RDMA yet. */
struct rdm1_tracer {
    /* Called before the transports handle a packet, and again with NULL afterwards. */
    void (*current)(void *context, const struct rdm1_packet *packet);
    /* The current packet was sent by this side of the connection. */
    void (*sender)(void *context, struct rdm1_connection *connection, int side);
    /*
     * The current TCP segment's flow may still be recognised. If the segment is `kept`, it will be decoded
     * then.
     */
    void (*undecided)(void *context, bool kept);
    void (*stream)(void *context, struct rdm1_connection *connection, int side,
                   const struct rdm1_traced *traced);
    void *context;
};

/* The packets of one side that a transport still holds, and that the listeners have therefore not seen. */
struct rdm1_held {
    int64_t position; /* no request or stream byte before this position is held; INT64_MAX if none at all */
    uint32_t frame;   /* no Read response before this frame is held; 0 if none at all */
};

struct rdm1_held rdm1_transport_held(const struct rdm1_connection *connection, int side);

#endif
