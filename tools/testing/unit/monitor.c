// SPDX-License-Identifier: GPL-2.0-only
/*
 * The drm back end, on a machine that is made of files. The texts follow each driver's source.
 * upstream/drivers/ has the real i915 and xe.
 */

#include <math.h>
#include <sys/inotify.h>

#include "support/machine.h"

#define DEVICE "card0/device/"
#define RENDER GPUPERF_ENGINE_RENDER

#define assert_near(value, expected) assert_true(fabs((double)(value) - (expected)) < 0.001)

static struct gpuperf_monitor *monitor;
static const struct gpuperf_usage *usage;

/* At 19.2 MHz. */
static void put_xe_client(int pid, uint64_t ms)
{
	put_client(pid, 3, pid, "drm-cycles-rcs:\t%llu\ndrm-total-cycles-rcs:\t%llu", ms * 19200ULL,
		   now_ns / MS * 19200);
}

static void put_power(const char *status, int active_ms, int suspended_ms)
{
	put(DEVICE "power/runtime_status", "%s", status);
	put(DEVICE "power/runtime_active_time", "%d", active_ms);
	put(DEVICE "power/runtime_suspended_time", "%d", suspended_ms);
	put(DEVICE "power/control", "auto");
	put(DEVICE "power/autosuspend_delay_ms", "1000");
}

static void watch(const char *name)
{
	driver = name;
	assert_int_equal(gpuperf_monitor_open(NULL, &monitor), 0);
	usage = gpuperf_monitor_usage(monitor, 0);
}

static void refresh(void)
{
	assert_int_equal(gpuperf_monitor_refresh(monitor), 0);
}

static const struct gpuperf_process *process_of(int pid)
{
	for (size_t i = usage->nr_processes; i--;)
		if (usage->processes[i]->pid == pid)
			return usage->processes[i];
	return NULL;
}

static int close_monitor(void **state)
{
	gpuperf_monitor_close(monitor);
	monitor = NULL;
	return remove_machine(state);
}

static void i915_time_is_the_mean_of_a_class(void **state)
{
	static const char format[] =
		"drm-engine-render:\t%d000000 ns\ndrm-engine-video:\t%d000000 ns\n"
		"drm-engine-capacity-video:\t2\ndrm-total-local0:\t9 MiB\ndrm-resident-local0:\t3 MiB\n"
		"drm-resident-system0:\t8 KiB\ndrm-resident-stolen-system0:\t512";
	char text[sizeof(format) + 16];

	snprintf(text, sizeof(text), format, 7000, 1000);
	put_client(10, 3, 1, "%s", text);
	watch("i915");
	assert_int_equal(process_of(10)->engine_ns[RENDER], 0);

	now_ns += 1000 * MS;
	snprintf(text, sizeof(text), format, 7200, 2200);
	put_client(10, 3, 1, "%s", text);
	refresh();
	assert_int_equal(process_of(10)->engine_ns[RENDER], 200 * MS);
	assert_int_equal(process_of(10)->gain_ns[GPUPERF_ENGINE_VIDEO], 600 * MS);
	assert_int_equal(process_of(10)->local_bytes, 3 << 20);
	assert_int_equal(process_of(10)->system_bytes, 8192 + 512);
	assert_string_equal(process_of(10)->cgroup, "/user.slice/app-10.scope");
	assert_int_equal(usage->engines, 1 << RENDER | 1 << GPUPERF_ENGINE_VIDEO);
	assert_int_equal(usage->busy_state, GPUPERF_VALUE_AT_LEAST);
	assert_int_equal(usage->busy_ns, 600 * MS);
	assert_int_equal(usage->busy_measured_ns, 1000 * MS);
}

static void xe_cycles_go_by_their_measured_rate(void **state)
{
	put_xe_client(10, 5000);
	watch("xe");
	now_ns += 1000 * MS;
	put_xe_client(10, 5500);
	refresh();
	assert_in_range(process_of(10)->engine_ns[RENDER], 500 * MS - 1, 500 * MS);
}

