/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An RDMA port, and the one line of text that carries it in a capture file (docs/formats.md). */
#ifndef RDM1_BASE_PORT_TEXT_H
#define RDM1_BASE_PORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Verbs allows 64 bytes for a device's name and for its firmware version. */
    RDM1_PORT_STRING_SIZE = 65,
    /* The size of the longest line, with its NUL. */
    RDM1_PORT_TEXT_SIZE = 1024,
};

/* The fields, in the order of the line. Those before RDM1_PORT_NUMBER describe the device. */
enum rdm1_port_field {
    RDM1_PORT_DEVICE,
    RDM1_PORT_FIRMWARE,
    RDM1_PORT_NODE_GUID,
    RDM1_PORT_VENDOR_ID,
    RDM1_PORT_PART_ID,
    RDM1_PORT_HW_REV,
    RDM1_PORT_TRANSPORT,
    RDM1_PORT_NUMBER,
    RDM1_PORT_STATE,
    RDM1_PORT_MTU,
    RDM1_PORT_LID,
    RDM1_PORT_WIDTH,
    RDM1_PORT_SPEED,
    RDM1_PORT_LINK_LAYER,
    RDM1_PORT_NETDEV,
    RDM1_PORT_FIELDS,
};

/* The strings may hold any byte but NUL, and need not be UTF-8. */
struct rdm1_port {
    uint32_t present; /* bit N: field N has a value */
    char device[RDM1_PORT_STRING_SIZE], firmware[RDM1_PORT_STRING_SIZE], netdev[RDM1_PORT_STRING_SIZE];
    uint64_t node_guid;
    uint32_t vendor_id, part_id, hw_rev, number, lid;
    uint32_t transport, state, mtu, width, speed, link_layer; /* the codes that libibverbs uses */
};

static inline bool rdm1_port_has(const struct rdm1_port *port, enum rdm1_port_field field)
{
    return port->present >> field & 1;
}

/* A code's name ("active", "4096", "EDR"); NULL if the code is unknown or the field has no codes. */
const char *rdm1_port_code_name(enum rdm1_port_field field, uint32_t code);

/* Each returns 0 if the code that it needs is absent or unknown. */
uint32_t rdm1_port_mtu_bytes(const struct rdm1_port *port);
uint32_t rdm1_port_lanes(const struct rdm1_port *port);
uint32_t rdm1_port_rate_mbps(const struct rdm1_port *port);

/* A field's key, and the key that carries its bare code (NULL for a field without codes). */
const char *rdm1_port_key(enum rdm1_port_field field);
const char *rdm1_port_code_key(enum rdm1_port_field field);

/* The value of a field that is neither a string nor the GUID. */
uint32_t rdm1_port_integer(const struct rdm1_port *port, enum rdm1_port_field field);

/*
 * A field's value as the line spells it, before escaping. An unknown code is given as its number. Returns
 * `value`.
 */
const char *rdm1_port_get(const struct rdm1_port *port, enum rdm1_port_field field,
                          char value[RDM1_PORT_STRING_SIZE]);

/* Sets the field that has this key. Returns false, with no change, for an unknown key or an invalid value. */
bool rdm1_port_set(struct rdm1_port *port, const char *key, const char *value);

/* Writes the fields that are present, in printable ASCII. Returns `text`. */
const char *rdm1_port_format(const struct rdm1_port *port, char text[RDM1_PORT_TEXT_SIZE]);

/* Finds the line, of any version, in an interface description. Returns NULL if there is none. */
const char *rdm1_port_find(const char *description);

enum rdm1_port_text {
    RDM1_PORT_TEXT_OK,
    RDM1_PORT_TEXT_NONE,
    RDM1_PORT_TEXT_OTHER_VERSION,
};

/* Parses any NUL-terminated text. Unknown keys and invalid values are ignored. */
enum rdm1_port_text rdm1_port_parse(const char *description, struct rdm1_port *port);

#endif
