/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds the fields of an RDM1 frame's prefix and header to the tree. */
#ifndef RDM1_DISSECTOR_HEADER_TREE_H
#define RDM1_DISSECTOR_HEADER_TREE_H

#include "compat.h"

#include "core/codec/message.h"

void header_tree_register(int proto);
/* `tvb` holds the RDM1 frame, from its prefix on. The fields cover every byte except the payload. */
void header_tree_add(proto_tree *tree, tvbuff_t *tvb, const struct rdm1_message *message);

#endif
