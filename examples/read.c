// SPDX-License-Identifier: MIT
/* Print ten records from a GPU, with nothing but the header, ioctl() and read(). */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <linux/gpuperf.h>

int main(int argc, char **argv)
{
	struct gpuperf_counter l2_requests = { GPUPERF_BLOCK_GL2C, GPUPERF_ALL_INSTANCES, 3, 0 };
	struct gpuperf_device_info info = { .size = sizeof(info) };
	struct gpuperf_config config = { .size = sizeof(config), .label = "example" };
	static union { struct gpuperf_record head; char bytes[4096]; } record;
	int fd = open(argc > 1 ? argv[1] : "/dev/gpuperf0", O_RDWR);

	if (fd < 0 || ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info))
		err(1, "cannot open the device");

	/* Intel's fixed counters need no entries; AMD streams only what it is asked for. */
	if (info.vendor_id == 0x1002) {
		config.entries = (uintptr_t)&l2_requests;
		config.nr_entries = 1;
	}
	if (ioctl(fd, GPUPERF_IOC_CONFIG, &config))
		err(1, "refused for reason %u", config.refusal.reason);
	if (ioctl(fd, GPUPERF_IOC_START))
		err(1, "cannot start");

	printf("%s%s, every %llu ns\n", info.flags & GPUPERF_DEVICE_SIMULATED ? "simulated " : "",
	       info.platform, config.period_ns);
	for (int i = 0; i < 10; i++) {
		if (read(fd, &record, config.record_size) != config.record_size)
			err(1, "cannot read");
		printf("at %llu ns, lost %llu\n", record.head.time_ns, record.head.lost);
	}
	return 0;
}
