/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1check's command line. */
#ifndef RDM1_CHECK_OPTIONS_H
#define RDM1_CHECK_OPTIONS_H

#include "cli/table.h"
#include "core/engine.h"
#include "core/report/report.h"

enum format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_JUNIT,
    FORMAT_HTML,
};

/* The strings point into the command line. */
struct options {
    bool list_rules;
    enum format format;
    struct rdm1_options engine;
    struct rdm1_ports *ports;
    struct rdm1_policy policy;
    const char *judged; /* the value of --judge as it was typed, or NULL */
    double min_coverage;
    uint32_t jobs;
    bool join, follow;
    GPtrArray *for_tshark; /* the NAME:VALUE of each preference that is Wireshark's own */
    char **files;
    size_t file_count;
};

extern const struct cli_program rdm1check_program;

/* Call options_clear afterwards, even if this fails. */
bool options_parse(struct options *options, int argc, char **argv, GError **error);
void options_clear(struct options *options);

#endif