/* The first reading is dated 100 ms late, so that cycles at first seem shorter than they are. */
static void xe_time_catches_up_as_the_rate_improves(void **state)
{
	put_xe_client(10, 0);
	now_ns += 100 * MS;
	tick_ns = MS / 10;
	watch("xe");
	now_ns += 100 * MS;
	put_xe_client(10, 50);
	refresh();
	assert_in_range(process_of(10)->engine_ns[RENDER], 20 * MS, 30 * MS);
	now_ns += 10000 * MS;
	put_xe_client(10, 50);
	refresh();
	assert_in_range(process_of(10)->engine_ns[RENDER], 49 * MS, 50 * MS);
}

static void amdgpu_leaves_out_unused_engines_and_has_sensors(void **state)
{
	put_client(10, 3, 1, "drm-memory-vram:\t2048 KiB\ndrm-memory-gtt: \t1024 KiB");
	put(DEVICE "gpu_busy_percent", "40");
	put(DEVICE "mem_info_vram_used", "1073741824");
	put(DEVICE "hwmon/hwmon3/freq1_input", "2100000000");
	put(DEVICE "hwmon/hwmon3/power1_average", "150000000");
	put(DEVICE "hwmon/hwmon3/temp1_input", "61500");
	put(DEVICE "hwmon/hwmon3/temp2_input", "80000");
	watch("amdgpu");
	assert_true(process_of(10)->flags & GPUPERF_PROCESS_HAS_TIME);
	assert_int_equal(process_of(10)->system_bytes, 1 << 20);

	now_ns += 2000 * MS;
	put_client(10, 3, 1, "drm-engine-dec:\t300000000 ns\ndrm-engine-enc:\t100000000 ns");
	refresh();
	assert_int_equal(process_of(10)->engine_ns[GPUPERF_ENGINE_VIDEO], 300 * MS);
	assert_int_equal(usage->busy_state, GPUPERF_VALUE_EXACT);
	assert_int_equal(usage->busy_ns, 800 * MS);
	assert_near(usage->sensors[GPUPERF_SENSOR_FREQUENCY], 2.1e9);
	assert_near(usage->sensors[GPUPERF_SENSOR_TEMPERATURE], 61.5);
	assert_near(usage->sensors[GPUPERF_SENSOR_MEMORY], 1 << 30);
	assert_true(isnan(usage->sensors[GPUPERF_SENSOR_MEMORY_SIZE]));
	assert_near(usage->joules, 300);
}

static void any_driver_that_follows_the_document_works(void **state)
{
	put_client(10, 3, 1, "drm-cycles-warp:\t0\ndrm-maxfreq-warp:\t500 MHz");
	watch("novel");
	now_ns += 1000 * MS;
	put_client(10, 3, 1, "drm-cycles-warp:\t50000000\ndrm-maxfreq-warp:\t500 MHz\n%s",
		   "drm-engine-a:\t-5 ns\ndrm-engine-b:\t99999999999999999999 ns\ndrm-engine-c\n"
		   "drm-engine-capacity-warp:\t0\ndrm-total-memory:\t3 parsecs");
	refresh();
	assert_int_equal(process_of(10)->engine_ns[GPUPERF_ENGINE_OTHER], 100 * MS);
	assert_false(process_of(10)->flags & GPUPERF_PROCESS_HAS_MEMORY);
}

static void a_shared_client_counts_once_and_never_falls(void **state)
{
	static const int totals_ms[] = { 100, 130, 90, 150 }, counted_ms[] = { 0, 30, 30, 50 };

	hold_node(10, 4);
	hold_node(1, 9);
	start_process(11, 10, "helper");
	hold_node(11, 3);
	for (int i = 0; i < 4; i++, now_ns += 500 * MS) {
		put_render_ms(1, 9, 7, totals_ms[i]);
		put_render_ms(10, 3, 7, totals_ms[i]);
		put_render_ms(10, 4, 7, totals_ms[i]);
		put_render_ms(11, 3, 7, totals_ms[i]);
		i ? refresh() : watch("i915");
		assert_int_equal(usage->nr_processes, 1);
		assert_int_equal(process_of(10)->engine_ns[RENDER], counted_ms[i] * MS);
		assert_int_equal(process_of(10)->system_bytes, 4 << 20);
	}

	remove_tree("proc/10");
	remove_tree("proc/1/fdinfo");
	put_render_ms(11, 3, 7, 160);
	refresh();
	assert_true(process_of(10)->flags & GPUPERF_PROCESS_GONE);
	assert_int_equal(process_of(11)->engine_ns[RENDER], 10 * MS);
	assert_int_equal(usage->engine_ns[RENDER], 60 * MS);
}

