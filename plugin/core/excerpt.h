/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The packet comment "excerpt/1", in which an excerpt says what it lacks. docs/formats.md has the format. */
#ifndef RDM1_CORE_EXCERPT_H
#define RDM1_CORE_EXCERPT_H

#include "core/analysis/rules/rule.h"
#include "core/event/omission.h"

#define RDM1_EXCERPT_PREFIX "excerpt/1 "

enum {
    /*
     * The most pending XIDs that are listed for each side. They fill half of the longest comment that pcapng
     * allows.
     */
    RDM1_MAX_WAITING_LISTED = 3500
};

struct rdm1_excerpt_comment {
    bool has_omission;
    struct rdm1_omission omission; /* follows the packet, whose sender is side 0 */
    /* The whole capture has this finding on the packet, so an omission does not explain it. */
    bool has_proven;
    enum rdm1_rule_id proven;
    uint32_t proven_xid;
    /* Only the first packet of an excerpt has these two. */
    uint32_t stall_ms;           /* the recorder's stall time; 0 for the default */
    struct rdm1_rule_set absent; /* findings that the excerpt suggests, but that the whole capture lacks */
};

/* Parses a packet comment, and ignores unknown keys and values. */
void rdm1_excerpt_comment_parse(struct rdm1_excerpt_comment *comment, const char *text);
/* Returns the comment's text, to be freed with g_free, or NULL if it would be empty. */
char *rdm1_excerpt_comment_format(const struct rdm1_excerpt_comment *comment);
void rdm1_excerpt_comment_clear(struct rdm1_excerpt_comment *comment);

#endif
