/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "netdev.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/if_packet.h>
#include <pcap/pcap.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/messages.h"
#include "privilege.h"
#include "wall_clock.h"

/* This option is newer than RHEL 8's headers, but the running kernel may have it (Linux 4.20). */
#ifndef PACKET_IGNORE_OUTGOING
#define PACKET_IGNORE_OUTGOING 23
#endif

enum {
    /* How long the kernel holds back a partly filled block of its ring. */
    BLOCK_TIMEOUT_MS = 50,
    /* The assumed upper bound on the delay from a packet's timestamp until its block can be read. */
    SETTLE_NS = 5 * BLOCK_TIMEOUT_MS * 1000000,
    DRAIN_IDLE_ROUNDS = 6,
    /* The number of packets still read after a stop, if the kernel cannot be made to refuse new ones. */
    LAST_BATCH = 4096,
};

struct netdev {
    struct live live;
    pcap_t *pcap;
    const char *name;
    uint32_t ns_per_tick;
    uint32_t last;        /* after a stop, the value of `seen` at which the ring is empty */
    int idle_rounds_left; /* after a stop, the number of idle timeouts left before giving up */
    struct pcap_stat stats;
    uint32_t seen; /* packets received; it wraps as libpcap's counts do */
    uint64_t dropped;
    uint64_t last_time; /* the time of the last packet */
};

static char *explain(const struct netdev *netdev, int status)
{
    const char *detail = pcap_geterr(netdev->pcap);
    const char *root_remedy = "root lacks CAP_NET_RAW here: give it to the container, or start this rdm1cap "
                              "outside the command of another";
    g_autofree char *remedy = privilege_remedy("cap_net_raw");

    if (status == PCAP_ERROR_PERM_DENIED || status == PCAP_ERROR_PROMISC_PERM_DENIED)
        return g_strconcat("no permission; ", geteuid() == 0 ? root_remedy : remedy, NULL);
    if (status == PCAP_ERROR_NO_SUCH_DEVICE)
        return g_strdup(
            "there is no such interface; `ip link` lists them, and `rdm1cap devices` the adapters");
    if (status == PCAP_ERROR_IFACE_NOT_UP)
        return g_strdup("the interface is not up");
    return g_strdup(*detail ? detail : pcap_statustostr(status));
}

static bool fail(const char *why, GError **error)
{
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, why);
    return false;
}

static bool activate(struct netdev *netdev, const struct options *options, GError **error)
{
    char why[PCAP_ERRBUF_SIZE] = "";
    pcap_t *pcap = netdev->pcap = pcap_create(netdev->name, why);
    const bool any = g_str_equal(netdev->name, "any");

    if (!pcap)
        return fail(why, error);
    if (pcap_set_snaplen(pcap, (int)options_snaplen(options)) != 0 ||
        pcap_set_buffer_size(pcap, (int)options_buffer_size(options)) != 0 ||
        pcap_set_promisc(pcap, !options->no_promiscuous && !any) != 0 ||
        pcap_set_timeout(pcap, BLOCK_TIMEOUT_MS) != 0)
        return fail("libpcap refused a setting", error);
    /* libpcap may refuse this precision and the link type below, so both are read back later. */
    (void)!pcap_set_tstamp_precision(pcap, PCAP_TSTAMP_PRECISION_NANO);

    const int status = pcap_activate(pcap);
    g_autofree char *explanation = status ? explain(netdev, status) : NULL;
    if (status < 0)
        return fail(explanation, error);
    if (status > 0 && !options->quiet)
        say("%s: %s", netdev->name, explanation);
    /* Unlike DLT_LINUX_SLL, this link type says which interface each packet crossed. */
    if (any)
        (void)!pcap_set_datalink(pcap, DLT_LINUX_SLL2);
    /*
     * libpcap discards the outgoing copy of each loopback packet, but only after the copy has taken ring
     * space and been counted.
     */
    if (g_str_equal(netdev->name, "lo"))
        setsockopt(pcap_fileno(pcap), SOL_PACKET, PACKET_IGNORE_OUTGOING, &(int){1}, sizeof(int));
    return pcap_setnonblock(pcap, 1, why) == 0 || fail(why, error);
}

/*
 * Even an empty filter is installed if there is a snap length, because the filter applies that length in the
 * kernel.
 */
static bool set_filter(struct netdev *netdev, const struct options *options, GError **error)
{
    struct bpf_program program;

    if (!options->filter && !options->snaplen)
        return true;
    if (pcap_compile(netdev->pcap, &program, options->filter, 1, PCAP_NETMASK_UNKNOWN) != 0)
        return usage_error(error, "bad filter '%s': %s", options->filter, pcap_geterr(netdev->pcap));

    const int status = pcap_setfilter(netdev->pcap, &program);
    pcap_freecode(&program);
    return status == 0 || fail(pcap_geterr(netdev->pcap), error);
}

static enum source_item netdev_receive(struct live *live, GError **error)
{
    struct netdev *netdev = (struct netdev *)live;
    struct rdm1_captured *packet = &live->source.packet;
    struct pcap_pkthdr *header = NULL;
    const u_char *bytes = NULL;
    const int status = pcap_next_ex(netdev->pcap, &header, &bytes);

