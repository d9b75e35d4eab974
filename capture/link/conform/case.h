/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The types of the conformance suite: a test case, its outcome, and the suite for one kind of peer. */
#ifndef RDM1_LINK_CONFORM_CASE_H
#define RDM1_LINK_CONFORM_CASE_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* An RPC-over-RDMA version that no peer is likely to know. */
    UNKNOWN_VERSION = 7
};

struct trial;

struct test_case {
    const char *name;
    void (*run)(struct trial *trial);
    const char *reference, *sent, *passes;
    const char *passes_with_chunks; /* replaces `passes` on an endpoint that moves chunks; or NULL */
    unsigned needs;   /* the endpoint capabilities that the case needs; without them it is not listed */
    bool should;      /* the requirement is a SHOULD, not a MUST */
    bool xdr_only;    /* the compact encoding cannot express the case's message */
    bool uses_export; /* the case creates files in the directory of --export */
    bool basic;       /* if this case fails, the later cases are skipped */
};

/* Initialises a test_case's name, function and RFC reference. */
#define CASE(function, sections) G_STRINGIFY(function), function, "RFC 8166 " sections

enum result {
    RESULT_PASS,
    RESULT_FAIL,
    RESULT_SKIP
};

struct outcome {
    const struct test_case *test;
    const char *passes; /* test->passes or test->passes_with_chunks, whichever fits the endpoint */
    enum result result;
    bool left_out;  /* the case was skipped because of the options, not because of the peer */
    bool listed;    /* --expect lists the case as a known failure */
    bool crashed;   /* the server has died, or does not answer on a new connection */
    bool restarted; /* after the crash, COMMAND has started a server that answers */
    /* The failure also breaks a MUST, so it fails the verdict even if the case tests a SHOULD. */
    bool always_must;
    const char *sent;    /* the step that failed; NULL for the case's own description */
    char *received;      /* a description of the peer's reaction, or the reason why the case was skipped */
    bool command_failed; /* `received` says how COMMAND ended, and is printed even if the case passed */
    char **stderr_tail;  /* the last lines of COMMAND's standard error, made printable; or NULL */
    uint32_t sent_frame, received_frame; /* the frame numbers of a failure in the recording, or 0 */
    double seconds;
};

struct suite {
    const char *peer, *option;
    /* Each table ends with a nameless case, and the array ends with NULL. */
    const struct test_case *tables[4];
    /* `begin` sets trial->stop if no case can run. `end` is called either way. */
    void (*begin)(struct trial *trial);
    struct outcome (*test)(struct trial *trial, const struct test_case *test);
    void (*end)(struct trial *trial);
};

extern const struct suite server_suite, client_suite;

static inline bool outcome_is_must(const struct outcome *outcome)
{
    return !outcome->test->should || outcome->always_must;
}

/* Returns true if the case failed and --expect lists it. */
static inline bool outcome_is_expected_failure(const struct outcome *outcome)
{
    return outcome->listed && outcome->result == RESULT_FAIL;
}

/* Returns true if the case passed although --expect lists it. The report calls this "news". */
static inline bool outcome_is_unexpected_pass(const struct outcome *outcome)
{
    return outcome->listed && outcome->result == RESULT_PASS;
}

#endif
