// SPDX-License-Identifier: GPL-2.0-only

#include <poll.h>
#include <stdio.h>

#include "sleeper.h"

void *sleep_in_read(void *data)
{
	struct sleeper *sleeper = data;

	__atomic_store_n(&sleeper->tid, gettid(), __ATOMIC_RELEASE);
	sleeper->result = tally_read(sleeper->tally);
	return NULL;
}

void *sleep_in_poll(void *data)
{
	struct sleeper *sleeper = data;
	struct pollfd pollfd = { .fd = sleeper->fd, .events = POLLIN };

	__atomic_store_n(&sleeper->tid, gettid(), __ATOMIC_RELEASE);
	poll(&pollfd, 1, -1);
	sleeper->result = pollfd.revents;
	return NULL;
}

void put_to_sleep(struct sleeper *sleeper, void *(*function)(void *))
{
	char path[64], state = 0;

	REQUIRE(!pthread_create(&sleeper->thread, NULL, function, sleeper));
	while (state != 'S') {
		FILE *file;

		usleep(1000);
		snprintf(path, sizeof(path), "/proc/self/task/%d/stat",
			 __atomic_load_n(&sleeper->tid, __ATOMIC_ACQUIRE));
		file = fopen(path, "r");
		if (!file)
			continue;
		REQUIRE(fscanf(file, "%*d (%*[^)]) %c", &state) == 1);
		fclose(file);
	}
}