static void a_reused_pid_is_a_new_process(void **state)
{
	put_render_ms(10, 3, 1, 5000);
	watch("i915");
	now_ns += 200 * MS;
	remove_tree("proc/10");
	start_process(10, 5, "a) S 9 (\n\033[2J");
	open_node(10, 3);
	put_render_ms(10, 3, 2, 40);
	now_ns += 200 * MS;
	refresh();

	assert_int_equal(usage->nr_processes, 2);
	assert_true(usage->processes[0]->flags & GPUPERF_PROCESS_GONE);
	assert_string_equal(usage->processes[0]->name, "old");
	assert_string_equal(usage->processes[1]->name, "a) S 9 (\n\033[2J");
	assert_true(usage->processes[1]->flags & GPUPERF_PROCESS_DESCENDANT);
	assert_int_equal(usage->processes[1]->engine_ns[RENDER], 40 * MS);
	refresh();
	assert_int_equal(usage->nr_processes, 1);
	assert_int_equal(usage->engine_ns[RENDER], 40 * MS);
}

/* Its past is not put into the moment at which it was found. */
static void a_client_from_another_dev_is_found_by_the_sweep(void **state)
{
	start_process(20, 1, "contained");
	put_render_ms(10, 3, 1, 0);
	now_ns += 5000 * MS;
	watch("i915");
	refresh();
	hold_node(20, 3);
	put_render_ms(20, 3, 2, 300);
	now_ns += 500 * MS;
	refresh();
	assert_null(process_of(20));
	now_ns += 500 * MS;
	refresh();
	assert_int_equal(process_of(20)->engine_ns[RENDER], 0);
}

static void a_client_in_a_chroot_is_found(void **state)
{
	char node[PATH_MAX + 32];

	snprintf(node, sizeof(node), "%s/jail/dev/dri/renderD128", folder);
	assert_int_equal(symlink("/dev/null", make_folders(node)), 0);
	start_process(20, 1, "jailed");
	assert_int_equal(symlink(node, make_folders(in_proc(20, "fd", 3))), 0);
	put_render_ms(20, 3, 2, 0);
	watch("i915");
	assert_non_null(process_of(20));
}

/* A batch of 5 s ends 100 ms after the first reading, and its time comes all at once. */
static void time_from_before_the_first_reading_is_left_out(void **state)
{
	put_render_ms(10, 3, 1, 0);
	watch("i915");
	now_ns += 100 * MS;
	put_render_ms(10, 3, 1, 5000);
	refresh();
	assert_int_equal(process_of(10)->engine_ns[RENDER], 100 * MS);
	now_ns += 1000 * MS;
	put_render_ms(10, 3, 1, 5030);
	refresh();
	assert_int_equal(process_of(10)->engine_ns[RENDER], 130 * MS);
}

static void a_partial_scan_gives_no_busy_time(void **state)
{
	assert_int_equal(unlink("proc/1/ns/pid"), 0);
	put("proc/1/ns/pid", "another namespace");
	put_render_ms(10, 3, 1, 0);
	watch("i915");
	now_ns += 1000 * MS;
	put_render_ms(10, 3, 1, 200);
	refresh();
	assert_false(usage->all_seen);
	assert_int_equal(process_of(10)->engine_ns[RENDER], 200 * MS);
	assert_int_equal(usage->busy_state, GPUPERF_VALUE_UNMEASURED);
	assert_int_equal(usage->busy_measured_ns, 0);
}

