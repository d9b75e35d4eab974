/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The notation in which the tables of this folder spell XDR. Only those tables include it. */
#ifndef RDM1_NFS_NOTATION_H
#define RDM1_NFS_NOTATION_H

#include <stddef.h>

#include "field.h"

/* clang-format off */
#define END {.shape = RDM1_XDR_END}
#define FIELDS(...) ((const struct rdm1_nfs_field[]){__VA_ARGS__, END})
#define VOID ((const struct rdm1_nfs_field[]){END})

/* Macros for leaves. `type` and `role` are the last parts of the enumerators' names. */
#define LEAF(shape, type, role, words) {shape, type, role, 4 * (words), NULL}
#define FIXED_AS(type, words, role) LEAF(RDM1_XDR_FIXED, RDM1_NFS_##type, RDM1_ROLE_##role, words)
#define OPAQUE_AS(type, role) LEAF(RDM1_XDR_OPAQUE, RDM1_NFS_##type, RDM1_ROLE_##role, 0)
#define ITEM_AS(type, role) LEAF(RDM1_XDR_ITEM, RDM1_NFS_##type, RDM1_ROLE_##role, 0)
#define WORDS_AS(type, role) LEAF(RDM1_XDR_WORDS, RDM1_NFS_##type, RDM1_ROLE_##role, 0)
#define FIXED(type, words) LEAF(RDM1_XDR_FIXED, RDM1_NFS_##type, RDM1_ROLE_NONE, words)
#define OPAQUE(type) LEAF(RDM1_XDR_OPAQUE, RDM1_NFS_##type, RDM1_ROLE_NONE, 0)
#define NUMBER_AS(words, role) LEAF(RDM1_XDR_FIXED, RDM1_NFS_NUMBER, RDM1_ROLE_##role, words)
#define NUMBERS(words) FIXED(NUMBER, words)

/* A union allows only the discriminants of its arms, unless it has a DEFAULT. */
#define ARMS(...) ((const struct rdm1_nfs_arm[]){__VA_ARGS__, {RDM1_XDR_DEFAULT, NULL}})
#define ARM(value, ...) {value, FIELDS(__VA_ARGS__)}
#define VOID_ARM(value) {value, VOID}
#define DEFAULT(...) ARM(RDM1_XDR_DEFAULT, __VA_ARGS__)
#define DEFAULT_VOID VOID_ARM(RDM1_XDR_DEFAULT)
#define UNION(...) {RDM1_XDR_UNION, .arms = ARMS(__VA_ARGS__)}
#define OPTIONAL(...) UNION(ARM(1, __VA_ARGS__), VOID_ARM(0))
#define LIST(...) {RDM1_XDR_LIST, .arms = ARMS(ARM(1, __VA_ARGS__), VOID_ARM(0))}
#define ARRAY(...) {RDM1_XDR_ARRAY, .arms = ARMS(ARM(0, __VA_ARGS__))}

/*
 * The same with a named array of fields, for a union, list or array inside another. Written in place, each
 * such level takes clang-tidy sixteen times as long.
 */
#define ARM_OF(value, fields) {value, fields}
#define LIST_OF(fields) {RDM1_XDR_LIST, .arms = ARMS(ARM_OF(1, fields), VOID_ARM(0))}
#define ARRAY_OF(fields) {RDM1_XDR_ARRAY, .arms = ARMS(ARM_OF(0, fields))}

/* Types that more than one table uses. */
#define HANDLE OPAQUE_AS(FILE_HANDLE, FILE_HANDLE)
#define NAME OPAQUE_AS(NAME, NAME)
#define OFFSET NUMBER_AS(2, OFFSET)
#define COOKIE FIXED_AS(COOKIE, 2, OFFSET)
#define COUNT NUMBER_AS(1, COUNT)
#define LIMIT NUMBER_AS(1, LIMIT)
#define STABLE NUMBER_AS(1, STABLE)
#define END_OF_FILE NUMBERS(1)
#define DATA ITEM_AS(FILE_DATA, DATA)
#define LINK_TEXT ITEM_AS(LINK_TEXT, NONE)
#define VERIFIER FIXED(VERIFIER, 2)
#define WRITE_VERIFIER FIXED_AS(VERIFIER, 2, WRITE_VERIFIER)
#define BITMAP WORDS_AS(BITMAP, NONE)
#define ATTRIBUTES(words) FIXED(ATTRIBUTE, words)
#define UID FIXED(UID, 1)
#define GID FIXED(GID, 1)
#define NFSTIME4 ATTRIBUTES(3)
#define NFSACE4 ATTRIBUTES(3), OPAQUE(PRINCIPAL)
#define LAYOUT_BODY NUMBERS(1), OPAQUE(OPAQUE_BODY)
#define AUTHSYS_PARMS FIXED(CREDENTIAL, 1), OPAQUE(NETWORK_ADDRESS), UID, GID, WORDS_AS(GID, NONE)
/* clang-format on */

#endif
