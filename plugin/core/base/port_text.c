/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "port_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MARKER "verbs/"
#define VERSION "1"
#define DIGITS "0123456789"

/*
 * One entry of a table of codes, which ends with a NULL name. `amount` is in bytes, lanes, or Mb/s for one
 * lane.
 */
struct code {
    const char *name;
    uint32_t code, amount;
};

static const struct code transports[] = {
    {"InfiniBand", 0, 0}, {"iWARP", 1, 0}, {"usNIC", 2, 0}, {"usNIC-UDP", 3, 0}, {"unspecified", 4, 0}, {0},
};
static const struct code states[] = {
    {"nop", 0, 0}, {"down", 1, 0}, {"init", 2, 0}, {"armed", 3, 0}, {"active", 4, 0}, {"active-defer", 5, 0},
    {0},
};
static const struct code mtus[] = {
    {"256", 1, 256}, {"512", 2, 512}, {"1024", 3, 1024}, {"2048", 4, 2048}, {"4096", 5, 4096}, {0},
};
static const struct code widths[] = {
    {"1", 1, 1}, {"4", 2, 4}, {"8", 4, 8}, {"12", 8, 12}, {"2", 16, 2}, {0},
};
static const struct code speeds[] = {
    {"SDR", 1, 2500},   {"DDR", 2, 5000},   {"QDR", 4, 10000},    {"FDR10", 8, 10000},  {"FDR", 16, 14000},
    {"EDR", 32, 25000}, {"HDR", 64, 50000}, {"NDR", 128, 100000}, {"XDR", 256, 200000}, {0},
};
static const struct code link_layers[] = {
    {"unspecified", 0, 0},
    {"InfiniBand", 1, 0},
    {"Ethernet", 2, 0},
    {0},
};

enum kind {
    STRING,
    GUID,
    DECIMAL,
    HEX,
    CODED,
};

#define AT(member) offsetof(struct rdm1_port, member)

static const struct field {
    const char *key;
    enum kind kind;
    size_t offset;
    const char *code_key;
    const struct code *codes;
} fields[RDM1_PORT_FIELDS] = {
    [RDM1_PORT_DEVICE] = {"device", STRING, AT(device), NULL, NULL},
    [RDM1_PORT_FIRMWARE] = {"firmware", STRING, AT(firmware), NULL, NULL},
    [RDM1_PORT_NODE_GUID] = {"node_guid", GUID, AT(node_guid), NULL, NULL},
    [RDM1_PORT_VENDOR_ID] = {"vendor_id", HEX, AT(vendor_id), NULL, NULL},
    [RDM1_PORT_PART_ID] = {"part_id", DECIMAL, AT(part_id), NULL, NULL},
    [RDM1_PORT_HW_REV] = {"hw_rev", HEX, AT(hw_rev), NULL, NULL},
    [RDM1_PORT_TRANSPORT] = {"transport", CODED, AT(transport), "transport_code", transports},
    [RDM1_PORT_NUMBER] = {"port", DECIMAL, AT(number), NULL, NULL},
    [RDM1_PORT_STATE] = {"state", CODED, AT(state), "state_code", states},
    [RDM1_PORT_MTU] = {"mtu", CODED, AT(mtu), "mtu_code", mtus},
    [RDM1_PORT_LID] = {"lid", DECIMAL, AT(lid), NULL, NULL},
    [RDM1_PORT_WIDTH] = {"lanes", CODED, AT(width), "width_code", widths},
    [RDM1_PORT_SPEED] = {"speed", CODED, AT(speed), "speed_code", speeds},
    [RDM1_PORT_LINK_LAYER] = {"link_layer", CODED, AT(link_layer), "link_layer_code", link_layers},
    [RDM1_PORT_NETDEV] = {"netdev", STRING, AT(netdev), NULL, NULL},
};

