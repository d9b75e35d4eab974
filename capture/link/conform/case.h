/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A case of the conformance suite, its outcome, and the cases for one kind of peer. */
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
    unsigned needs;                 /* the endpoint's capabilities without which the case does not exist */
    bool should;                    /* the requirement is a SHOULD, and not a MUST */
    bool xdr_only;                  /* the compact encoding cannot express its message */
    bool uses_export;               /* it makes files in the folder of --export */
    bool basic;                     /* the later cases mean nothing once it has failed */
};

/* A test_case's name, function and reference. */
#define CASE(function, sections) G_STRINGIFY(function), function, "RFC 8166 " sections

enum result {
    RESULT_PASS,
    RESULT_FAIL,
    RESULT_SKIP
};

struct outcome {
    const struct test_case *test;
    const char *passes; /* the test's description that fits the endpoint */
    enum result result;
    bool left_out;  /* the options made the suite skip the case, which is not the peer's doing */
    bool listed;    /* --expect names the case as a known deviation */
    bool crashed;   /* the server has died, or answers no new connection */
    bool restarted; /* after that crash, the command has started a server that answers */
    /* The failure breaks more than this case's requirement, so it counts even if the case is a should. */
    bool always_must;
    const char *sent;    /* the step that failed; NULL for the case's own description */
    char *received;      /* what was received, or why the case was skipped */
    bool command_failed; /* `received` says how COMMAND ended, and is shown whatever the result */
    char **stderr_tail;  /* the end of that command's standard error, as printable lines; or NULL */
    uint32_t sent_frame, received_frame; /* where the recording shows a failure; otherwise 0 */
    double seconds;
};

struct suite {
    const char *peer, *option;
    const struct test_case *tables[4]; /* each ends with a case without a name, and the array with NULL */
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

/* Whether the case has failed, as --expect said that it would. */
static inline bool outcome_is_expected(const struct outcome *outcome)
{
    return outcome->listed && outcome->result == RESULT_FAIL;
}

/* Whether the case has passed, although --expect said that it would fail. */
static inline bool outcome_is_news(const struct outcome *outcome)
{
    return outcome->listed && outcome->result == RESULT_PASS;
}

#endif
