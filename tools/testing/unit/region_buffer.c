// SPDX-License-Identifier: GPL-2.0-only
/* The buffer between <gpuperf/mark.h> and gpuperf, under load and with writers that go wrong. */

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>

#include "capture/collector.h"
#include "capture/region_buffer.h"
#include "support/desk.h"

#define THREADS		4
#define EACH_THREAD	40000

static struct gp_collector *collector;
static struct gp_notices notices;

static struct told {
	uint64_t begun;
	uint64_t ended;
	uint64_t unfinished;
	uint64_t markers;
	uint64_t dropped;
	uint64_t latest_ns;
	struct gpuperf_fact last;
	char name[128];
} told;

static void tally_fact(const struct gpuperf_fact *fact)
{
	if (fact->kind == GPUPERF_FACT_REGIONS_DROPPED) {
		told.dropped += fact->values[0];
		return;
	}
	assert_true(fact->time_ns >= told.latest_ns);
	told.latest_ns = fact->time_ns;
	told.begun += fact->kind == GPUPERF_FACT_REGION_BEGIN;
	told.ended += fact->kind == GPUPERF_FACT_REGION_END;
	told.unfinished += fact->values[GPUPERF_REGION_UNFINISHED];
	told.last = *fact;
	snprintf(told.name, sizeof(told.name), "%s", fact->text);
}

static void take_events(void)
{
	struct gpuperf_event event;

	while (gp_collector_next(collector, &event) >= 0) {
		told.markers += event.type == GPUPERF_EVENT_MARKER;
		for (size_t i = 0; event.facts && i < event.count; i++)
			tally_fact(&event.facts[i]);
	}
}

static void collect(void)
{
	gp_collector_poll(collector);
	take_events();
}

static int open_collector(void **state)
{
	told = (struct told){};
	assert_ok(gp_collector_open(CLOCK_MONOTONIC, 1, &notices, &collector));
	return putenv((char *)gp_collector_variable(collector));
}

static int close_collector(void **state)
{
	if (gpmark_mapping && gpmark_mapping != MAP_FAILED)
		munmap(gpmark_mapping, sizeof(struct gpmark_buffer));
	gpmark_mapping = NULL;
	unsetenv(GPMARK_VARIABLE);
	gp_collector_close(collector);
	gp_notices_free(&notices);
	notices = (struct gp_notices){};
	return 0;
}

static void assert_notice(const char *words)
{
	gp_collector_tell_drops(collector);
	for (size_t i = 0; gp_notice_get(&notices, i); i++)
		if (strstr(gp_notice_get(&notices, i), words))
			return;
	fail_msg("no notice says '%s'", words);
}

static void *name_many(void *running)
{
	for (int i = 0; i < EACH_THREAD; i++) {
		GPUPERF_REGION("busy");

		if (i % 1000 == 0)
			sched_yield();
	}
	__atomic_fetch_sub((int *)running, 1, __ATOMIC_RELEASE);
	return NULL;
}

static void every_region_is_told_in_order_or_counted(void **state)
{
	pthread_t threads[THREADS];
	int running = THREADS;

	for (int i = 0; i < THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, name_many, &running), 0);
	while (__atomic_load_n(&running, __ATOMIC_ACQUIRE)) {
		collect();
		usleep(200);
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	collect();

	assert_true(told.begun > 0);
	assert_int_equal(told.begun + told.dropped, THREADS * EACH_THREAD);
	assert_int_equal(told.ended, told.begun);
}

static void a_full_buffer_drops_beginnings_but_not_ends(void **state)
{
	uint64_t outer = gpuperf_region_begin("outer");

	for (int i = 0; i < GPMARK_SLOTS; i++)
		gpuperf_mark("moment");
	gpuperf_region_end(gpuperf_region_begin("lost"));
	gpuperf_region_end(outer);
	collect();

	assert_int_equal(told.markers, GPMARK_SLOTS - GPMARK_KEPT_SLOTS - 1);
	assert_int_equal(told.dropped, GPMARK_KEPT_SLOTS + 2);
	assert_int_equal(told.ended, 1);
	assert_string_equal(told.name, "outer");
	assert_notice("4098 regions or markers were dropped");
}

static void a_writer_that_died_holds_up_no_one(void **state)
{
	struct gpmark_buffer *buffer;

	gpuperf_mark("first");
	buffer = gpmark_mapping;
	/* One had only its ticket, and the next was in its slot. */
	buffer->slots[buffer->head + 1].state = GPMARK_WRITING;
	buffer->head += 2;
	for (int i = 1; i <= GPMARK_SLOTS + 10; i++) {
		gpuperf_mark("later");
		if (i % 10000 == 0)
			collect();
	}
	collect();
	assert_int_equal(told.markers, GPMARK_SLOTS + 11);
	assert_int_equal(told.dropped, 0);
}

static void a_child_needs_no_descriptor_and_has_its_own_pid(void **state)
{
	for (int mapped = 0; mapped < 2; mapped++) {
		pid_t child;
		int status;

		if (mapped)
			gpuperf_region_end(gpuperf_region_begin("parent"));
		child = fork();
		if (!child) {
			closefrom(0);
			errno = EDOM;
			gpuperf_region_end(gpuperf_region_begin("child"));
			_exit(errno);
		}
		assert_int_equal(waitpid(child, &status, 0), child);
		assert_int_equal(WEXITSTATUS(status), EDOM);
		collect();
		assert_string_equal(told.name, "child");
		assert_int_equal(told.last.values[GPUPERF_REGION_PID], child);
		assert_int_equal(told.last.values[GPUPERF_REGION_THREAD], child);
	}
}