static const struct code *look_up(enum rdm1_port_field field, uint32_t code)
{
    for (const struct code *entry = fields[field].codes; entry && entry->name; entry++)
        if (entry->code == code)
            return entry;
    return NULL;
}

const char *rdm1_port_code_name(enum rdm1_port_field field, uint32_t code)
{
    const struct code *entry = look_up(field, code);

    return entry ? entry->name : NULL;
}

uint32_t rdm1_port_integer(const struct rdm1_port *port, enum rdm1_port_field field)
{
    uint32_t value;

    memcpy(&value, (const char *)port + fields[field].offset, sizeof value);
    return value;
}

static uint32_t amount(const struct rdm1_port *port, enum rdm1_port_field field)
{
    const struct code *entry = look_up(field, rdm1_port_integer(port, field));

    return entry && rdm1_port_has(port, field) ? entry->amount : 0;
}

uint32_t rdm1_port_mtu_bytes(const struct rdm1_port *port)
{
    return amount(port, RDM1_PORT_MTU);
}

uint32_t rdm1_port_lanes(const struct rdm1_port *port)
{
    return amount(port, RDM1_PORT_WIDTH);
}

uint32_t rdm1_port_rate_mbps(const struct rdm1_port *port)
{
    return rdm1_port_lanes(port) * amount(port, RDM1_PORT_SPEED);
}

const char *rdm1_port_key(enum rdm1_port_field field)
{
    return fields[field].key;
}

const char *rdm1_port_code_key(enum rdm1_port_field field)
{
    return fields[field].code_key;
}

const char *rdm1_port_get(const struct rdm1_port *port, enum rdm1_port_field field,
                          char value[RDM1_PORT_STRING_SIZE])
{
    const size_t size = RDM1_PORT_STRING_SIZE;
    const uint64_t guid = port->node_guid;
    const uint32_t number = rdm1_port_integer(port, field);
    const char *name = rdm1_port_code_name(field, number);

    if (fields[field].kind == STRING)
        snprintf(value, size, "%.*s", (int)size - 1, (const char *)port + fields[field].offset);
    else if (fields[field].kind == GUID)
        snprintf(value, size, "%04x:%04x:%04x:%04x", (uint16_t)(guid >> 48), (uint16_t)(guid >> 32),
                 (uint16_t)(guid >> 16), (uint16_t)guid);
    else if (name)
        snprintf(value, size, "%s", name);
    else
        snprintf(value, size, fields[field].kind == HEX ? "0x%" PRIx32 : "%" PRIu32, number);
    return value;
}

/* The value of a hexadecimal digit, or 16 for any other character. */
static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a') + 10 : 16;
}

static bool read_integer(const char *text, uint32_t *value)
{
    const unsigned base = strncmp(text, "0x", 2) == 0 ? 16 : 10;
    uint64_t sum = 0;

    text += base == 16 ? 2 : 0;
    do {
        sum = sum * base + digit_value(*text);
        if (digit_value(*text) >= base || sum > UINT32_MAX)
            return false;
    } while (*++text);
    *value = (uint32_t)sum;
    return true;
}

static bool read_guid(const char *text, uint64_t *guid)
{
    uint64_t sum = 0;

    for (const char *shape = "xxxx:xxxx:xxxx:xxxx"; *shape; shape++, text++) {
        if (*shape == ':' ? *text != ':' : digit_value(*text) == 16)
            return false;
        if (*shape != ':')
            sum = sum << 4 | digit_value(*text);
    }
    if (*text)
        return false;
    *guid = sum;
    return true;
}

static bool read_name(const struct code *codes, const char *text, uint32_t *code)
{
    for (; codes->name; codes++) {
        if (strcmp(codes->name, text) == 0) {
            *code = codes->code;
            return true;
        }
    }
    return false;
}

