/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What scrub does with each type of field in an RPC message, and how many of each it has met. */
#ifndef RDM1_SCRUB_FIELDS_H
#define RDM1_SCRUB_FIELDS_H

#include "edit/locate/rules.h"
#include "pseudonyms.h"

enum field_class {
    /* Removed. The first is for every type that the table does not name. */
    CLASS_UNKNOWN,
    CLASS_PADDING,
    CLASS_FILE_DATA,
    CLASS_ENTRY,
    CLASS_LINK,
    CLASS_OWNER,
    CLASS_ATTRIBUTE,
    CLASS_CREDENTIAL,
    CLASS_TEXT,
    /* Replaced. */
    CLASS_NAME,
    CLASS_FILE_HANDLE,
    CLASS_IDENTIFIER,
    /* Kept. */
    CLASS_NUMBER,
    FIELD_CLASSES
};

struct scrub_fields {
    struct pseudonyms *pseudonyms;
    uint64_t counts[FIELD_CLASSES];
};

/* `fields` must last as long as the rules. */
struct field_rules scrub_field_rules(struct scrub_fields *fields);

#endif