#define RC6 DEVICE "tile0/gt0/gtidle/idle_residency_ms"

/* Step half a second. Returns whether the refresh read anything that xe wakes the GPU for. */
static bool refresh_wakes(int rc6_ms, int client_ms)
{
	int fd = inotify_init1(IN_NONBLOCK);
	char event[256];
	bool woke;

	now_ns += 500 * MS;
	put(RC6, "%d", rc6_ms);
	put_xe_client(10, client_ms);
	assert_true(inotify_add_watch(fd, RC6, IN_OPEN) >= 0);
	assert_true(inotify_add_watch(fd, "proc/10/fdinfo/3", IN_OPEN) >= 0);
	refresh();
	woke = read(fd, event, sizeof(event)) > 0;
	close(fd);
	return woke;
}

static void an_idle_gpu_is_left_alone_and_a_sleeping_one_too(void **state)
{
	put_power("active", 0, 0);
	put(RC6, "0");
	put_xe_client(10, 0);
	watch("xe");
	assert_true(refresh_wakes(400, 90));
	assert_int_equal(usage->busy_state, GPUPERF_VALUE_AT_MOST);
	assert_int_equal(usage->busy_ns, 100 * MS);
	assert_true(refresh_wakes(900, 90));

	/* The timer may run for 1.25 s. Work in that time is counted afterwards. */
	assert_false(refresh_wakes(1400, 90));
	assert_int_equal(usage->state, GPUPERF_USAGE_IDLE);
	assert_false(refresh_wakes(1850, 140));
	assert_int_equal(usage->busy_measured_ns, 1000 * MS);
	assert_true(refresh_wakes(2350, 140));
	assert_int_equal(usage->busy_ns, 150 * MS);
	assert_int_equal(usage->busy_measured_ns, 2500 * MS);
	assert_in_range(process_of(10)->engine_ns[RENDER], 140 * MS - 1, 140 * MS);

	assert_true(refresh_wakes(2850, 140));
	put(DEVICE "power/runtime_usage", "1");
	assert_true(refresh_wakes(3350, 140));
	put(DEVICE "power/runtime_usage", "0");
	assert_false(refresh_wakes(3850, 140));
	put_power("active", 4500, 0);
	assert_false(refresh_wakes(4350, 140));
	for (int i = 1; i < 20; i++) {
		put_power("suspended", 4500, 500 * i);
		assert_false(refresh_wakes(0, 140));
	}
	assert_int_equal(usage->state, GPUPERF_USAGE_ASLEEP);
	assert_non_null(process_of(10));
	assert_int_equal(usage->asleep_ns, 9500 * MS);
	assert_int_equal(usage->busy_ns, 150 * MS);
	assert_int_equal(usage->busy_measured_ns, usage->watched_ns);
}

static void a_gt_that_is_kept_out_of_rc6_is_not_busy(void **state)
{
	put_power("active", 0, 0);
	put(RC6, "7");
	put_xe_client(10, 0);
	watch("xe");
	assert_true(refresh_wakes(7, 100));
	assert_int_equal(usage->busy_state, GPUPERF_VALUE_AT_LEAST);
	assert_in_range(usage->busy_ns, 100 * MS - 1, 100 * MS);
	assert_true(refresh_wakes(7, 100));
	assert_false(refresh_wakes(7, 100));

	assert_int_equal(unlink("proc/1/ns/pid"), 0);
	put(DEVICE "power/runtime_usage", "1");
	assert_true(refresh_wakes(507, 100));
	assert_true(refresh_wakes(507, 100));
	assert_int_equal(usage->busy_state, GPUPERF_VALUE_AT_MOST);
	put(DEVICE "power/runtime_usage", "0");
	now_ns += 5000 * MS;
	assert_true(refresh_wakes(507, 100));
	assert_int_equal(usage->busy_state, GPUPERF_VALUE_UNMEASURED);
}

