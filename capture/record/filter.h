/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Capture filters that run in this process, since an adapter has none. */
#ifndef RDM1_RECORD_FILTER_H
#define RDM1_RECORD_FILTER_H

#include <glib.h>
#include <pcap/pcap.h>

#include "core/base/port_text.h"

/* A bad filter is a usage error. Either way, pcap_freecode frees `program`, which starts out as zeros. */
bool filter_compile(struct bpf_program *program, const char *text, int link_type, GError **error);
bool filter_compile_for_port(struct bpf_program *program, const char *text, const struct rdm1_port *port,
                             GError **error);

bool filter_accepts(const struct bpf_program *program, const uint8_t *bytes, uint32_t length);

#endif