    if (status == 0)
        return SOURCE_IDLE;
    if (status < 0) {
        const char *why = pcap_geterr(netdev->pcap);
        fail(*why ? why : g_strerror(errno), error);
        return SOURCE_END;
    }
    netdev->seen++;
    netdev->last_time =
        (uint64_t)header->ts.tv_sec * NS_PER_SECOND + (uint64_t)header->ts.tv_usec * netdev->ns_per_tick;
    packet->ns = (int64_t)netdev->last_time;
    packet->bytes = (struct rdm1_span){bytes, header->caplen, MAX(header->len, header->caplen)};
    return SOURCE_PACKET;
}

static uint64_t netdev_settled(struct live *live)
{
    const struct netdev *netdev = (struct netdev *)live;
    const uint64_t now = wall_clock();
    struct pollfd ring = {live->fd, POLLIN, 0};
    const bool unread = poll(&ring, 1, 0) < 0 || ring.revents & POLLIN;

    return MAX(unread ? MIN(netdev->last_time, now) : now, SETTLE_NS) - SETTLE_NS;
}

static uint64_t netdev_dropped(struct live *live)
{
    struct netdev *netdev = (struct netdev *)live;
    const struct pcap_stat before = netdev->stats;

    if (pcap_stats(netdev->pcap, &netdev->stats) != 0)
        netdev->stats = before;
    netdev->dropped += netdev->stats.ps_drop - before.ps_drop;
    /* The interface's counters fall back to 0 when it goes away. */
    if (netdev->stats.ps_ifdrop - before.ps_ifdrop <= INT32_MAX)
        netdev->dropped += netdev->stats.ps_ifdrop - before.ps_ifdrop;
    return netdev->dropped;
}

/*
 * Makes the kernel refuse every new packet. pcap_setfilter would also filter the packets that are already in
 * the ring.
 */
static bool refuse_new_packets(const struct netdev *netdev)
{
    struct sock_filter refuse = BPF_STMT(BPF_RET | BPF_K, 0);
    const struct sock_fprog program = {1, &refuse};

    return setsockopt(pcap_fileno(netdev->pcap), SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program) == 0;
}

/*
 * Reads the ring after a stop, until the kernel's count shows that it is empty. That count includes packets
 * that libpcap withholds (the second copy of loopback packets on "any"), so several idle block timeouts also
 * end the drain.
 */
static enum source_item netdev_drain(struct live *live, GError **error G_GNUC_UNUSED)
{
    struct netdev *netdev = (struct netdev *)live;
    struct pollfd ring = {live->fd, POLLIN, 0};

    while (netdev->seen != netdev->last && netdev->idle_rounds_left > 0) {
        const enum source_item item = netdev_receive(live, NULL);

        if (item == SOURCE_PACKET)
            return item;
        if (item == SOURCE_END)
            g_usleep(BLOCK_TIMEOUT_MS * 1000);
        netdev->idle_rounds_left -= item == SOURCE_END || poll(&ring, 1, BLOCK_TIMEOUT_MS) == 0;
    }
    return SOURCE_END;
}

static void netdev_stop(struct live *live, GError **error G_GNUC_UNUSED)
{
    struct netdev *netdev = (struct netdev *)live;
    const bool shut = refuse_new_packets(netdev);

    netdev_dropped(live);
    netdev->last = shut ? netdev->stats.ps_recv - netdev->stats.ps_drop : netdev->seen + LAST_BATCH;
    netdev->idle_rounds_left = shut ? DRAIN_IDLE_ROUNDS : 1;
    live->receive = netdev_drain;
}

static void netdev_close(struct live *live)
{
    struct netdev *netdev = (struct netdev *)live;

    if (netdev->pcap)
        pcap_close(netdev->pcap);
    g_free(netdev);
}

struct live *netdev_open(const struct options *options, GError **error)
{
    struct netdev *netdev = g_new0(struct netdev, 1);

    netdev->name = options->interface;
    if (!activate(netdev, options, error) || !privilege_drop(error) || !set_filter(netdev, options, error)) {
        netdev_close(&netdev->live);
        return NULL;
    }

    const int type = pcap_datalink(netdev->pcap);
    netdev->ns_per_tick = pcap_get_tstamp_precision(netdev->pcap) == PCAP_TSTAMP_PRECISION_NANO ? 1 : 1000;
    netdev->live = (struct live){
        .kind = pcap_datalink_val_to_description_or_dlt(type),
        /* Among Linux's link types, only raw IP has different numbers in libpcap and in files. */
        .link_type = type == DLT_RAW ? LINKTYPE_RAW : (uint16_t)type,
        .snaplen = (uint32_t)pcap_snapshot(netdev->pcap),
        .fd = pcap_get_selectable_fd(netdev->pcap),
        .receive = netdev_receive,
        .stop = netdev_stop,
        .settled = netdev_settled,
        .dropped = netdev_dropped,
        .close = netdev_close,
    };
    live_begin(&netdev->live);
    return &netdev->live;
}
