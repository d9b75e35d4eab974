/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <string.h>
#include <unistd.h>

#include "link/endpoint/address.h"
#include "link/endpoint/deadline.h"
#include "unit/support/unit.h"

/* A fake resolver, so that no lookup leaves this process. */
int real_getaddrinfo(const char *, const char *, const struct addrinfo *,
                     struct addrinfo **) __asm__("__real_getaddrinfo");
int staged_getaddrinfo(const char *, const char *, const struct addrinfo *,
                       struct addrinfo **) __asm__("__wrap_getaddrinfo");

int staged_getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                       struct addrinfo **found)
{
    while (strcmp(host, "silent.test") == 0)
        pause();
    if (strcmp(host, "unknown.test") == 0)
        return EAI_NONAME;
    /* Without a host, the answer is both loopback addresses. */
    return real_getaddrinfo(strcmp(host, "both.test") == 0 ? NULL : host, port, hints, found);
}

static void expect_resolved(const char *typed, const char *expected)
{
    struct host_port name;
    const char *cause = NULL;
    g_autoptr(GString) all = g_string_new(NULL);

    assert_null(address_parse(typed, 0, &name));

    g_autoptr(GArray) addresses = address_resolve(&name, deadline_in(60000), &cause);
    for (guint i = 0; addresses && i < addresses->len; i++)
        g_string_append_printf(all, "%s%s", i ? " " : "",
                               address_format(&g_array_index(addresses, union link_address, i)).text);
    assert_string_equal(addresses ? all->str : cause, expected);
}

CASE(a_bare_port_means_loopback)
{
    expect_resolved("20049", "127.0.0.1:20049");
    expect_resolved(":20049", "127.0.0.1:20049");
}

CASE(both_families_resolve_with_ipv4_first)
{
    expect_resolved("0.0.0.0:65535", "0.0.0.0:65535");
    expect_resolved("[::1]:0", "[::1]:0");
    expect_resolved("both.test:7", "127.0.0.1:7 [::1]:7");
    expect_resolved("unknown.test:7", gai_strerror(EAI_NONAME));
}

CASE(a_default_port_lets_a_host_stand_alone)
{
    const char *typed[][2] = {{"server", "server 20049"}, {"192.0.2.1", "192.0.2.1 20049"},
                              {"[::1]", "::1 20049"},     {"[::1]:7", "::1 7"},
                              {"server:7", "server 7"},   {"7", "127.0.0.1 7"}};
    const char *wrong[] = {"", "server:", "2001:db8::1", "2001:db8::a", "65536", "::1]"};
    struct host_port name;

    for (size_t i = 0; i < G_N_ELEMENTS(typed); i++) {
        assert_null(address_parse(typed[i][0], 20049, &name));

        g_autofree char *parsed = g_strdup_printf("%s %u", name.host, name.port);
        assert_string_equal(parsed, typed[i][1]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_non_null(address_parse(wrong[i], 20049, &name));
}

CASE(what_is_not_an_address_is_refused)
{
    const char *wrong[] = {"",        "host", "host:",  "host:65536", "host:-1",
                           "host:1x", "::1",  "::1:80", "[::1]",      "[::1:80"};
    g_autofree char *long_host = g_strdup_printf("%0*d:1", NI_MAXHOST, 0);
    struct host_port name;

    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_non_null(address_parse(wrong[i], 0, &name));
    assert_non_null(address_parse(long_host, 0, &name));
}

CASE(a_silent_resolver_is_left_at_the_deadline)
{
    const char *cause = NULL;
    int64_t deadline = deadline_in(50);

    assert_null(address_resolve(&(struct host_port){"silent.test", 7}, deadline, &cause));
    assert_string_equal(cause, "no answer within the connect timeout");
    assert_true(clock_now() >= deadline - MILLISECOND_NS);
}
