// SPDX-License-Identifier: MIT
/* gpuperf mark: regions and markers, from a script that runs under stat or record. */

#include <linux/capability.h>

#include <gpuperf/mark.h>

#include "cli.h"

/* gpuperf may be installed with privilege, and this verb goes where its caller's variable says. */
static int drop_privilege(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};
	uid_t user = getuid();
	gid_t group = getgid();

	if ((getegid() != group && setresgid(group, group, group)) ||
	    (geteuid() != user && setresuid(user, user, user)) ||
	    syscall(SYS_capset, &header, none))
		return fail("cannot drop privilege: %s", strerror(errno));
	return 0;
}

static int run_mark(struct options *options)
{
	/* In this order, one call can end a phase and begin the next. */
	const struct {
		const char *name;
		enum gpmark_kind kind;
	} marks[] = {
		{ options->end, GPMARK_END_BY_NAME },
		{ options->args[0], GPMARK_MARKER },
		{ options->begin, GPMARK_BEGIN },
	};
	const struct gpmark_caller script = { .pid = getppid() };
	struct gpmark_buffer *buffer;
	const char *variable;

	if (drop_privilege())
		return EXIT_FAILURE;
	if (!options->begin && !options->end && !options->nr_args)
		return fail_usage("mark needs --begin NAME, --end NAME, or the NAME of a moment");

	/* A script must run alike with and without a profiler, and after that has finished. */
	variable = getenv(GPMARK_VARIABLE);
	if (!variable)
		return EXIT_SUCCESS;
	buffer = gpmark_map_buffer(variable);
	if (buffer == MAP_FAILED) {
		say("nothing was marked: %s leads to no gpuperf (%s); %s", GPMARK_VARIABLE,
		    strerror(errno), "it may have finished, or be in another network namespace");
		return EXIT_SUCCESS;
	}

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (marks[i].name)
			gpmark_write(buffer, marks[i].kind, marks[i].name, 0, script);
	return EXIT_SUCCESS;
}

const struct verb mark_verb = {
	.name = "mark",
	.operands = "[NAME]",
	.summary = "Name a region or a moment, from a script under stat or record",
	.examples = "  gpuperf mark --begin load\n"
		    "  gpuperf mark --end load --begin play\n"
		    "  gpuperf mark 'level 2'\n",
	.options = OPT(BEGIN) | OPT(END),
	.max_args = 1,
	.run = run_mark,
};
