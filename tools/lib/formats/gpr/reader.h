/* SPDX-License-Identifier: MIT */
#ifndef LIB_RECORDING_READER_H
#define LIB_RECORDING_READER_H

#include <gpuperf/source.h>

#include "base/input.h"

/* Make a source of a file that starts with gpuperf's magic. It takes @input, even if it fails. */
int gp_reader_open(struct gp_input *input, struct gpuperf_source **source);

#endif /* LIB_RECORDING_READER_H */
