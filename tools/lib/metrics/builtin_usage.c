// SPDX-License-Identifier: MIT
/* The one set of the drm unit. */

#include "base/array.h"
#include "common/c_locale.h"
#include "usage.h"

/* The equations below have the counters' numbers as text. */
_Static_assert(GP_USAGE_ASLEEP_NS == 4 && GP_USAGE_MHZ_SUM == 8 && GP_USAGE_ALL_SEEN_NS == 15 &&
	       GP_USAGE_ENGINE_KNOWN_NS == 22 && GP_USAGE_PROCESSES_BUSY_NS == 28 &&
	       GP_USAGE_KELVIN == 273, "the counters have moved");

#define A(number) "A " #number " READ "
#define MEAN(sum, time) A(sum) A(time) "FDIV "
#define IF(time) A(time) "IF"
/* A long batch's time can come all at once, and amdgpu's jobs overlap. */
#define PERCENT "100 FMUL 100 FMIN "

/* Two bounds do not add up. So if the GPU's own figure ever failed, the processes' stands. */
#define BY_THE_GPU A(2) "0 == "
#define EITHER(gpu, processes) A(gpu) BY_THE_GPU "UMUL " A(processes) A(2) "0 UGT UMUL UADD "

/* Every reading of the clock may fall between frames, so 0 stands only below 2% of busy time. */
#define IDLE A(0) "50 UMUL " A(1) "UGT " A(28) "UADD 0 == "

#define ENGINE(name, work, ns, known) { .real = true, .text = { \
	"engine." name, work, "Share of the time that processes had on this class of engine.", \
	"Engines", "percent", MEAN(ns, 15) PERCENT "1 AT_LEAST " IF(known), "100" } }

/* The first two are common metrics, which counters give too. */
#define COMMON_METRICS 2

static const struct gp_counter counters[] = {
	{ .real = true, .text = {
		"gpu.busy", "GPU busy",
		"Share of the time in which the GPU had work. On Intel, a bound from RC6 or the processes.",
		"GPU", "percent",
		EITHER(0, 28) EITHER(1, 15) "FDIV " PERCENT A(2) "AT_LEAST "
		A(3) BY_THE_GPU "FMUL AT_MOST " EITHER(1, 15) "IF", "100" } },
	{ .real = true, .text = {
		"gpu.frequency", "GPU frequency",
		"Mean of the readings of the shader clock, but for those that found it stopped.",
		"GPU", "hz", MEAN(8, 9) "1000000 FMUL " A(10) IDLE "UMUL " A(9) "UADD IF" } },
	{ .real = true, .text = {
		"gpu.power", "Power", "Mean power that the GPU drew.", "GPU", "watts",
		MEAN(6, 7) "1000 FMUL " IF(7) } },
	{ .real = true, .text = {
		"gpu.temperature", "Temperature", "Mean temperature.", "GPU", "celsius",
		MEAN(11, 12) "273 FSUB " IF(12) } },
	{ .text = {
		"gpu.memory", "Memory",
		"Mean use of the GPU's own memory. For a process, all of its resident buffers.",
		"GPU", "bytes", MEAN(13, 14) "1048576 FMUL 0.5 FADD " IF(14) } },
	{ .real = true, .text = {
		"gpu.asleep", "Asleep", "Share of the time in which the GPU was suspended.", "GPU",
		"percent", MEAN(4, 5) "100 FMUL " IF(5), "100" } },
	{ .text = {
		"engine.time", "Engine time", "Time that processes had, on all classes of engine.",
		"Engines", "ns", A(16) A(17) "UADD " A(18) "UADD " A(19) "UADD " A(20) "UADD "
		A(21) "UADD 1 AT_LEAST " IF(15) } },
	ENGINE("render", "Graphics", 16, 22),
	ENGINE("compute", "Compute", 17, 23),
	ENGINE("copy", "Copying", 18, 24),
	ENGINE("video", "Video coding", 19, 25),
	ENGINE("enhance", "Video processing", 20, 26),
	ENGINE("other", "Other engines", 21, 27),
};

int gp_builtin_usage(unsigned int index, struct gp_definition **def)
{
	int err = 0;

	if (index)
		return 0;
	*def = gp_definition_new("built-in", GP_USAGE_SET,
				 "What the graphics driver publishes (built in)", NULL);
	if (!*def)
		return gp_no_memory();

	(*def)->builtin = true;
	(*def)->format = GPUPERF_FORMAT_USAGE;
	for (size_t i = 0; !err && i < GP_COUNT(counters); i++)
		err = gp_definition_add(*def, &counters[i]);
	return err ?: 1;
}

static bool has_metric_from(size_t first, const char *name)
{
	for (size_t i = first; i < GP_COUNT(counters); i++)
		if (!gp_casecmp(counters[i].text[GP_SYMBOL], name))
			return true;
	return false;
}

bool gp_usage_has_metric(const char *name)
{
	return has_metric_from(0, name);
}

bool gp_only_usage_has_metric(const char *name)
{
	return has_metric_from(COMMON_METRICS, name);
}
