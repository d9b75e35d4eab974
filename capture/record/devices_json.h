/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes and reads an inventory as JSON (docs/formats.md). */
#ifndef RDM1_RECORD_DEVICES_JSON_H
#define RDM1_RECORD_DEVICES_JSON_H

#include <stdio.h>

#include "verbs/inventory.h"

void devices_json_write(FILE *out, const struct verbs_inventory *inventory);
struct verbs_inventory *devices_json_read(const char *path, GError **error);

#endif
