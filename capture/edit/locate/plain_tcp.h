/* SPDX-License-Identifier: GPL-2.0-or-later */
/* NFS on plain TCP, of which the analysis reads only the record marks and the start of each RPC header. */
#ifndef RDM1_LOCATE_PLAIN_TCP_H
#define RDM1_LOCATE_PLAIN_TCP_H

#include "directions.h"

/* Every segment on NFS's port, and on any other port one that opens with an NFS call. */
bool plain_tcp_is_nfs(const struct rdm1_packet *packet);

/*
 * Puts the records that begin in this segment into the ledger. With `may_wait` it returns false at a header
 * that goes on in a segment that has not come.
 */
bool plain_tcp_read(const struct place *own, bool may_wait);

#endif