static bool store(struct rdm1_port *port, const struct field *field, enum kind kind, const char *value)
{
    char *member = (char *)port + field->offset;
    uint32_t number = 0;

    if (kind == GUID)
        return read_guid(value, &port->node_guid);
    if (kind == STRING) {
        if (strlen(value) >= RDM1_PORT_STRING_SIZE)
            return false;
        memset(member, 0, RDM1_PORT_STRING_SIZE);
        memcpy(member, value, strlen(value) + 1);
        return true;
    }
    if (!(kind == CODED ? read_name(field->codes, value, &number) : read_integer(value, &number)))
        return false;
    memcpy(member, &number, sizeof number);
    return true;
}

bool rdm1_port_set(struct rdm1_port *port, const char *key, const char *value)
{
    for (unsigned i = 0; i < RDM1_PORT_FIELDS; i++) {
        const struct field *field = &fields[i];
        const bool bare_code = field->code_key && strcmp(key, field->code_key) == 0;

        if (!bare_code && strcmp(key, field->key) != 0)
            continue;
        if (!store(port, field, bare_code ? DECIMAL : field->kind, value))
            return false;
        port->present |= 1U << i;
        return true;
    }
    return false;
}

const char *rdm1_port_format(const struct rdm1_port *port, char text[RDM1_PORT_TEXT_SIZE])
{
    char value[RDM1_PORT_STRING_SIZE];
    char *end = stpcpy(text, MARKER VERSION);

    for (enum rdm1_port_field i = 0; i < RDM1_PORT_FIELDS; i++) {
        if (!rdm1_port_has(port, i))
            continue;

        const bool bare_code = fields[i].kind == CODED && !look_up(i, rdm1_port_integer(port, i));
        end += sprintf(end, " %s=", bare_code ? fields[i].code_key : fields[i].key);
        for (const uint8_t *c = (const uint8_t *)rdm1_port_get(port, i, value); *c; c++)
            end += sprintf(end, *c > ' ' && *c <= '~' && *c != '%' ? "%c" : "%%%02X", *c);
    }
    return text;
}

const char *rdm1_port_find(const char *description)
{
    for (const char *at = description; (at = strstr(at, MARKER)); at++) {
        const char *version = at + strlen(MARKER);
        const size_t digits = strspn(version, DIGITS);

        if ((at == description || at[-1] == ' ') && digits && version[digits] == ' ')
            return at;
    }
    return NULL;
}

/* Decodes %XX escapes. Returns false for a broken escape, a NUL, or text longer than any key or value. */
static bool unescape(const char *text, const char *end, char out[RDM1_PORT_STRING_SIZE])
{
    for (size_t length = 0; length < RDM1_PORT_STRING_SIZE; length++) {
        if (text == end) {
            out[length] = '\0';
            return true;
        }
        out[length] = *text++;
        if (out[length] != '%')
            continue;
        if (end - text < 2 || digit_value(text[0]) == 16 || digit_value(text[1]) == 16)
            return false;
        out[length] = (char)(digit_value(text[0]) << 4 | digit_value(text[1]));
        if (!out[length])
            return false;
        text += 2;
    }
    return false;
}

enum rdm1_port_text rdm1_port_parse(const char *description, struct rdm1_port *port)
{
    const char *at = rdm1_port_find(description);
    char key[RDM1_PORT_STRING_SIZE] = "", value[RDM1_PORT_STRING_SIZE] = "";

    memset(port, 0, sizeof *port);
    if (!at)
        return RDM1_PORT_TEXT_NONE;
    if (strncmp(at, MARKER VERSION " ", strlen(MARKER VERSION " ")) != 0)
        return RDM1_PORT_TEXT_OTHER_VERSION;

    for (at += strlen(MARKER VERSION); *at == ' ';) {
        const char *word = at + 1;

        at = word + strcspn(word, " \r\n");
        const char *equals = memchr(word, '=', (size_t)(at - word));
        if (equals && unescape(word, equals, key) && unescape(equals + 1, at, value))
            rdm1_port_set(port, key, value);
    }
    return port->present ? RDM1_PORT_TEXT_OK : RDM1_PORT_TEXT_NONE;
}
