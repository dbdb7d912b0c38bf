// SPDX-License-Identifier: GPL-2.0-only
/* The series of GPUs that have a graphics driver, on a machine that is made of files. */

#include "support/machine.h"

#define GPU "{address=\"" ADDRESS "\",vendor=\"0000\",model=\"amdgpu\",simulated=\"false\""
#define DRM GPU ",tile=\"0\",unit=\"drm\""

#define RC6 "card0/gt/gt0/rc6_residency_ms"

#define CONTAINER "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static struct gpuperf_collector *collector;
static char *page;

static void scrape_after(uint64_t ms)
{
	const char *text;
	size_t size;

	now_ns += ms * MS;
	if (!collector)
		assert_int_equal(gpuperf_collector_open(NULL, &collector), 0);
	assert_int_equal(gpuperf_collector_snapshot(collector, &text, &size), 0);
	free(page);
	page = strndup(text, size);
}

static void assert_serves(const char *line)
{
	if (strstr(page, line))
		return;
	fprintf(stderr, "no %s in:\n%s", line, page);
	fail();
}

static size_t count_in_page(const char *text)
{
	size_t count = 0;

	for (const char *at = page; (at = strstr(at, text)); at++)
		count++;
	return count;
}

static void put_gfx_ms(int pid, uint64_t ms)
{
	put_client(pid, 3, pid, "drm-memory-vram:\t2048 KiB\ndrm-engine-gfx:\t%llu ns", ms * MS);
}

static void start_client(int pid, const char *cgroup)
{
	start_process(pid, 1, "secret");
	put(in_proc(pid, "cgroup", -1), "0::%s", cgroup);
	put_gfx_ms(pid, 0);
	open_node(pid, 3);
}

static void put_sensors(void)
{
	put("card0/device/gpu_busy_percent", "40");
	put("card0/device/hwmon/hwmon3/freq1_input", "2100000000");
	put("card0/device/hwmon/hwmon3/power1_average", "150000000");
	put("card0/device/hwmon/hwmon3/temp1_input", "61500");
}

static int make_radeon(void **state)
{
	int ret = make_machine(state);

	driver = "amdgpu";
	put_sensors();
	put_gfx_ms(10, 0);
	return ret;
}

static int close_collector(void **state)
{
	gpuperf_collector_close(collector);
	collector = NULL;
	free(page);
	page = NULL;
	return remove_machine(state);
}

static void figures_are_in_base_units_and_pass_promtool(void **state)
{
	char command[PATH_MAX + 64];

	scrape_after(0);
	put_gfx_ms(10, 500);
	scrape_after(2000);
	assert_serves("\ngpuperf_up" GPU "} 1\n");
	assert_serves("\ngpuperf_busy_ratio" DRM "} 0.4\n");
	assert_serves("# TYPE gpuperf_busy_seconds_total counter\ngpuperf_busy_seconds_total" DRM
		      "} 0.8\n");
	assert_serves("\ngpuperf_busy_measured_seconds_total" DRM "} 2\n");
	assert_serves("\ngpuperf_frequency_hertz" DRM "} 2100000000\n");
	assert_serves("\ngpuperf_temperature_celsius" DRM "} 61.5\n");
	assert_serves("\ngpuperf_energy_joules_total" DRM "} 300\n");
	assert_serves("\ngpuperf_engine_seconds_total" DRM ",engine=\"render\"} 0.5\n");
	assert_int_equal(count_in_page("gpuperf_memory_used_bytes"), 0);

	put("page", "%s", page);
	snprintf(command, sizeof(command), "'%s/tools/testing/cli/promtool' check metrics <page",
		 getenv("PWD"));
	assert_int_equal(system(command), 0);
}

static void a_gpu_that_goes_has_no_values_and_then_goes_on(void **state)
{
	scrape_after(0);
	scrape_after(2000);
	remove_tree("card0");
	remove("dri/renderD128");
	scrape_after(61000);
	assert_serves("\ngpuperf_up" GPU "} 0\n");
	assert_int_equal(count_in_page("\ngpuperf_"), 1);

	put_sensors();
	put("card1/device/gpu_busy_percent", "10");
	put("dri/renderD128", "node");
	scrape_after(61000);
	scrape_after(1000);
	assert_int_equal(count_in_page("\ngpuperf_up{"), 2);
	assert_serves("\ngpuperf_up" GPU "} 1\n");
	assert_serves("\ngpuperf_busy_seconds_total" DRM "} 1.2\n");
	assert_serves("\ngpuperf_busy_measured_seconds_total" DRM "} 3\n");
}

