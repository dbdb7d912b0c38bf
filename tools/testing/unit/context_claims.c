// SPDX-License-Identifier: GPL-2.0-only
/* When a process's claim to a context is believed. Readings of fdinfo come every 100 ms. */

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include <gpuperf/monitor.h>

#include "capture/naming/claims.h"

#define MS 1000000ULL

/* Process N has pid 100 + N, and at first the queue N. */
#define PID(process)	(100 + (process))
#define ID(queue)	((queue) << 7)

static struct gp_claims claims;
static uint64_t now_ns;

static void tell_of_process(uint32_t process, uint32_t flags)
{
	gp_claims_add_fact(&claims, &(struct gpuperf_fact){
		now_ns, GPUPERF_FACT_PROCESS, 0, process, { PID(process), 0, flags }, "game",
	});
}

static void use_queue(uint32_t process, uint16_t queue, bool created)
{
	gp_claims_add_use(&claims, &(struct gp_queue_use){ now_ns, PID(process), queue, created });
}

static int start_two_processes(void **state)
{
	gp_claims_release(&claims);
	claims = (struct gp_claims){ 0 };
	for (uint32_t process = 1; process <= 2; process++) {
		use_queue(process, process, true);
		tell_of_process(process, 0);
	}
	return 0;
}

/* By the reports, @queue runs for @ran_ms; by fdinfo, @process gains @gain_ms. */
static void work(uint32_t process, uint64_t gain_ms, uint16_t queue, uint64_t ran_ms)
{
	gp_claims_add_run(&claims, ID(queue), ran_ms * MS, now_ns + 90 * MS, false);
	gp_claims_add_fact(&claims, &(struct gpuperf_fact){
		.kind = GPUPERF_FACT_PROCESS_USAGE, .id = process, .values = { gain_ms * MS },
	});
}

static void read_fdinfo(bool whole)
{
	now_ns += 100 * MS;
	gp_claims_judge(&claims, now_ns, whole);
}

/* The latest news of a queue. */
static struct gpuperf_fact news_of(uint16_t queue)
{
	struct gpuperf_fact latest = { 0 };

	for (size_t i = 0; i < claims.nr_news; i++)
		if (claims.news[i].id == (uint32_t)ID(queue))
			latest = claims.news[i];
	return latest;
}

static void two_agreements_give_a_name(void **state)
{
	for (int i = 0; i < 2; i++) {
		assert_int_equal(claims.nr_news, 0);
		work(1, 20, 1, 20);
		work(2, 52, 2, 50);
		read_fdinfo(true);
	}
	assert_int_equal(news_of(1).values[0], PID(1));
	assert_int_equal(news_of(2).values[0], PID(2));
	assert_string_equal(news_of(2).text, "game");
}

static void swapped_ids_give_none(void **state)
{
	for (int i = 0; i < 50; i++) {
		work(1, 20, 2, 20);
		work(2, 50, 1, 50);
		read_fdinfo(true);
	}
	assert_int_equal(claims.nr_news, 0);
}

static void a_name_that_stops_fitting_is_taken_back(void **state)
{
	for (int i = 0; i < 12; i++) {
		work(1, i < 3 ? 20 : 1, 1, 20);
		read_fdinfo(true);
	}
	assert_int_equal(claims.nr_news, 2);
	assert_int_equal(news_of(1).values[0], 0);
}

static void late_readings_and_gaps_do_not_count_against_it(void **state)
{
	for (int i = 0; i < 2; i++) {
		work(1, 35, 1, 20);
		read_fdinfo(true);
		work(1, 5, 1, 20);
		read_fdinfo(true);
		work(1, 80, 1, 1);
		read_fdinfo(false);
	}
	assert_int_equal(news_of(1).values[0], PID(1));
}

static void an_id_that_changes_hands_says_until_when(void **state)
{
	uint64_t last_run_ns;

	two_agreements_give_a_name(state);
	last_run_ns = now_ns - 10 * MS;
	/* A job does not take a queue from its creator. */
	use_queue(2, 1, false);
	tell_of_process(1, GPUPERF_PROCESS_GONE);
	read_fdinfo(true);
	use_queue(2, 1, true);
	assert_int_equal(news_of(1).values[0], PID(1));

	work(2, 30, 1, 30);
	assert_int_equal(news_of(1).values[0], 0);
	read_fdinfo(true);
	assert_int_equal(news_of(1).values[0], PID(2));
	assert_int_equal(news_of(1).values[1], last_run_ns);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(two_agreements_give_a_name, start_two_processes),
		cmocka_unit_test_setup(swapped_ids_give_none, start_two_processes),
		cmocka_unit_test_setup(a_name_that_stops_fitting_is_taken_back,
				       start_two_processes),
		cmocka_unit_test_setup(late_readings_and_gaps_do_not_count_against_it,
				       start_two_processes),
		cmocka_unit_test_setup(an_id_that_changes_hands_says_until_when,
				       start_two_processes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
