// SPDX-License-Identifier: GPL-2.0-only
/* Two kernels for ocloc to compile, one of them with a loop that is inlined. */

static float bend(float x, int times)
{
	for (int i = 0; i < times; i++)
		x = native_sin(x) + 1.0f;
	return x;
}

kernel void scale(global float *out, global const float *in, float by)
{
	size_t i = get_global_id(0);

	out[i] = in[i] * by;
}

kernel void wave(global float *out, global const float *in, int times)
{
	size_t i = get_global_id(0);
	float x = in[i];

	x = bend(x, times);
	out[i] = x;
}
