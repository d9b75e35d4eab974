/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cut.h"

#include <inttypes.h>

#include "core/base/printable.h"
#include "core/report/cause.h"
#include "kept.h"
#include "trouble.h"

struct opening {
    const char *path;
    const struct selection *selection;
};

static struct source *open_kept(void *context, GError **error)
{
    const struct opening *opening = context;

    return kept_open(opening->path, opening->selection, error);
}

/* How far the report on a cut agrees with that on the whole capture. */
enum agreement {
    OTHER_CAUSE,
    SAME_CAUSE,
    SAME_ADVICE,
};

static enum agreement agreement_of(const struct rdm1_report *cut, const struct rdm1_report *whole)
{
    const struct rdm1_finding *cause = rdm1_report_cause(cut);

    if (!have_same_cause(cut, whole))
        return OTHER_CAUSE;
    return cause && g_strcmp0(cause->advice, rdm1_report_cause(whole)->advice) != 0 ? SAME_CAUSE
                                                                                    : SAME_ADVICE;
}

/* A selection without packets is returned too. */
static struct selection *select_and_check(const struct cut_input *input, const struct criteria *criteria,
                                          enum agreement *agreement, GError **error)
{
    struct selection *selection = selection_new(input, criteria, error);

    *agreement = OTHER_CAUSE;
    if (!selection || selection->connections == 0)
        return selection;

    struct rdm1_report *report = comments_check(selection->comments, selection->whole, open_kept,
                                                &(struct opening){input->path, selection}, error);
    if (!report) {
        selection_free(selection);
        return NULL;
    }
    *agreement = agreement_of(report, selection->whole);
    rdm1_report_free(report);
    return selection;
}

static struct selection *refuse_if_empty(const char *path, struct selection *selection, GError **error)
{
    if (!selection || selection->connections > 0)
        return selection;

    const struct rdm1_report *whole = selection->whole;
    char length[RDM1_DURATION_SIZE];
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                "nothing matches: %s has %" PRIu64 " RPC-over-RDMA connection%s in %s; rdm1check lists them",
                path, whole->connection_count, rdm1_plural(whole->connection_count),
                rdm1_duration(whole->coverage.last_ns - whole->coverage.first_ns, length));
    selection_free(selection);
    return NULL;
}

struct selection *cut_select(const struct cut_input *input, const struct criteria *criteria, GError **error)
{
    enum agreement agreement = OTHER_CAUSE;

    return refuse_if_empty(input->path, select_and_check(input, criteria, &agreement, error), error);
}

struct selection *cut_select_trouble(const struct cut_input *input, GError **error)
{
    struct selection *whole = selection_new(input, NULL, error), *selection = NULL;
    enum agreement agreement = OTHER_CAUSE;

    if (!whole)
        return NULL;
    if (!rdm1_report_cause(whole->whole))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "nothing matches: no finding fails %s",
                    input->path);
    for (enum trouble_extent extent = 0; extent < TROUBLE_EXTENTS && !*error; extent++) {
        struct trouble trouble;

        g_clear_pointer(&selection, selection_free);
        trouble_init(&trouble, whole->whole, extent);
        selection = select_and_check(input, &trouble.criteria, &agreement, error);
        trouble_clear(&trouble);
        /* The advice is worth the neighbours' packets, but not those of the whole time. */
        if (agreement >= (extent == TROUBLE_SPAN ? SAME_ADVICE : SAME_CAUSE))
            break;
    }
    if (selection && agreement == OTHER_CAUSE) {
        g_set_error(
            error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
            "the cause, %s, rests on packets of no RPC-over-RDMA connection, so no cut of %s shows it",
            rdm1_rules[rdm1_report_cause(whole->whole)->rule].name, input->path);
        g_clear_pointer(&selection, selection_free);
    }
    selection_free(whole);
    return selection;
}

bool cut_write(const char *path, const struct selection *selection, struct pcapng_writer *writer,
               GError **error)
{
    struct source *source = kept_open(path, selection, error);

    if (!source)
        return false;
    while (source_next(source, error) != SOURCE_END && pcapng_write_block(writer, source_block(source)))
        continue;
    source_close(source);
    return !*error;
}
