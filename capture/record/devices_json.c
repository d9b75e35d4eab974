/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "devices_json.h"

#include <errno.h>
#include <json-c/json.h>
#include <math.h>
#include <string.h>

#include "core/base/json.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    FORMAT = 1,
    MAX_FILE = 4 << 20,
    /*
     * The limit on JSON arrays and objects, each of which costs json-c about 800 bytes. A device with one
     * port has four.
     */
    MAX_CONTAINERS = 10000,
};

static bool is_text(enum rdm1_port_field field)
{
    return field == RDM1_PORT_DEVICE || field == RDM1_PORT_FIRMWARE || field == RDM1_PORT_NODE_GUID;
}

/*
 * A field's JSON key is the same as its key in the port line, except for the device's name and the port's
 * number.
 */
static const char *member_name(enum rdm1_port_field field)
{
    return field == RDM1_PORT_DEVICE ? "name" : field == RDM1_PORT_NUMBER ? "number" : rdm1_port_key(field);
}

static void write_texts(json_object *object, const char *name, const GPtrArray *texts)
{
    json_object *array = rdm1_json_array(object, name);

    for (guint i = 0; i < texts->len; i++)
        rdm1_json_text(array, NULL, texts->pdata[i]);
}

static void write_field(json_object *object, const struct rdm1_port *port, enum rdm1_port_field field)
{
    const char *name = member_name(field), *code_name = rdm1_port_code_key(field);
    const uint32_t number = rdm1_port_integer(port, field);
    char value[RDM1_PORT_STRING_SIZE];

    rdm1_port_get(port, field, value);
    if (code_name && !rdm1_port_code_name(field, number))
        rdm1_json_text(object, name, NULL);
    else if (field == RDM1_PORT_MTU || field == RDM1_PORT_WIDTH)
        rdm1_json_number(object, name, g_ascii_strtoull(value, NULL, 10));
    else if (code_name || is_text(field))
        rdm1_json_text(object, name, value);
    else
        rdm1_json_number(object, name, number);
    if (code_name)
        rdm1_json_number(object, code_name, number);
}

/* Adds an object with the fields from `first` up to `end` to the array, and returns it. */
static json_object *write_fields(json_object *array, const struct rdm1_port *port, enum rdm1_port_field first,
                                 enum rdm1_port_field end)
{
    json_object *object = rdm1_json_object(array, NULL);

    for (enum rdm1_port_field field = first; field < end; field++)
        write_field(object, port, field);
    return object;
}

static void write_port(json_object *ports, const struct verbs_port *port)
{
    json_object *object = write_fields(ports, &port->values, RDM1_PORT_NUMBER, RDM1_PORT_NETDEV);
    const uint32_t rate = rdm1_port_rate_mbps(&port->values);

    if (rate)
        rdm1_json_decimal(object, "rate_gbps", rate / 1000.0, 1);
    else
        rdm1_json_text(object, "rate_gbps", NULL);
    write_texts(object, "interfaces", port->interfaces);
}

void devices_json_write(FILE *out, const struct verbs_inventory *inventory)
{
    json_object *top = json_object_new_object();

    rdm1_json_number(top, "format", FORMAT);
    rdm1_json_text(top, "host", inventory->host);
    rdm1_json_text(top, "status", verbs_status_name(inventory->status));
    write_texts(top, "problems", inventory->problems);

    json_object *devices = rdm1_json_array(top, "devices");
    for (guint d = 0; d < inventory->devices->len; d++) {
        const struct verbs_device *device = inventory->devices->pdata[d];
        json_object *object = write_fields(devices, &device->values, RDM1_PORT_DEVICE, RDM1_PORT_NUMBER);
        json_object *ports = rdm1_json_array(object, "ports");

        for (guint p = 0; p < device->ports->len; p++)
            write_port(ports, device->ports->pdata[p]);
    }
    rdm1_json_write(out, top, true);
}

static bool invalid(GError **error, const char *name, const char *problem)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "\"%s\" %s", name, problem);
    return false;
}

/* Returns NULL if the member is absent or null, or `node` is not an object. */
static json_object *member(json_object *node, const char *name)
{
    return json_object_object_get(node, name);
}

static json_object *array_member(json_object *node, const char *name, GError **error)
{
    json_object *found = member(node, name);

    if (json_object_is_type(found, json_type_array))
        return found;
    invalid(error, name, "is missing, or is not a list");
    return NULL;
}

/*
 * Returns a string or a number as text. Returns NULL for any other type, and for a string that contains NUL.
 */
static char *scalar(json_object *node)
{
    switch (json_object_get_type(node)) {
    case json_type_int:
        return g_strdup(json_object_get_string(node));
    case json_type_double:
        /* json-c accepts NaN and Infinity. */
        return isfinite(json_object_get_double(node)) ? g_strdup_printf("%.17g", json_object_get_double(node))
                                                      : NULL;
    case json_type_string:
        return strlen(json_object_get_string(node)) == (size_t)json_object_get_string_len(node)
                   ? g_strdup(json_object_get_string(node))
                   : NULL;
    default:
        return NULL;
    }
}

/*
 * The replacement for an invalid UTF-8 byte takes three bytes, which can make a string too long for a port's
 * field.
 */
static void shorten(char *text)
{
    if (strlen(text) >= RDM1_PORT_STRING_SIZE && strstr(text, "\xef\xbf\xbd"))
        *g_utf8_find_prev_char(text, text + RDM1_PORT_STRING_SIZE) = '\0';
}

/*
 * Reads the fields from `first`, which is required, up to `end`. A value's name takes precedence over its
 * numeric code, unless this release does not know the name.
 */
