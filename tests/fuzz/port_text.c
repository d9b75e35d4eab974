/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the parser of interface descriptions. A port that parses must be the same after it is formatted and
 * parsed again.
 */
#include "fuzz.h"

#include "core/base/port_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *description = g_strndup((const char *)data, size);
    char first[RDM1_PORT_TEXT_SIZE], second[RDM1_PORT_TEXT_SIZE];
    struct rdm1_port port;

    if (!description || rdm1_port_parse(description, &port) != RDM1_PORT_TEXT_OK)
        return 0;
    REQUIRE(rdm1_port_parse(rdm1_port_format(&port, first), &port) == RDM1_PORT_TEXT_OK);
    REQUIRE(strcmp(first, rdm1_port_format(&port, second)) == 0);
    for (const char *c = first; *c; c++)
        REQUIRE(g_ascii_isprint(*c));
    return 0;
}
