/* SPDX-License-Identifier: GPL-2.0-or-later */
/* scrub's treatment of each type of field in an RPC message, and the count of the fields in each class. */
#ifndef RDM1_SCRUB_FIELDS_H
#define RDM1_SCRUB_FIELDS_H

#include "edit/locate/rules.h"
#include "pseudonyms.h"

enum field_class {
    /* These classes are removed. CLASS_UNKNOWN covers every type that the table in fields.c omits. */
    CLASS_UNKNOWN,
    CLASS_PADDING,
    CLASS_FILE_DATA,
    CLASS_ENTRY,
    CLASS_LINK,
    CLASS_OWNER,
    CLASS_ATTRIBUTE,
    CLASS_CREDENTIAL,
    CLASS_TEXT,
    /* These classes are replaced. */
    CLASS_NAME,
    CLASS_FILE_HANDLE,
    CLASS_IDENTIFIER,
    /* This class is kept. */
    CLASS_NUMBER,
    FIELD_CLASSES
};

struct scrub_fields {
    struct pseudonyms *pseudonyms;
    uint64_t counts[FIELD_CLASSES];
};

/* `fields` must outlive the rules. */
struct field_rules scrub_field_rules(struct scrub_fields *fields);

#endif