/* The GPU never rests, and every other reading of RC6 comes late. */
static void an_upper_bound_is_not_below_full_load(void **state)
{
	assert_int_equal(unlink("proc/1/ns/pid"), 0);
	put_power("active", 0, 0);
	put(DEVICE "power/runtime_usage", "1");
	put(RC6, "7");
	watch("xe");
	for (int i = 0; i < 4; i++) {
		tick_ns = i % 2 ? 0 : 10 * MS;
		now_ns += 100 * MS;
		refresh();
	}
	assert_int_equal(usage->busy_state, GPUPERF_VALUE_AT_MOST);
	assert_true(usage->busy_measured_ns >= 400 * MS);
	assert_int_equal(usage->busy_ns, usage->busy_measured_ns);
}

static void totals_outlive_a_rebind(void **state)
{
	put_render_ms(10, 3, 1, 0);
	put(DEVICE "hwmon/hwmon1/energy1_input", "50000000");
	watch("i915");
	now_ns += 1000 * MS;
	put_render_ms(10, 3, 1, 250);
	put(DEVICE "hwmon/hwmon1/energy1_input", "70000000");
	refresh();
	assert_near(usage->sensors[GPUPERF_SENSOR_POWER], 20);

	remove_tree("card0");
	now_ns += 1000 * MS;
	refresh();
	assert_int_equal(usage->state, GPUPERF_USAGE_GONE);
	assert_true(isnan(usage->sensors[GPUPERF_SENSOR_POWER]));

	put(DEVICE "hwmon/hwmon2/energy1_input", "0");
	put("dri/renderD129", "node");
	refresh();
	now_ns += 1000 * MS;
	put(DEVICE "hwmon/hwmon2/energy1_input", "5000000");
	refresh();
	assert_null(gpuperf_monitor_usage(monitor, 1));
	assert_int_equal(usage->state, GPUPERF_USAGE_AWAKE);
	assert_int_equal(usage->engine_ns[RENDER], 250 * MS);
	assert_near(usage->joules, 25);
	assert_int_equal(usage->energy_measured_ns, 2000 * MS);
}

static void drain(struct gpuperf_source *source, struct gpuperf_sink *sink)
{
	const struct gpuperf_event *event;
	int ret;

	while ((ret = gpuperf_source_next(source, 0, &event)) > 0)
		assert_int_equal(gpuperf_sink_add(sink, event), 0);
	assert_true(!ret || ret == -EAGAIN);
}

/* Record for 2 s, with a sample after each call of @step. */
static void record_steps(void (*step)(int ms))
{
	const struct gpuperf_recorder_options options = { sizeof(options), .path = "run.gpr" };
	const struct gpuperf_request request = { sizeof(request), GPUPERF_REQUEST_WATCH };
	struct gpuperf_source *source;
	struct gpuperf_sink *recorder;

	for (int ms = 0; ms <= 2000; ms += 200) {
		now_ns += 200 * MS;
		step(ms);
		if (!ms) {
			assert_int_equal(gpuperf_live_open(&request, &source), 0);
			assert_int_equal(gpuperf_recorder_open(&options, &recorder), 0);
		}
		drain(source, recorder);
	}
	gpuperf_live_stop(source);
	drain(source, recorder);
	assert_int_equal(gpuperf_sink_finish(recorder), 0);
	gpuperf_sink_close(recorder);
	gpuperf_source_close(source);
}

static void step_two_processes(int ms)
{
	put("card0/gt/gt0/rc6_residency_ms", "%d", ms / 5);
	put_render_ms(10, 3, 1, ms / 5);
	if (ms <= 1000)
		put_render_ms(30, 3, 2, ms / 2);
	else if (ms == 1200)
		remove_tree("proc/30");
}

/* For 2 s the GPU is 80% busy and "old" has 20%. For the first of them, a child has 50%. */
static void record_two_processes(void)
{
	start_process(30, 5, "=\"a\",\n\033[2J");
	hold_node(30, 3);
	put("card0/gt/gt0/rps_act_freq_mhz", "1300");
	record_steps(step_two_processes);
}

