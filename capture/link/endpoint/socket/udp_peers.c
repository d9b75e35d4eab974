/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each peer has a socket pair as its receive queue. A socket pair can be polled, and when it is full only
 * that peer's datagrams are lost. Replies leave through the shared socket, from the address that the peer
 * sent to.
 */
#include "udp_peers.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/messages.h"
#include "link/endpoint/deadline.h"
#include "socket.h"

enum {
    /*
     * UDP has no close. A peer expires after FORGET_MS of silence, or after MAKE_ROOM_MS if a new peer needs
     * its slot.
     */
    FORGET_MS = 120000,
    MAKE_ROOM_MS = 1000,
};

struct peer {
    union link_address address, local;
    int queue;
    int64_t heard_at;
};

struct udp_peers {
    unsigned limit;
    bool said_full;
    GArray *known;
    uint8_t datagram[1 << 16];
};

union control {
    size_t align;
    char bytes[CMSG_SPACE(sizeof(struct in6_pktinfo))];
};

static void clear_peer(void *peer)
{
    close(((struct peer *)peer)->queue);
}

struct udp_peers *udp_peers_new(unsigned limit)
{
    struct udp_peers *peers = g_new0(struct udp_peers, 1);

    peers->limit = limit;
    peers->known = g_array_new(FALSE, FALSE, sizeof(struct peer));
    g_array_set_clear_func(peers->known, clear_peer);
    return peers;
}

void udp_peers_free(struct udp_peers *peers)
{
    g_array_unref(peers->known);
    g_free(peers);
}

static enum link_result peers_listen(struct link *link)
{
    bool v4 = link->config.address.any.sa_family == AF_INET;
    enum link_result result = link_udp.listen(link);

    if (result == LINK_OK && setsockopt(link->fd, v4 ? IPPROTO_IP : IPPROTO_IPV6,
                                        v4 ? IP_PKTINFO : IPV6_RECVPKTINFO, &(int){1}, sizeof(int)) != 0)
        return socket_abandon(link, "IP_PKTINFO");
    return result;
}

/* Reads one datagram from the shared socket, and sets the link's addresses to the datagram's. */
static ssize_t take_datagram(struct link *link, struct udp_peers *peers)
{
    union control control;
    struct iovec part = {peers->datagram, sizeof peers->datagram};
    struct msghdr message = {&link->peer, sizeof link->peer, &part, 1, &control, sizeof control, 0};
    ssize_t size = recvmsg(link->config.listener->fd, &message, 0);
    struct cmsghdr *info = size < 0 ? NULL : CMSG_FIRSTHDR(&message);

    link->local = link->config.listener->local;
    if (info && info->cmsg_level == IPPROTO_IP)
        link->local.v4.sin_addr = ((struct in_pktinfo *)CMSG_DATA(info))->ipi_spec_dst;
    else if (info)
        link->local.v6.sin6_addr = ((struct in6_pktinfo *)CMSG_DATA(info))->ipi6_addr;
    return size;
}

static bool hand_to_known(struct udp_peers *peers, const struct link *link, size_t size)
{
    for (guint i = 0; i < peers->known->len; i++) {
        struct peer *peer = &g_array_index(peers->known, struct peer, i);
        if (!socket_address_equal(&peer->address, &link->peer) ||
            !socket_address_equal(&peer->local, &link->local))
            continue;
        peer->heard_at = clock_now();
        if (send(peer->queue, peers->datagram, size, MSG_NOSIGNAL) >= 0 || errno == EAGAIN)
            return true;
        g_array_remove_index_fast(peers->known, i); /* the peer's link was closed, so treat the peer as new */
        break;
    }
    return false;
}

static void expire_idlest(struct udp_peers *peers, int silence_ms)
{
    int64_t earliest = deadline_in(-silence_ms);
    guint idlest = peers->known->len;

    for (guint i = 0; i < peers->known->len; i++) {
        int64_t heard_at = g_array_index(peers->known, struct peer, i).heard_at;
        if (heard_at < earliest) {
            earliest = heard_at;
            idlest = i;
        }
    }
    if (idlest < peers->known->len)
        g_array_remove_index_fast(peers->known, idlest);
}

