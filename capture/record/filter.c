/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "filter.h"

#include "cli/messages.h"
#include "file/block.h"
#include "verbs/sniffer.h"

/*
 * SKF_AD_OFF, whose header clashes with libpcap's. A BPF load at or above this offset reads the kernel's
 * packet metadata.
 */
#define KERNEL_DATA 0xfffff000U

bool filter_compile(struct bpf_program *program, const char *text, int link_type, GError **error)
{
    pcap_t *pcap = pcap_open_dead(link_type, PCAPNG_MAX_SNAPLEN);

    if (!pcap)
        g_error("out of memory");

    const bool good = pcap_compile(pcap, program, text, 1, PCAP_NETMASK_UNKNOWN) == 0;
    if (!good)
        usage_error(error, "bad filter '%s': %s%s", text, pcap_geterr(pcap),
                    link_type == DLT_INFINIBAND ? "; on InfiniBand, test len, or link[N] counted from the LRH"
                                                : "");
    pcap_close(pcap);
    return good;
}

bool filter_compile_for_port(struct bpf_program *program, const char *text, const struct rdm1_port *port,
                             GError **error)
{
    if (!filter_compile(program, text, verbs_sniffer_is_infiniband(port) ? DLT_INFINIBAND : DLT_EN10MB,
                        error))
        return false;
    /* libpcap compiles a test of the kernel's metadata, which then silently matches nothing here. */
    for (const struct bpf_insn *at = program->bf_insns; at < program->bf_insns + program->bf_len; at++)
        if (BPF_CLASS(at->code) == BPF_LD && BPF_MODE(at->code) == BPF_ABS && at->k >= KERNEL_DATA)
            return usage_error(
                error, "bad filter '%s': inbound, outbound and ifindex do not work on an adapter", text);
    return true;
}

bool filter_accepts(const struct bpf_program *program, const uint8_t *bytes, uint32_t length)
{
    const struct pcap_pkthdr header = {.caplen = length, .len = length};

    return pcap_offline_filter(program, &header, bytes) != 0;
}