static bool read_fields(json_object *node, struct rdm1_port *port, enum rdm1_port_field first,
                        enum rdm1_port_field end, GError **error)
{
    for (enum rdm1_port_field field = first; field < end; field++) {
        const char *name = member_name(field), *code_name = rdm1_port_code_key(field);
        json_object *named = member(node, name), *coded = code_name ? member(node, code_name) : NULL;
        g_autofree char *value = scalar(named), *code = scalar(coded);

        if (value)
            shorten(value);
        if ((value && rdm1_port_set(port, rdm1_port_key(field), value)) ||
            (code && (!named || !rdm1_port_code_name(field, (uint32_t)g_ascii_strtoull(code, NULL, 10))) &&
             rdm1_port_set(port, code_name, code)))
            continue;
        if (named || coded)
            return invalid(error, named ? name : code_name, "has a value that verbs does not have");
        if (field == first)
            return invalid(error, name, "is missing");
    }
    return true;
}

static bool read_port(json_object *node, struct verbs_device *device, GError **error)
{
    struct verbs_port *port = verbs_add_port(device, &device->values);
    json_object *interfaces = array_member(node, "interfaces", NULL);

    for (size_t i = 0; interfaces && i < json_object_array_length(interfaces); i++) {
        g_autofree char *name = scalar(json_object_array_get_idx(interfaces, i));

        if (!name)
            return invalid(error, "interfaces", "holds something that is not a name");
        verbs_add_interface(port, name);
    }
    return read_fields(node, &port->values, RDM1_PORT_NUMBER, RDM1_PORT_NETDEV, error);
}

static bool read_device(json_object *node, struct verbs_inventory *inventory, GError **error)
{
    struct verbs_device *device = verbs_add_device(inventory, &(struct rdm1_port){0});
    json_object *ports = array_member(node, "ports", error);
    bool ok = ports && read_fields(node, &device->values, RDM1_PORT_DEVICE, RDM1_PORT_NUMBER, error);

    for (size_t i = 0; ok && i < json_object_array_length(ports); i++)
        ok = read_port(json_object_array_get_idx(ports, i), device, error);
    if (!ok)
        g_prefix_error(error, "in device %u, ", inventory->devices->len);
    return ok;
}

static struct verbs_inventory *read_inventory(json_object *root, GError **error)
{
    g_autofree char *format = scalar(member(root, "format"));

    if (g_strcmp0(format, "1") != 0) {
        invalid(error, "format", format ? "is not 1, the only one that this release reads" : "is missing");
        return NULL;
    }

    g_autofree char *host = scalar(member(root, "host")), *status = scalar(member(root, "status"));
    struct verbs_inventory *inventory = verbs_inventory_new(host ? host : "");
    json_object *devices = array_member(root, "devices", error);
    bool ok = devices != NULL;

    for (enum verbs_status each = VERBS_OK; each < VERBS_STATUSES; each++)
        if (g_strcmp0(status, verbs_status_name(each)) == 0)
            inventory->status = each;
    for (size_t i = 0; ok && i < json_object_array_length(devices); i++)
        ok = read_device(json_object_array_get_idx(devices, i), inventory, error);
    if (!ok)
        g_clear_pointer(&inventory, verbs_inventory_free);
    return inventory;
}

/* `text` must have a NUL after its `size` bytes. */
static struct verbs_inventory *parse(const char *text, size_t size, GError **error)
{
    const char *start = text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    const char *problem = "not UTF-8 text", *stop = NULL;
    struct verbs_inventory *inventory = NULL;
    json_object *root = NULL;

    if (g_utf8_validate_len(text, size, &stop)) {
        json_tokener *tokener = json_tokener_new_ex(MAX_CONTAINERS + 1);

        /* Not with JSON_TOKENER_STRICT, under which json-c 0.18 refuses every string that is not ASCII. */
        root = json_tokener_parse_ex(tokener, start, -1);
        stop = start + tokener->char_offset;

        enum json_tokener_error failure = json_tokener_get_error(tokener);
        if (failure == json_tokener_success && *stop)
            failure = json_tokener_error_parse_unexpected;
        problem = failure != json_tokener_success && *start ? json_tokener_error_desc(failure) : NULL;
        json_tokener_free(tokener);
    }
    if (problem) {
        unsigned line = 1;

        for (const char *at = text; at < stop; at++)
            line += *at == '\n';
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "line %u: %s", line, problem);
    } else {
        inventory = read_inventory(root, error);
    }
    json_object_put(root);
    return inventory;
}

struct verbs_inventory *devices_json_read(const char *path, GError **error)
{
    g_autoptr(GString) buffer = g_string_sized_new(MAX_FILE + 1);
    char *text = buffer->str;
    struct verbs_inventory *inventory = NULL;
    FILE *file = fopen(path, "re");
    const size_t size = file ? fread(text, 1, MAX_FILE + 1, file) : 0;
    const int failure = !file || ferror(file) ? errno : 0;
    size_t containers = 0;

    if (file)
        fclose(file);
    if (failure) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot read %s: %s", path,
                    g_strerror(failure));
        return NULL;
    }
    text[size] = '\0';
    for (size_t i = 0; i < size; i++)
        containers += text[i] == '[' || text[i] == '{';
    if (size > MAX_FILE || containers > MAX_CONTAINERS)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "it is past the limit of 4 MiB or %d lists and objects", MAX_CONTAINERS);
    else
        inventory = parse(text, size, error);
    if (!inventory)
        g_prefix_error(error, "%s is not what `rdm1cap devices --json` writes: ", path);
    return inventory;
}
