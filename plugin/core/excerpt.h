/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The packet comment "excerpt/1", in which an excerpt says what it lacks. docs/formats.md has the format. */
#ifndef RDM1_CORE_EXCERPT_H
#define RDM1_CORE_EXCERPT_H

#include "core/analysis/rules/rule.h"
#include "core/event/omission.h"

#define RDM1_EXCERPT_PREFIX "excerpt/1 "

enum {
    /* Of each side. This many XIDs fill half of the longest comment that pcapng allows. */
    RDM1_MAX_WAITING_LISTED = 3500
};

struct rdm1_excerpt_comment {
    bool has_omission;
    struct rdm1_omission omission; /* follows the packet, whose sender is side 0 */
    /* These two stand on the first packet of an excerpt. */
    uint32_t stall_ms;           /* that the recorder judged by; 0 for the default */
    struct rdm1_rule_set absent; /* findings that the excerpt suggests, but that the whole capture lacks */
};

/* Passes over keys and values that it does not know. */
void rdm1_excerpt_comment_parse(struct rdm1_excerpt_comment *comment, const char *text);
/* To be freed with g_free; NULL if there is nothing to say. */
char *rdm1_excerpt_comment_format(const struct rdm1_excerpt_comment *comment);
void rdm1_excerpt_comment_clear(struct rdm1_excerpt_comment *comment);

#endif
