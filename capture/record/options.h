/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options of a recording. */
#ifndef RDM1_RECORD_OPTIONS_H
#define RDM1_RECORD_OPTIONS_H

#include "cli/table.h"
#include "core/report/policy.h"

#define COMPLETE_DEVICES "command ls /sys/class/infiniband 2>/dev/null"

/* 0 and NULL mean that an option was not given. */
struct options {
    const char *interface, *path, *device;
    char *filter; /* the caller frees it */
    char **command;
    uint64_t count, snaplen, buffer_kib, keep;
    uint64_t duration_ns, rotate_ns, rotate_bytes;
    bool force, no_promiscuous, headers_only;
    bool quiet; /* print only errors, because Wireshark shows all of an extcap's messages as errors */
    /* options_parse fills in the defaults of these members. */
    bool on_trouble;
    uint64_t memory_mib, after_ns;
    uint32_t stall_ms;
    struct rdm1_policy policy;
};

/* The option groups of record_command. The extcap command also uses interface_options. */
extern const struct cli_group recording_options, interface_options, rotation_options, trouble_options;

bool options_parse(struct options *options, const struct cli_command *command, int argc, char **argv,
                   GError **error);

/* These return sizes in bytes: the option's value, or its default. */
uint32_t options_snaplen(const struct options *options);
size_t options_buffer_size(const struct options *options); /* for a network interface */
size_t options_ring_size(const struct options *options);   /* the upper limit for an adapter */

#endif
