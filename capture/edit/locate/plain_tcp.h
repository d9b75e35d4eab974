/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Classifies the bytes of NFS on plain TCP. The analysis reads only the record marks and the start of each
 * RPC header.
 */
#ifndef RDM1_LOCATE_PLAIN_TCP_H
#define RDM1_LOCATE_PLAIN_TCP_H

#include "directions.h"

/*
 * Returns true for every segment on port 2049, and for a segment on any other port that starts with an NFS
 * call.
 */
bool plain_tcp_is_nfs(const struct rdm1_packet *packet);

/*
 * Adds the records that start in this segment to the byte map. With `may_wait`, it returns false if a header
 * continues in a segment that has not arrived.
 */
bool plain_tcp_read(const struct place *own, bool may_wait);

#endif