/* RC6 leaves 100 ms of the first second. It is held off in the next, when a client runs for 600. */
static void busy_time_is_one_counter_whichever_bound_holds(void **state)
{
	driver = "i915";
	remove("card0/device/gpu_busy_percent");
	put(RC6, "0");
	put_client(10, 3, 10, "drm-engine-render:\t0 ns");
	scrape_after(0);
	put(RC6, "900");
	scrape_after(1000);
	assert_serves("bound=\"upper\"} 0.1");
	put_client(10, 3, 10, "drm-engine-render:\t%llu ns", 600 * MS);
	scrape_after(1000);
	assert_serves("bound=\"lower\"} 0.6\n");
	assert_serves("bound=\"mixed\"} 0.7");
	assert_serves("bound=\"mixed\"} 2\n");
}

static void cgroups_have_ids_and_stay_text(void **state)
{
	static const char *const cases[][2] = {
		{ "/system.slice/docker-" CONTAINER ".scope", ",container_id=\"" CONTAINER "\"," },
		{ "/kubepods/burstable/pod12345678-9abc-def0-1234-56789abcdef0/" CONTAINER,
		  CONTAINER "\",pod_uid=\"12345678-9abc-def0-1234-56789abcdef0\"," },
		{ "/kubepods.slice/kubepods-podaaaaaaaa_9abc_def0_1234_56789abcdef0.slice/crio-"
		  CONTAINER ".scope",
		  CONTAINER "\",pod_uid=\"aaaaaaaa-9abc-def0-1234-56789abcdef0\"," },
		{ "/a\"} 1\\\033\xff", "cgroup=\"/a\\\"} 1\\\\\\\\x1b\\\\xff\"," },
	};
	char line[256];

	scrape_after(0);
	for (int i = 0; i < 4; i++)
		start_client(20 + i, cases[i][0]);
	start_client(30, cases[0][0]);
	scrape_after(1000);
	for (int i = 0; i < 4; i++)
		put_gfx_ms(20 + i, i ? 100 : 40);
	put_gfx_ms(30, 60);
	scrape_after(1000);
	for (int i = 0; i < 4; i++) {
		snprintf(line, sizeof(line), "%sengine=\"render\"} 0.1\n", cases[i][1]);
		assert_serves(line);
	}
	assert_serves(CONTAINER "\",memory=\"local\"} 4194304\n");
	assert_int_equal(count_in_page("secret"), 0);

	/* Its time stays when a process exits, for five minutes. */
	remove_tree("proc/23");
	scrape_after(1000);
	scrape_after(290000);
	assert_serves(line);
	scrape_after(20000);
	assert_int_equal(count_in_page("cgroup=\"/a"), 0);
}

static void cgroups_past_the_limit_are_summed(void **state)
{
	char cgroup[32];

	scrape_after(0);
	/* With that of the process that was there, they are ten too many. */
	for (int pid = 100; pid < 621; pid++) {
		snprintf(cgroup, sizeof(cgroup), "/job%d", pid);
		start_client(pid, cgroup);
	}
	scrape_after(1000);
	assert_int_equal(count_in_page("\ngpuperf_cgroup_processes{"), 513);
	assert_serves("cgroup=\"other\"} 10\n");
}

/* The card is made of files, so a stock driver's render node cannot be opened. */
static bool is_up_with_counters(const char *its_driver, const char *devices)
{
	const struct gpuperf_request request = { .size = sizeof(request), .devices = devices };

	driver = its_driver;
	gpuperf_collector_close(collector);
	assert_int_equal(gpuperf_collector_open(&request, &collector), 0);
	scrape_after(0);
	scrape_after(2000);
	return !strncmp(strchr(strstr(page, "\ngpuperf_up{"), '}'), "} 1\n", 4);
}

static void counters_that_cannot_be_opened_take_a_gpu_down(void **state)
{
	card_ids[0] = 0x8086;
	card_ids[1] = 0x64a0;
	assert_false(is_up_with_counters("xe", NULL));
	assert_serves("pci_id=\"8086:64a0\"");
	assert_true(is_up_with_counters("nouveau", NULL));

	/* The name of a GPU that is not here neither chooses this one nor excuses it. */
	assert_true(is_up_with_counters("xe", "0000:7f:00.0"));
	assert_false(is_up_with_counters("xe", "0000:7f:00.0," ADDRESS));
}

#define test(name) cmocka_unit_test_setup_teardown(name, make_radeon, close_collector)

int main(void)
{
	const struct CMUnitTest tests[] = {
		test(figures_are_in_base_units_and_pass_promtool),
		test(a_gpu_that_goes_has_no_values_and_then_goes_on),
		test(busy_time_is_one_counter_whichever_bound_holds),
		test(cgroups_have_ids_and_stay_text),
		test(cgroups_past_the_limit_are_summed),
		test(counters_that_cannot_be_opened_take_a_gpu_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
