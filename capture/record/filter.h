/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Capture filters that run in this process, because an adapter cannot filter. */
#ifndef RDM1_RECORD_FILTER_H
#define RDM1_RECORD_FILTER_H

#include <glib.h>
#include <pcap/pcap.h>

#include "core/base/port_text.h"

/*
 * An invalid filter is a usage error. `program` must start zeroed; free it with pcap_freecode even after a
 * failure.
 */
bool filter_compile(struct bpf_program *program, const char *text, int link_type, GError **error);
bool filter_compile_for_port(struct bpf_program *program, const char *text, const struct rdm1_port *port,
                             GError **error);

bool filter_accepts(const struct bpf_program *program, const uint8_t *bytes, uint32_t length);

#endif
