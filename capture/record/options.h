/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a recording was asked to do. */
#ifndef RDM1_RECORD_OPTIONS_H
#define RDM1_RECORD_OPTIONS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* 0 and NULL mean that an option was not given. */
struct options {
    const char *interface, *path, *device;
    char *filter; /* the caller frees it */
    char **command;
    uint64_t count, snaplen, buffer_kib, keep;
    uint64_t duration_ns, rotate_ns, rotate_bytes;
    bool force, no_promiscuous;
    bool quiet; /* only errors: Wireshark shows whatever an extcap says as one */
};

/* The options that have no letter. */
enum {
    OPTION_DURATION = 256,
    OPTION_DEVICE,
    OPTION_FORCE,
    OPTION_ROTATE_SIZE,
    OPTION_ROTATE_SECONDS,
    OPTION_KEEP,
    OPTIONS_END,
};

/* Takes in the option that getopt has just returned. */
bool options_take(struct options *options, int option, GError **error);

bool options_parse(struct options *options, int argc, char **argv, GError **error);

/* In bytes, as given or by default. */
uint32_t options_snaplen(const struct options *options);
size_t options_buffer_size(const struct options *options); /* of a network interface */
size_t options_ring_size(const struct options *options);   /* the most for an adapter */

#endif
