/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * This host's end of an RPC-over-RDMA connection, as ping and conform use it. The kinds of endpoint are RDM1
 * on a socket (socket/connection.h) and a queue pair (verbs/verbs.h). An endpoint can connect again after it
 * is closed, and belongs to one thread at a time.
 */
#ifndef RDM1_LINK_ENDPOINT_ENDPOINT_H
#define RDM1_LINK_ENDPOINT_ENDPOINT_H

#include "address.h"
#include "events.h"
#include "result.h"

/* What differs between the kinds of endpoint. A conformance case names the capabilities that it needs. */
enum endpoint_capability {
    ENDPOINT_FRAMES = 1 << 0,       /* messages travel as RDM1 frames, whose bytes the caller may choose */
    ENDPOINT_MOVES_CHUNKS = 1 << 1, /* the peer can read and write exposed memory */
};

enum endpoint_access {
    ENDPOINT_PEER_READS,
    ENDPOINT_PEER_WRITES
};

struct endpoint;
struct recording;

/* Each operation is described at the function that has its name. Those marked optional may be NULL. */
struct endpoint_ops {
    size_t size; /* of the kind's own struct, which begins with a struct endpoint */
    unsigned capabilities;
    int retry_ms; /* the pause between two attempts to connect */

    char *(*lacks)(void); /* optional */
    /*
     * One attempt. LINK_PEER_GONE means that nothing listens there yet. `close` follows whatever the result.
     */
    enum link_result (*connect)(struct endpoint *endpoint, const union link_address *address,
                                int64_t deadline);
    enum link_result (*send)(struct endpoint *endpoint, GByteArray *const *messages, size_t count,
                             int timeout_ms);
    enum link_result (*send_bytes)(struct endpoint *endpoint, const uint8_t *bytes, size_t size,
                                   int timeout_ms); /* only with ENDPOINT_FRAMES */
    enum link_result (*receive)(struct endpoint *endpoint, const uint8_t **bytes, size_t *size,
                                int timeout_ms);
    enum link_result (*wait)(struct endpoint *endpoint, bool to_send, int64_t deadline);
    enum link_result (*expose)(struct endpoint *endpoint, void *memory, uint32_t size,
                               enum endpoint_access access, struct rdm1_segment *segment);
    void (*revoke)(struct endpoint *endpoint, uint32_t handle);             /* optional */
    void (*record)(struct endpoint *endpoint, struct recording *recording); /* optional */
    void (*finish)(struct endpoint *endpoint);                              /* optional */
    void (*close)(struct endpoint *endpoint);
    char *(*cause)(const struct endpoint *endpoint, enum link_result result);
};

struct endpoint_config {
    const struct endpoint_ops *ops;
    const GArray *addresses; /* of union link_address; the caller's */
    const int *cancel_fd;    /* optional: once it is readable, every wait ends with LINK_CANCELLED */
    unsigned window;         /* the most calls that will be in flight */

    /* Only for sockets. */
    bool udp;
    int rcvbuf, sndbuf, max_frame;
};

/*
 * The caller may change `config` while the endpoint is closed. The next members describe the latest
 * connection.
 */
struct endpoint {
    struct endpoint_config config;
    bool open, accepted;
    enum rdm1_transport transport;
    union link_address local, peer;
    char device[96];             /* "mlx5_0 port 1"; empty for a socket */
    struct rdm1_set_up set_up;   /* both ends' private data (RFC 8797), by enum endpoint_side */
    size_t max_send;             /* the largest message that the peer takes */
    size_t max_receive;          /* the largest message that the peer may send */
    int64_t sent_at;             /* when the latest send began, without the wait for a UDP peer to start */
    size_t partial_frame;        /* after a receive that gave no message: the bytes of an incomplete frame */
    unsigned complaints;         /* how many messages about this peer have been printed */
    enum rdm1_encoding encoding; /* RDM1_UNSETTLED until a message proves it, or the caller sets it */

    struct endpoint_events events;
};

/* How long endpoint_connect keeps trying. */
struct endpoint_attempts {
    int64_t deadline;
    int timeout_ms; /* the time that the deadline stands for, as the error message gives it */
    /* Also try again after LINK_BROKEN, such as a rejection: the server or its host may still be starting. */
    bool after_any_failure;
    /* Optional: asked after each attempt that failed. */
    bool (*give_up)(void *context);
    void *context;
};

/* What this host lacks for that kind of endpoint, in a new string; NULL when it has all that is needed. */
char *endpoint_lacks(const struct endpoint_ops *ops);

struct endpoint *endpoint_new(const struct endpoint_config *config);
/* Closes the endpoint first. It takes NULL. */
void endpoint_free(struct endpoint *endpoint);

/* Tries the config's addresses in turn. Unless it succeeds or is cancelled, *failure is a new sentence. */
enum link_result endpoint_connect(struct endpoint *endpoint, const struct endpoint_attempts *attempts,
                                  char **failure);
/* From now until the close, the sink takes an event for each message as the caller sends or receives it. */
void endpoint_observe(struct endpoint *endpoint, const struct rdm1_event_sink *sink);
/* Adds the open connection to the recording, unless that is NULL. Call it after endpoint_observe. */
void endpoint_record(struct endpoint *endpoint, struct recording *recording);
/* Says that nothing more will be sent, if the transport can say that without closing. */
void endpoint_finish(struct endpoint *endpoint);
/* Also revokes the memory that is still exposed. It does nothing to a closed endpoint. */
void endpoint_close(struct endpoint *endpoint);

/* Sends the messages together: in one write on a socket. After LINK_TIMEOUT none of them has been sent. */
enum link_result endpoint_send(struct endpoint *endpoint, GByteArray *const *messages, size_t count,
                               int timeout_ms);
/* Sends part of an RDM1 frame, or bytes that are none. `completed` is the message that they end, or NULL. */
enum link_result endpoint_send_bytes(struct endpoint *endpoint, const uint8_t *bytes, size_t size,
                                     const GByteArray *completed, int timeout_ms);
/* The message's bytes last until the next receive or the close. */
enum link_result endpoint_receive(struct endpoint *endpoint, struct rdm1_message *message, int timeout_ms);
/*
 * Waits until a receive, or with `to_send` a send, may make progress. Meanwhile an unfinished send goes on.
 */
enum link_result endpoint_wait(struct endpoint *endpoint, bool to_send, int64_t deadline);

/*
 * Lets the peer read or write the memory until it is revoked, and gives the segment that describes it.
 * Without ENDPOINT_MOVES_CHUNKS the segment is made up, and the peer never touches the memory.
 */
enum link_result endpoint_expose(struct endpoint *endpoint, void *memory, uint32_t size,
                                 enum endpoint_access access, struct rdm1_segment *segment);
void endpoint_revoke(struct endpoint *endpoint, uint32_t handle);

/* The cause of the result that the latest operation gave, in a new string. */
char *endpoint_cause(const struct endpoint *endpoint, enum link_result result);

static inline bool endpoint_can(const struct endpoint *endpoint, enum endpoint_capability capability)
{
    return endpoint->config.ops->capabilities & capability;
}

/* Over UDP a message may be lost, repeated or reordered, and the peer never closes. */
static inline bool endpoint_is_reliable(const struct endpoint *endpoint)
{
    return endpoint->transport != RDM1_UDP;
}

#endif
