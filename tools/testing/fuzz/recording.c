// SPDX-License-Identifier: GPL-2.0-only
/* gpuperf's own format, through every report and export. */

#include <stdlib.h>
#include <string.h>

#include "unit/support/consume.h"
#include "formats/gpr/format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* No mutation would get past a checksum, so mend them, but for those that are 0. */
static void mend_checksums(uint8_t *file, size_t size)
{
	size_t at = sizeof(struct gp_file_header);

	while (at + sizeof(struct gp_block_header) <= size) {
		struct gp_block_header *header = (struct gp_block_header *)(file + at);

		at += gp_block_size(header);
		if (at <= size && header->payload_crc)
			header->payload_crc = gp_payload_crc(header);
		if (header->header_crc)
			header->header_crc = gp_header_crc(header);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint8_t *file = malloc(size + 1);

	memcpy(file, data, size);
	mend_checksums(file, size);
	consume(file, size, crc32_gzip_refl(0, data, size));
	free(file);
	return 0;
}