static bool make_room(struct udp_peers *peers)
{
    if (peers->known->len >= peers->limit)
        expire_idlest(peers, MAKE_ROOM_MS);

    bool full = peers->known->len >= peers->limit;
    if (full && !peers->said_full)
        say("ignoring new peers: the limit is %u at once (--max-connections)", peers->limit);
    peers->said_full = full;
    return !full;
}

static enum link_result admit(struct link *link, struct udp_peers *peers, size_t size)
{
    const struct link *listener = link->config.listener;
    int pair[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair) != 0)
        return socket_error(link, "socketpair");
    if (listener->rcvbuf > (int)sizeof peers->datagram)
        setsockopt(pair[1], SOL_SOCKET, SO_SNDBUF, &listener->rcvbuf, sizeof listener->rcvbuf);
    link->fd = pair[0];
    link->rcvbuf = listener->rcvbuf;
    link->sndbuf = listener->sndbuf;

    struct peer peer = {link->peer, link->local, pair[1], 0};
    g_array_append_val(peers->known, peer);
    hand_to_known(peers, link, size);
    return LINK_OK;
}

static enum link_result peers_open(struct link *link, int64_t deadline)
{
    struct udp_peers *peers = link->config.context;
    enum link_result result = LINK_OK;

    expire_idlest(peers, FORGET_MS);
    while (result == LINK_OK) {
        ssize_t size = take_datagram(link, peers);
        if (size < 0 && errno != EAGAIN)
            return socket_error(link, "receive");
        if (size < 0)
            result = socket_wait(link, link->config.listener->fd, POLLIN, deadline);
        else if (!hand_to_known(peers, link, (size_t)size) && make_room(peers))
            return admit(link, peers, (size_t)size);
        else if (clock_now() >= deadline)
            result = LINK_TIMEOUT;
    }
    return result;
}

static enum link_result peers_send(struct link *link, const struct iovec parts[2], size_t *sent,
                                   int64_t deadline)
{
    bool v4 = link->local.any.sa_family == AF_INET;
    struct in_pktinfo from4 = {.ipi_spec_dst = link->local.v4.sin_addr};
    struct in6_pktinfo from6 = {.ipi6_addr = link->local.v6.sin6_addr};
    size_t size = v4 ? sizeof from4 : sizeof from6;
    union control control = {.bytes = {0}};
    struct msghdr message = {&link->peer,
                             socket_address_size(&link->peer),
                             (struct iovec *)parts,
                             2,
                             &control,
                             CMSG_SPACE(size),
                             0};
    struct cmsghdr *info = (struct cmsghdr *)control.bytes;

    info->cmsg_len = CMSG_LEN(size);
    info->cmsg_level = v4 ? IPPROTO_IP : IPPROTO_IPV6;
    info->cmsg_type = v4 ? IP_PKTINFO : IPV6_PKTINFO;
    memcpy(control.bytes + CMSG_LEN(0), v4 ? (void *)&from4 : &from6, size);
    /*
     * The caller can poll only the peer's queue, which is always writable, so wait here if the shared socket
     * is full.
     */
    return socket_send_message(link, link->config.listener->fd, &message, sent,
                               MAX(deadline, deadline_in(SOCKET_RETRY_MS)));
}

static enum link_result peers_receive(struct link *link, uint8_t *buffer, size_t room, size_t *size,
                                      int64_t deadline)
{
    enum link_result result = socket_receive(link, buffer, room, size, deadline);

    /* recv returns 0 both for an empty datagram and for a closed queue. */
    if (result == LINK_OK && *size == 0 && socket_wait(link, link->fd, POLLRDHUP, 0) == LINK_OK)
        return LINK_PEER_GONE;
    return result;
}

const struct link_ops udp_peers_ops = {
    .max_datagram = SOCKET_MAX_DATAGRAM,
    .listen = peers_listen,
    .open = peers_open,
    .send = peers_send,
    .receive = peers_receive,
    .close = socket_close,
};
