/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Prints the errors that occurred while this host's RDMA devices were listed. */
#ifndef RDM1_RECORD_PROBLEMS_H
#define RDM1_RECORD_PROBLEMS_H

#include "cli/messages.h"
#include "verbs/inventory.h"

static inline void say_problems(const struct verbs_inventory *inventory)
{
    for (guint i = 0; i < inventory->problems->len; i++)
        say("%s", (const char *)inventory->problems->pdata[i]);
}

#endif
