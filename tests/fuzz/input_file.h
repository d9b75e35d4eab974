/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The input of the targets that copy a capture file. */
#ifndef RDM1_TESTS_INPUT_FILE_H
#define RDM1_TESTS_INPUT_FILE_H

#include <stddef.h>
#include <stdint.h>

/*
 * Returns a file in memory. The data is an odd byte and a capture file, or an even byte and the steps that
 * give a capture's packets. A step whose bytes begin with "excerpt/1 " is the comment of the packet that
 * follows it.
 */
int input_file_of(const uint8_t *data, size_t size);

#endif
