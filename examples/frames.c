// SPDX-License-Identifier: MIT
/*
 * Name the frames of a program, and a part of each.
 *
 *	cc frames.c -o frames
 *	gpuperf stat --regions -- ./frames
 */
#include <unistd.h>

#include <gpuperf/mark.h>

static void draw_shadows(void)
{
	GPUPERF_REGION("shadows");

	/* Submit the work here, and wait for the GPU to finish it. */
	usleep(4000);
}

int main(void)
{
	gpuperf_mark("loaded");
	for (int i = 0; i < 20; i++) {
		uint64_t frame = gpuperf_region_begin("frame");

		draw_shadows();
		usleep(12000);
		gpuperf_region_end(frame);
	}
	return 0;
}
