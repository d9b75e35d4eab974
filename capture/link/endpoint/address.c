/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "address.h"

#include <string.h>

#include "deadline.h"

static bool is_host_alone(const char *text)
{
    return g_str_has_suffix(text, "]") || (!strchr(text, ':') && text[strspn(text, "0123456789")] != '\0');
}

const char *address_parse(const char *text, uint16_t default_port, struct host_port *parsed)
{
    const char *colon = strrchr(text, ':');
    size_t length = colon ? (size_t)(colon - text) : 0;
    guint64 port = default_port;

    if (default_port && is_host_alone(text))
        length = strlen(text);
    else if (!g_ascii_string_to_unsigned(colon ? colon + 1 : text, 10, 0, UINT16_MAX, &port, NULL))
        return default_port ? "expected HOST, HOST:PORT, [IPV6] or [IPV6]:PORT, with a port up to 65535"
                            : "expected HOST:PORT, [IPV6]:PORT or PORT, with a port up to 65535";
    if (length > 2 && text[0] == '[' && text[length - 1] == ']') {
        text++;
        length -= 2;
    } else if (memchr(text, ':', length)) {
        return "an IPv6 address needs brackets, as in [::1]:20049";
    }
    if (length >= sizeof parsed->host)
        return "the host name is too long";

    *parsed = (struct host_port){.port = (uint16_t)port};
    if (length > 0)
        memcpy(parsed->host, text, length);
    else
        g_strlcpy(parsed->host, "127.0.0.1", sizeof parsed->host);
    return NULL;
}

/*
 * getaddrinfo has no timeout, so it runs in a thread that the caller can abandon. The thread and the caller
 * each hold a reference to this struct.
 */
struct lookup {
    struct host_port name;
    GAsyncQueue *done;
    int status;
    struct addrinfo *found;
};

static void clear_lookup(void *data)
{
    struct lookup *lookup = data;

    if (lookup->found)
        freeaddrinfo(lookup->found);
    g_async_queue_unref(lookup->done);
}

static void *look_up(void *data)
{
    struct lookup *lookup = data;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    char port[8];

    g_snprintf(port, sizeof port, "%u", lookup->name.port);
    lookup->status = getaddrinfo(lookup->name.host, port, &hints, &lookup->found);
    g_async_queue_push(lookup->done, lookup);
    g_atomic_rc_box_release_full(lookup, clear_lookup);
    return NULL;
}

static void add_family(GArray *addresses, const struct addrinfo *found, int family)
{
    for (; found; found = found->ai_next) {
        union link_address address = {0};
        if (found->ai_family != family)
            continue;
        memcpy(&address, found->ai_addr, MIN(found->ai_addrlen, sizeof address));
        g_array_append_val(addresses, address);
    }
}

GArray *address_resolve(const struct host_port *name, int64_t deadline, const char **cause)
{
    struct lookup *lookup = g_atomic_rc_box_new0(struct lookup);
    GArray *addresses = NULL;

    lookup->name = *name;
    lookup->done = g_async_queue_new();
    if (g_hostname_is_ip_address(name->host))
        look_up(g_atomic_rc_box_acquire(lookup));
    else
        g_thread_unref(g_thread_new("resolve", look_up, g_atomic_rc_box_acquire(lookup)));

    if (!g_async_queue_timeout_pop(lookup->done, (guint64)deadline_left_ms(deadline) * 1000)) {
        *cause = "no answer within the connect timeout";
    } else if (lookup->status != 0) {
        *cause = gai_strerror(lookup->status);
    } else {
        addresses = g_array_new(FALSE, FALSE, sizeof(union link_address));
        add_family(addresses, lookup->found, AF_INET);
        add_family(addresses, lookup->found, AF_INET6);
    }
    g_atomic_rc_box_release_full(lookup, clear_lookup);
    return addresses;
}

struct address_text address_format(const union link_address *address)
{
    struct address_text out;
    char host[80] = "?", port[8] = "?";
    bool v6 = address->any.sa_family == AF_INET6;

    getnameinfo(&address->any, socket_address_size(address), host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    g_snprintf(out.text, sizeof out.text, "%s%s%s:%s", v6 ? "[" : "", host, v6 ? "]" : "", port);
    return out;
}