static const char *report(struct gpuperf_output_options options)
{
	static char text[16384];
	struct gpuperf_source *source;
	struct gpuperf_sink *output;
	FILE *file;

	options.size = sizeof(options);
	options.path = "out";
	assert_int_equal(gpuperf_recording_open("run.gpr", NULL, &source), 0);
	assert_int_equal(gpuperf_output_open(&options, &output), 0);
	drain(source, output);
	assert_int_equal(gpuperf_sink_finish(output), 0);
	gpuperf_sink_close(output);
	gpuperf_source_close(source);

	file = fopen("out", "r");
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	assert_null(strchr(text, '\033'));
	return text;
}

/* Some line has @first, and then @second. */
static void assert_line(const char *text, const char *first, const char *second)
{
	for (const char *at = text; (at = strstr(at, first)); at++)
		if (memmem(at, strchrnul(at, '\n') - at, second, strlen(second)))
			return;
	fail_msg("no line has %s and then %s, in:\n%s", first, second, text);
}

static void a_recording_has_the_gpu_its_processes_and_the_rest(void **state)
{
	struct gpuperf_output_options options = {
		.format = GPUPERF_OUTPUT_JSON,
		.flags = GPUPERF_OUTPUT_PER_PROCESS,
		.metrics = "gpu.busy,gpu.frequency,gpu.power,gpu.memory",
	};
	const char *text;

	record_two_processes();
	text = report(options);
	assert_line(text, "\"pid\":null,\"process\":\"all\"",
		    "{\"gpu.busy\":80,\"gpu.frequency\":1300000000,\"gpu.power\":null,");
	assert_line(text, "\"process\":\"all\"", "\"gpu.busy\":\"at most\"");
	assert_line(text, "\"pid\":10,\"process\":\"old\"",
		    "{\"gpu.busy\":20,\"gpu.frequency\":null,\"gpu.power\":null,\"gpu.memory\":4194304}");
	assert_line(text, "\"pid\":10,", "\"gpu.busy\":\"at least\"");
	assert_line(text, "\"pid\":30,\"process\":\"=\\\"a\\\",\\n\\u001B[2J\"",
		    "\"gpu.busy\":25,");
	assert_line(text, "\"process\":\"unattributed\"", "\"gpu.busy\":35,");

	options.to_ns = 1000 * MS;
	assert_line(report(options), "\"pid\":30,", "\"gpu.busy\":50,");
	options.to_ns = 0;
	options.from_ns = 1200 * MS;
	assert_null(strstr(report(options), "\"pid\":30,"));
	options.from_ns = 0;
	options.interval_ns = 1000 * MS;
	text = report(options);
	assert_line(text, "\"process\":\"unattributed\"", "\"gpu.busy\":10,");
	assert_line(text, "\"process\":\"unattributed\"", "\"gpu.busy\":60,");

	options.interval_ns = 0;
	options.format = GPUPERF_OUTPUT_CSV;
	assert_line(report(options), "at least", ",30,\"'=");
	options.format = GPUPERF_OUTPUT_TABLE;
	assert_line(report(options), " 10  old", ">20");
	options.format = GPUPERF_OUTPUT_OPENMETRICS;
	assert_line(report(options), "pid=\"10\",process=\"old\"", "} 0.2");

	options.format = GPUPERF_OUTPUT_JSON;
	options.flags = GPUPERF_OUTPUT_EACH;
	assert_line(report(options), "\"gpu.busy\":80,", "\"gpu.power\":\"not measured\"");
}

/* Its 1.6 s show only when it has ended. */
static void step_one_long_batch(int ms)
{
	put_render_ms(10, 3, 1, ms < 1600 ? 0 : 1600);
}

