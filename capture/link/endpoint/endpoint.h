/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The local end of an RPC-over-RDMA connection, for ping and conform. There are two kinds of endpoint: RDM1
 * on a socket (socket/connection.h) and an RDMA queue pair (verbs/verbs.h). An endpoint can connect again
 * after it is closed. Only one thread may use it at a time.
 */
#ifndef RDM1_LINK_ENDPOINT_ENDPOINT_H
#define RDM1_LINK_ENDPOINT_ENDPOINT_H

#include "address.h"
#include "events.h"
#include "result.h"

/* The features that only some kinds of endpoint have. A conformance case lists the ones that it needs. */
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

/*
 * The operations of one kind of endpoint. Each is documented at the endpoint_ function of the same name.
 * Those marked optional may be NULL.
 */
struct endpoint_ops {
    size_t size; /* the size of the kind's own struct, which starts with a struct endpoint */
    unsigned capabilities;
    int retry_ms; /* the pause between two attempts to connect */

    char *(*unavailable_reason)(void); /* optional */
    /*
     * Makes one attempt. LINK_PEER_GONE means that nothing listens yet. `close` is called even after a
     * failure.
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
    const GArray *addresses; /* of union link_address; owned by the caller */
    const int *cancel_fd;    /* optional: once it is readable, every wait ends with LINK_CANCELLED */
    unsigned window;         /* the most calls that will be in flight */

    /* These members apply only to sockets. */
    bool udp;
    int rcvbuf, sndbuf, max_frame;
};

/*
 * The caller may change `config` while the endpoint is closed. The other members describe the latest
 * connection.
 */
struct endpoint {
    struct endpoint_config config;
    bool open, accepted;
    enum rdm1_transport transport;
    union link_address local, peer;
    char device[96];           /* "mlx5_0 port 1"; empty for a socket */
    struct rdm1_set_up set_up; /* both ends' private data (RFC 8797), by enum endpoint_side */
    size_t max_send;           /* the largest message that the peer accepts */
    size_t max_receive;        /* the largest message that the peer may send */
    int64_t sent_at;           /* when the latest send began, excluding any wait for a UDP peer to start */
    /* After a receive that returned no message: the bytes received of an incomplete RDM1 frame. */
    size_t partial_frame;
    unsigned warnings; /* the number of diagnostics printed about this peer */
    /* RDM1_UNSETTLED until a message reveals the encoding, or the caller sets it */
    enum rdm1_encoding encoding;

    struct endpoint_events events;
};

/* How long endpoint_connect keeps trying. */
struct endpoint_attempts {
    int64_t deadline;
    int timeout_ms; /* the timeout that `deadline` was computed from, for the error message */
    /* Also retry after LINK_BROKEN, such as a rejection: the server or its host may still be starting. */
    bool after_any_failure;
    /* Optional: called after each failed attempt; true ends the attempts. */
    bool (*give_up)(void *context);
    void *context;
};

/* Returns a new string that says why this host cannot open this kind of endpoint, or NULL if it can. */
char *endpoint_unavailable_reason(const struct endpoint_ops *ops);

struct endpoint *endpoint_new(const struct endpoint_config *config);
/* Closes and frees the endpoint, which may be NULL. */
void endpoint_free(struct endpoint *endpoint);

/*
 * Tries the configured addresses in turn. Unless it succeeds or is cancelled, it sets *failure to a new error
 * message.
 */
enum link_result endpoint_connect(struct endpoint *endpoint, const struct endpoint_attempts *attempts,
                                  char **failure);
/* From now until the close, passes an event to `sink` for each message that the caller sends or receives. */
void endpoint_observe(struct endpoint *endpoint, const struct rdm1_event_sink *sink);
/* Adds the open connection to `recording`, which may be NULL. Call this after endpoint_observe. */
void endpoint_record(struct endpoint *endpoint, struct recording *recording);
/* Half-closes the connection, if the transport supports that. */
void endpoint_finish(struct endpoint *endpoint);
/* Closes the connection and revokes any memory that is still exposed. Does nothing to a closed endpoint. */
void endpoint_close(struct endpoint *endpoint);

/* Sends the messages together; on a socket, in one write. After LINK_TIMEOUT none of them has been sent. */
enum link_result endpoint_send(struct endpoint *endpoint, GByteArray *const *messages, size_t count,
                               int timeout_ms);
/*
 * Sends raw bytes: part of an RDM1 frame, or garbage. `completed` is the message that these bytes finish, or
 * NULL.
 */
enum link_result endpoint_send_bytes(struct endpoint *endpoint, const uint8_t *bytes, size_t size,
                                     const GByteArray *completed, int timeout_ms);
/* Receives one message. Its bytes are valid until the next receive or the close. */
enum link_result endpoint_receive(struct endpoint *endpoint, struct rdm1_message *message, int timeout_ms);
/*
 * Waits until a receive, or with `to_send` a send, can make progress. An unfinished send continues meanwhile.
 */
enum link_result endpoint_wait(struct endpoint *endpoint, bool to_send, int64_t deadline);

/*
 * Lets the peer read or write the memory until endpoint_revoke, and sets the segment that describes the
 * memory. Without ENDPOINT_MOVES_CHUNKS the segment is a dummy, and the peer never touches the memory.
 */
enum link_result endpoint_expose(struct endpoint *endpoint, void *memory, uint32_t size,
                                 enum endpoint_access access, struct rdm1_segment *segment);
void endpoint_revoke(struct endpoint *endpoint, uint32_t handle);

/* Explains the result of the latest operation, in a new string. */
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
