/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Builds JSON documents with json-c. Each function adds a value to an object under `key`, or to an array if
 * `key` is NULL.
 */
#ifndef RDM1_BASE_JSON_H
#define RDM1_BASE_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct json_object rdm1_json;

/* Creates a top-level object with the members `format` and `version`. */
rdm1_json *rdm1_json_document(void);
/* Writes the document and a newline, and frees the document. Unless `indented`, it is one line. */
void rdm1_json_write(FILE *out, rdm1_json *document, bool indented);

/* These two return the container that they have added. */
rdm1_json *rdm1_json_object(rdm1_json *parent, const char *key);
rdm1_json *rdm1_json_array(rdm1_json *parent, const char *key);

/*
 * Adds an array of `count` objects, which `fill` builds one at a time while the document is written; `data`
 * must last until then. A tree of thousands of objects would take several times the memory of its text.
 */
void rdm1_json_list(rdm1_json *parent, const char *key, size_t count,
                    void (*fill)(rdm1_json *object, const void *data, size_t index), const void *data);

/* NULL becomes null, and bytes that are not UTF-8 become U+FFFD. */
void rdm1_json_text(rdm1_json *parent, const char *key, const char *text);
void rdm1_json_number(rdm1_json *parent, const char *key, uint64_t number);
/* Adds the number if it is `known`, and otherwise null. */
void rdm1_json_optional(rdm1_json *parent, const char *key, bool known, uint64_t number);
void rdm1_json_flag(rdm1_json *parent, const char *key, bool flag);
void rdm1_json_decimal(rdm1_json *parent, const char *key, double number, int decimals);
void rdm1_json_seconds(rdm1_json *parent, const char *key, int64_t ns);

#endif