static void a_share_is_never_more_than_the_whole(void **state)
{
	struct gpuperf_output_options options = {
		.format = GPUPERF_OUTPUT_JSON,
		.flags = GPUPERF_OUTPUT_PER_PROCESS,
		.metrics = "gpu.busy,engine.render",
	};
	const char *text;

	record_steps(step_one_long_batch);
	assert_line(report(options), "\"pid\":10,", "{\"gpu.busy\":80,\"engine.render\":80}");
	options.interval_ns = 1000 * MS;
	text = report(options);
	assert_line(text, "\"pid\":10,", "{\"gpu.busy\":100,\"engine.render\":100}");
	assert_line(text, "\"process\":\"all\"", "{\"gpu.busy\":100,\"engine.render\":100}");
}

/* Each reading may fall between two frames. */
static void a_gpu_at_work_has_no_clock_of_0(void **state)
{
	put("card0/gt/gt0/rps_act_freq_mhz", "0");
	record_steps(step_two_processes);
	assert_line(report((struct gpuperf_output_options){ .format = GPUPERF_OUTPUT_JSON }),
		    "\"gpu.busy\":80,", "\"gpu.frequency\":null,");
}

static void step_idle(int ms)
{
	put("card0/gt/gt0/rc6_residency_ms", "%d", ms);
	put_render_ms(10, 3, 1, 0);
}

static void an_idle_gpu_has_a_table_of_plain_zeros(void **state)
{
	const char *text;

	put("card0/gt/gt0/rps_act_freq_mhz", "0");
	record_steps(step_idle);
	text = report((struct gpuperf_output_options){ .flags = GPUPERF_OUTPUT_PER_PROCESS });
	assert_line(text, "gpu.frequency", " 0 Hz");
	assert_line(text, "gpu.busy", " 0 percent");
	assert_line(text, "engine.render", " 0 percent  (at least)");
	assert_line(text, "not measured: ", "gpu.power, gpu.temperature, gpu.memory,");
	assert_null(strpbrk(text, "<>"));
}

#define CHECK_LANES "grep 'id=.data.' page | sed 's/^[^{]*//; s/<.script>//' | jq -e '.lanes[0] | map([.kind, .name[-4:], ([.spans[][2]] | add)]) == [[\"process\", \"(30)\", 5e8], [\"process\", \"(10)\", 4e8]]' >&2"

/* The second process had half of the first second. */
static void a_page_gives_each_process_a_lane(void **state)
{
	struct gpuperf_source *source;
	struct gpuperf_sink *page;

	record_two_processes();
	assert_int_equal(gpuperf_recording_open("run.gpr", NULL, &source), 0);
	assert_int_equal(gpuperf_export_open(GPUPERF_EXPORT_HTML, "page", NULL, &page), 0);
	drain(source, page);
	assert_int_equal(gpuperf_sink_finish(page), 0);
	gpuperf_sink_close(page);
	gpuperf_source_close(source);
	assert_int_equal(system(CHECK_LANES), 0);
}

#define test(name) cmocka_unit_test_setup_teardown(name, make_machine, close_monitor)

int main(void)
{
	const struct CMUnitTest tests[] = {
		test(i915_time_is_the_mean_of_a_class),
		test(xe_cycles_go_by_their_measured_rate),
		test(xe_time_catches_up_as_the_rate_improves),
		test(amdgpu_leaves_out_unused_engines_and_has_sensors),
		test(any_driver_that_follows_the_document_works),
		test(a_shared_client_counts_once_and_never_falls),
		test(a_reused_pid_is_a_new_process),
		test(a_client_from_another_dev_is_found_by_the_sweep),
		test(a_client_in_a_chroot_is_found),
		test(time_from_before_the_first_reading_is_left_out),
		test(a_partial_scan_gives_no_busy_time),
		test(an_idle_gpu_is_left_alone_and_a_sleeping_one_too),
		test(a_gt_that_is_kept_out_of_rc6_is_not_busy),
		test(an_upper_bound_is_not_below_full_load),
		test(totals_outlive_a_rebind),
		test(a_recording_has_the_gpu_its_processes_and_the_rest),
		test(a_share_is_never_more_than_the_whole),
		test(a_gpu_at_work_has_no_clock_of_0),
		test(an_idle_gpu_has_a_table_of_plain_zeros),
		test(a_page_gives_each_process_a_lane),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
