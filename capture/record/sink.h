/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a recording's packets go: into files as they come (file_sink.c), or into memory (trouble_sink.c). */
#ifndef RDM1_RECORD_SINK_H
#define RDM1_RECORD_SINK_H

#include "output.h"

struct sink_result {
    bool reader_gone; /* of the pipe that it wrote to */
    bool trouble;     /* the link failed, or the user said so */
};

/* The first member of each kind's own struct. */
struct sink {
    /* `take` and `tick` return false once writing has failed. `take` gets packets and statistics. */
    bool (*take)(struct sink *sink, enum source_item item);
    /* Every packet from before `settled` has been taken. */
    bool (*tick)(struct sink *sink, uint64_t settled);
    /* May be NULL. */
    void (*change_port)(struct sink *sink, const struct rdm1_port *port);
    /* Polls as an error when the reader of a pipe has gone. May be -1. */
    int (*fd)(const struct sink *sink);
    /* Completes the output, says what it holds, and frees the sink. Returns the exit status. */
    int (*close)(struct sink *sink, const struct output_end *end, struct sink_result *result);
};

/* `port` may be NULL. The other arguments must outlive the sink. */
struct sink *file_sink_open(const struct options *options, const struct verbs_inventory *inventory,
                            struct live *live, const struct rdm1_port *port, GError **error);
struct sink *trouble_sink_open(const struct options *options, const struct verbs_inventory *inventory,
                               struct live *live, const struct rdm1_port *port, GError **error);

#endif
