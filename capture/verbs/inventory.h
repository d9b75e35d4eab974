/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A snapshot of a host's RDMA devices, and finding a port in it. Its texts may hold any byte but NUL. */
#ifndef RDM1_VERBS_INVENTORY_H
#define RDM1_VERBS_INVENTORY_H

#include <glib.h>

#include "core/base/port_text.h"

/* Why there are no devices, if there are none. */
enum verbs_status {
    VERBS_OK,
    VERBS_NO_LIBRARY,
    VERBS_NO_KERNEL_SUPPORT,
    VERBS_NO_PROVIDER,
    VERBS_NO_ACCESS,
    VERBS_NO_DEVICE,
    VERBS_STATUSES,
};

struct verbs_port {
    struct rdm1_port values; /* the device's fields too; netdev is the first of `interfaces` */
    GPtrArray *interfaces;   /* the names of the network interfaces that run over this port */
};

struct verbs_device {
    struct rdm1_port values; /* the device's fields only */
    GPtrArray *ports;
};

struct verbs_inventory {
    char *host;
    enum verbs_status status;
    GPtrArray *devices;
    GPtrArray *problems;  /* a sentence for each thing that is missing or was left out */
    GHashTable *left_out; /* NAME or NAME:PORT to the reason */
};

/* This host's. It never fails: `status` and `problems` say what stood in the way. */
struct verbs_inventory *verbs_inventory_take(void);
void verbs_inventory_free(struct verbs_inventory *inventory);

struct verbs_inventory *verbs_inventory_new(const char *host);
struct verbs_device *verbs_add_device(struct verbs_inventory *inventory, const struct rdm1_port *values);
struct verbs_port *verbs_add_port(struct verbs_device *device, const struct rdm1_port *values);
void verbs_add_interface(struct verbs_port *port, const char *name);

/* "no-library" and the like. */
const char *verbs_status_name(enum verbs_status status);

/* Soft-RoCE and Soft-iWARP send through the kernel's network stack; adapters go around it. */
bool verbs_is_software(const struct rdm1_port *port);

enum verbs_driver {
    VERBS_OTHER_DRIVER,
    VERBS_MLX4, /* ConnectX to ConnectX-3 Pro */
    VERBS_MLX5, /* Connect-IB, ConnectX-4 and later */
};

/* By the device's identity, since udev may have renamed it. */
enum verbs_driver verbs_driver_of(const struct rdm1_port *port);

bool verbs_port_carries(const struct verbs_port *port, const char *interface);

/* The ports behind a network interface, active ones first; every port for NULL. The caller frees the array.
 */
GPtrArray *verbs_ports_behind(const struct verbs_inventory *inventory, const char *interface);

/* "NAME:PORT, NAME:PORT" */
char *verbs_port_names(const GPtrArray *ports);

/*
 * The port called NAME[:PORT]. Without a number it is the device's only port, or the one behind `interface`,
 * which may be NULL.
 */
const struct verbs_port *verbs_port_named(const struct verbs_inventory *inventory, const char *name,
                                          const char *interface, GError **error);

#endif
