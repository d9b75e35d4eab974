/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cases of server_suite that are defined outside server_cases.c. */
#ifndef RDM1_LINK_CONFORM_SERVER_CASES_H
#define RDM1_LINK_CONFORM_SERVER_CASES_H

#include "case.h"

/*
 * chunk_cases.c: NULL calls with chunks. These five functions work on every kind of endpoint; the cases in
 * chunk_cases[] need one that moves chunk data.
 */
void write_chunk(struct trial *trial);
void empty_write_chunk(struct trial *trial);
void reply_chunk(struct trial *trial);
void read_chunk(struct trial *trial);
void long_call(struct trial *trial);
extern const struct test_case chunk_cases[];

/* nfs_cases.c: NFSv4.0 operations on files in the directory of --export. */
extern const struct test_case nfs_cases[];

#define REFUSAL "ERR_CHUNK, a reply that says GARBAGE_ARGS, or a close"
#define ERROR "RDMA_ERROR with that XID and ERR_CHUNK, before any close"
#define AS_INLINE "a reply with the RPC status that the same call gets inline"

#endif
