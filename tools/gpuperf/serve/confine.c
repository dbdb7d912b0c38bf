// SPDX-License-Identifier: MIT
/* Neither half of the exporter has both privilege and the network. */

#include <errno.h>
#include <grp.h>
#include <seccomp.h>
#include <string.h>
#include <sys/capability.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "serve.h"

/* The kernel's own id for a user who has no other. */
#define NOBODY 65534

/* Even with no capability, root owns most files. Any other user stays who they are. */
static int leave_root(void)
{
	if (geteuid())
		return 0;
	return setgroups(0, NULL) ?: setresgid(NOBODY, NOBODY, NOBODY) ?:
	       setresuid(NOBODY, NOBODY, NOBODY);
}

int give_up_privilege(void)
{
	cap_t none = cap_init();
	int failed = !none || leave_root() || cap_reset_ambient() || cap_set_proc(none) ||
		     prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);

	if (failed)
		say("cannot give up privilege for HTTP: %m; root needs CAP_SETUID and CAP_SETGID");
	cap_free(none);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Reading others' descriptors takes CAP_SYS_PTRACE, whose other uses would lead round the ban. */
int give_up_network(void)
{
	static const int banned[] = {
		SCMP_SYS(socket), SCMP_SYS(connect), SCMP_SYS(io_uring_setup), SCMP_SYS(ptrace),
		SCMP_SYS(pidfd_getfd), SCMP_SYS(process_vm_readv), SCMP_SYS(process_vm_writev),
	};
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	int error = filter ? 0 : -ENOMEM;

	for (size_t i = 0; !error && i < ARRAY_SIZE(banned); i++)
		error = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), banned[i], 0);
	error = error ?: seccomp_load(filter);
	seccomp_release(filter);
	if (error)
		return fail("cannot confine the collector: %s; it needs CONFIG_SECCOMP_FILTER",
			    strerror(-error));
	return EXIT_SUCCESS;
}
