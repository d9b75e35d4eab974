/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Replaces addresses in place, consistently throughout a capture, and lists the replacements for --map. */
#ifndef RDM1_SCRUB_ADDRESSES_H
#define RDM1_SCRUB_ADDRESSES_H

#include "core/base/endpoint.h"
#include "pseudonyms.h"

struct addresses *addresses_new(struct pseudonyms *pseudonyms);
void addresses_free(struct addresses *addresses);

/*
 * Before replacing any address, announce every host and then call addresses_sort. The hosts' replacements
 * then sort in the same order as the originals. The analysis relies on that order when it cannot tell which
 * end is the client.
 */
void addresses_announce(struct addresses *addresses, const struct rdm1_endpoint *host);
void addresses_sort(struct addresses *addresses);

/*
 * The replacement is locally administered. The broadcast address and IEEE 802.1's reserved groups are kept.
 */
void addresses_replace_mac(struct addresses *addresses, uint8_t mac[6]);
/* The replacement lies in 240.0.0.0/4, which no network uses. */
void addresses_replace_ipv4(struct addresses *addresses, uint8_t address[4]);
/*
 * Also for GIDs. The second half is replaced as a GUID, and a prefix other than fe80::/64 by one in 3fff::/20
 * (RFC 9637). An IPv4-mapped address is replaced as its IPv4 address.
 */
void addresses_replace_ipv6(struct addresses *addresses, uint8_t address[16]);
void addresses_replace_guid(struct addresses *addresses, uint8_t guid[8]);

guint addresses_count(const struct addresses *addresses);
/* Returns the text for `rdm1cap scrub --map` (docs/formats.md). */
char *addresses_map(const struct addresses *addresses);

#endif