static void names_are_cut_and_made_printable(void **state)
{
	char name[200] = "";

	gpuperf_region_begin("\x1b[2J\xff");
	collect();
	assert_string_equal(told.name, "\\x1b[2J\\xff");

	for (size_t i = 0; i < 60; i++)
		memcpy(name + 2 * i, "\xc3\xa9", 2);
	gpuperf_region_begin(name);
	collect();
	name[94] = '\0';
	assert_string_equal(told.name, name);
	assert_int_equal(told.last.values[GPUPERF_REGION_DEPTH], 1);
	assert_notice("cut to 95 bytes");
}

static void open_regions_are_limited_and_end_with_the_span(void **state)
{
	const struct gpuperf_sampling sampling = {};
	struct gpuperf_event end = { GPUPERF_EVENT_END, &sampling };

	for (int i = 0; i < GPUPERF_MAX_OPEN_REGIONS + 5; i++)
		gpuperf_region_begin("leak");
	assert_true(gp_collector_hold(collector, 0, &end));
	do {
		take_events();
	} while (gp_collector_release(collector, 0, &end) == GP_STILL_HELD);

	assert_int_equal(told.unfinished, GPUPERF_MAX_OPEN_REGIONS);
	assert_int_equal(told.dropped, 5);
	assert_notice("5 regions were dropped, as 1024 were open");
}

static void a_program_may_write_anything_over_the_buffer(void **state)
{
	struct gpmark_buffer *buffer;
	uint64_t seed = 1, tail = 0;

	gpuperf_mark("first");
	buffer = gpmark_mapping;
	for (int round = 0; round < 200; round++) {
		struct gpmark_time now;

		gpmark_clock_gettime(CLOCK_MONOTONIC, &now);
		desk_scramble(buffer, offsetof(struct gpmark_buffer, slots), &seed);
		for (int i = 0; round % 4 && i < 100; i++, buffer->head = ++tail) {
			struct gpmark_slot *slot = &buffer->slots[tail];

			desk_scramble(slot, sizeof(*slot), &seed);
			slot->state %= 5;
			slot->kind %= 5;
			if (i % 4)
				slot->time_ns = now.seconds * 1000000000 + now.ns;
		}
		collect();
	}
	assert_true(told.begun > 0);
	assert_notice("wrote over their buffer");
}

static void the_buffer_keeps_its_size_and_needs_the_password(void **state)
{
	char variable[sizeof(((struct gp_region_buffer *)0)->variable)];
	char *value = variable + strlen(GPMARK_VARIABLE "=");
	struct gp_region_buffer buffer;
	void *mapping;

	assert_ok(gp_region_buffer_open(&buffer, CLOCK_MONOTONIC));
	assert_int_equal(ftruncate(buffer.memory_fd, 0), -1);
	assert_int_equal(ftruncate(buffer.memory_fd, 1 << 30), -1);
	assert_int_equal(fcntl(buffer.memory_fd, F_ADD_SEALS, F_SEAL_FUTURE_WRITE), -1);

	memcpy(variable, buffer.variable, sizeof(variable));
	value[GPMARK_PASSWORD_SIZE - 1] ^= 1;
	assert_ptr_equal(gpmark_map_buffer(value), MAP_FAILED);
	assert_int_equal(errno, EACCES);
	value[GPMARK_PASSWORD_SIZE - 1] ^= 1;
	mapping = gpmark_map_buffer(value);
	assert_ptr_not_equal(mapping, MAP_FAILED);
	munmap(mapping, sizeof(struct gpmark_buffer));
	gp_region_buffer_close(&buffer);
	assert_ptr_equal(gpmark_map_buffer("short"), MAP_FAILED);
}

static void refusals_that_lie_unread_lock_no_one_out(void **state)
{
	static const char wrong[GPMARK_PASSWORD_SIZE] = "";
	int stranger = socket(AF_UNIX, SOCK_DGRAM, 0), room = 1;
	struct sockaddr_un name = { AF_UNIX };
	socklen_t size = sizeof(name);
	struct gp_region_buffer buffer;
	void *mapping;

	assert_ok(gp_region_buffer_open(&buffer, CLOCK_MONOTONIC));
	assert_ok(setsockopt(buffer.socket_fd, SOL_SOCKET, SO_SNDBUF, &room, sizeof(room)));
	assert_ok(bind(stranger, (struct sockaddr *)&name, sizeof(name.sun_family)));
	assert_ok(getsockname(buffer.socket_fd, (struct sockaddr *)&name, &size));
	assert_ok(connect(stranger, (struct sockaddr *)&name, size));
	for (int i = 0; i < 100; i++)
		assert_int_equal(send(stranger, wrong, sizeof(wrong), 0), sizeof(wrong));

	mapping = gpmark_map_buffer(buffer.variable + strlen(GPMARK_VARIABLE "="));
	assert_ptr_not_equal(mapping, MAP_FAILED);
	munmap(mapping, sizeof(struct gpmark_buffer));
	close(stranger);
	gp_region_buffer_close(&buffer);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, open_collector, close_collector)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(every_region_is_told_in_order_or_counted),
		TEST(a_full_buffer_drops_beginnings_but_not_ends),
		TEST(a_writer_that_died_holds_up_no_one),
		TEST(a_child_needs_no_descriptor_and_has_its_own_pid),
		TEST(names_are_cut_and_made_printable),
		TEST(open_regions_are_limited_and_end_with_the_span),
		TEST(a_program_may_write_anything_over_the_buffer),
		cmocka_unit_test(the_buffer_keeps_its_size_and_needs_the_password),
		cmocka_unit_test(refusals_that_lie_unread_lock_no_one_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
