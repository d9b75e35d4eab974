/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1check's command line. */
#ifndef RDM1_CHECK_OPTIONS_H
#define RDM1_CHECK_OPTIONS_H

#include "core/engine.h"
#include "core/report/report.h"
#include "values.h"

enum format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_JUNIT,
};

enum task {
    TASK_CHECK,
    TASK_LIST_RULES,
    TASK_VERSION,
    TASK_HELP,
};

/* Its strings are the command line's. */
struct options {
    enum task task;
    enum format format;
    struct rdm1_options engine;
    struct rdm1_ports *ports;
    struct rdm1_policy policy;
    const char *judged; /* as it was typed, or NULL */
    double min_coverage;
    uint32_t jobs;
    bool join;
    GPtrArray *for_tshark; /* preferences */
    char **files;
    size_t file_count;
};

extern const char options_help[];

/* Call options_clear whatever the result. */
bool options_parse(struct options *options, int argc, char **argv, GError **error);
void options_clear(struct options *options);

#endif
