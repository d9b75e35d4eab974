/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A case of the conformance suite, its outcome, and the cases for one kind of peer. */
#ifndef RDM1_LINK_CONFORM_CASE_H
#define RDM1_LINK_CONFORM_CASE_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Far enough from 1 that no peer is likely to know it. */
    UNKNOWN_VERSION = 7
};

struct trial;

struct test_case {
    const char *name;
    void (*run)(struct trial *trial);
    const char *reference, *sent, *passes;
    bool should;   /* and not must */
    bool xdr_only; /* compact cannot express it */
    bool basic;    /* the later cases mean nothing once it has failed */
};

/* The first three members. */
#define CASE(function, sections) G_STRINGIFY(function), function, "RFC 8166 " sections

enum result {
    RESULT_PASS,
    RESULT_FAIL,
    RESULT_SKIP
};

struct outcome {
    const struct test_case *test;
    enum result result;
    bool left_out; /* skipped by --skip or for the encoding, which is not the peer's doing */
    bool crashed;  /* a server, which the suite cannot restart */
    bool
        always_must; /* the failure breaks more than this case's requirement, so it counts even in a should */
    const char *sent;    /* the step that failed, if the case's own words do not single it out */
    char *received;      /* or why the case was skipped */
    bool command_failed; /* `received` says how, and is shown whatever the result */
    char **stderr_tail;  /* of that command, as printable lines; or NULL */
    uint32_t sent_frame, received_frame; /* of a failure, in the recording; otherwise 0 */
    double seconds;
};

struct suite {
    const char *peer, *option;
    const struct test_case *cases;
    size_t count;
    /* Sets trial->stop if no case can run. `end` is called either way. */
    void (*begin)(struct trial *trial);
    struct outcome (*test)(struct trial *trial, const struct test_case *test);
    void (*end)(struct trial *trial);
};

extern const struct suite server_suite, client_suite;

static inline bool outcome_is_must(const struct outcome *outcome)
{
    return !outcome->test->should || outcome->always_must;
}

#endif
