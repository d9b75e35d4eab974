/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "account.h"

#include <inttypes.h>

#include "cli/messages.h"
#include "packets.h"

struct item {
    uint64_t count;
    const char *one, *several;
};

/* Leaves out the items of which there were none. */
static void say_items(const char *verb, const struct item *items, const char *always)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (; items->one; items++)
        if (items->count > 0)
            g_string_append_printf(line, "%" PRIu64 " %s, ", items->count,
                                   items->count == 1 ? items->one : items->several);
    say("%s %s%s%s", verb, line->str, line->len > 0 ? "and " : "", always);
}

void scrub_say_account(const struct scrub_result *r)
{
    const uint64_t *fields = r->fields;

    say("kept %" PRIu64 " of %" PRIu64
        " packets, with their times, lengths, ports, sequence numbers and flags; "
        "XIDs, credits and chunk layout; procedures, statuses, counts, offsets and the lengths of names; and "
        "the "
        "adapter's model and counters",
        r->counts.kept, r->counts.kept + r->counts.dropped);
    say_items("replaced",
              (const struct item[]){
                  {r->addresses, "distinct address", "distinct addresses"},
                  {fields[CLASS_NAME], "file name", "file names"},
                  {fields[CLASS_FILE_HANDLE], "file handle", "file handles"},
                  {fields[CLASS_IDENTIFIER], "state id, verifier or other identifier",
                   "state ids, verifiers and other identifiers"},
                  {0},
              },
              "every RDMA handle and virtual address");
    say_items(
        "removed",
        (const struct item[]){
            {r->counts.dropped, "packet of another protocol", "packets of other protocols"},
            {fields[CLASS_ENTRY], "directory entry", "directory entries"},
            {fields[CLASS_LINK], "link target", "link targets"},
            {fields[CLASS_OWNER], "owner or group", "owners and groups"},
            {fields[CLASS_ATTRIBUTE], "attribute", "attributes"},
            {fields[CLASS_CREDENTIAL], "credential", "credentials"},
            {fields[CLASS_TEXT], "host name or other text", "host names and other texts"},
            {r->counts.texts, "comment, name or block of the file", "comments, names and blocks of the file"},
            {0},
        },
        "all file data and every byte that is not known to be safe");
    if (r->counts.kept == 0)
        say("warning: IN holds no RPC-over-RDMA or NFS in a link type and tunnel that scrub knows");
    if (r->overflows > 0)
        say("warning: %" PRIu64
            " packets were written before the packets that explain them, which came over %d "
            "MiB later. Their contents are removed, so compare the reports on IN and OUT",
            r->overflows, SCRUB_MAX_HELD_BYTES >> 20);
}
