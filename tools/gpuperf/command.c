// SPDX-License-Identifier: MIT
/* The command that is being measured, from its start to its exit status. */

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run.h"

/* As the shell has them. */
#define EXIT_NOT_RUNNABLE 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

/* What releases the command: the variable through which it can name regions, or "". */
#define VARIABLE_SIZE 128

/* The command gets the mask, ignored signals and descriptors that gpuperf was given. */
__attribute__((__noreturn__))
static void exec_when_released(char **argv, int socket, bool stdout_to_stderr)
{
	static char variable[VARIABLE_SIZE];
	int error;

	signals_restore();
	/* As under perf stat, so that a command in the background can be ended through gpuperf. */
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	if (stdout_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);

	if (recv(socket, variable, sizeof(variable), MSG_WAITALL) == sizeof(variable)) {
		if (*variable)
			putenv(variable);
		execvp(argv[0], argv);
		error = errno;
		send(socket, &error, sizeof(error), MSG_NOSIGNAL);
	}
	_exit(EXIT_SUCCESS);
}

int command_prepare(struct command *command, bool stdout_to_stderr)
{
	int sockets[2];

	if (!command->argv)
		return 0;
	/* If it were ignored, the exit status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
		return fail("cannot prepare the command: %s", strerror(errno));

	command->pid = fork();
	if (command->pid < 0) {
		command->pid = 0;
		return fail("cannot prepare the command: %s", strerror(errno));
	}
	close(sockets[!command->pid ? 0 : 1]);
	if (!command->pid)
		exec_when_released(command->argv, sockets[1], stdout_to_stderr);
	command->socket = sockets[0];
	return 0;
}

/* Such as "game starts". */
static struct gpuperf_text marker_name(const struct command *command, const char *event)
{
	struct gpuperf_text name;

	snprintf(name.text, sizeof(name.text), "%.48s %s", basename(command->argv[0]), event);
	return name;
}

void command_mark_end(const struct command *command, struct gpuperf_source *source)
{
	gpuperf_live_end(source, marker_name(command, "ends").text);
}

/*
 * gpuperf may be blocked on its output, or stopped, when the command ends. So a
 * second process waits for that moment and ends the region. It shares gpuperf's
 * descriptors, since copies would keep streams open that gpuperf has closed.
 */
static int start_watcher(struct command *command, struct gpuperf_source *source)
{
	struct pollfd ended = { (int)syscall(SYS_pidfd_open, command->pid, 0), POLLIN };
	pid_t parent = getpid(), pid;
	sigset_t all, old;

	if (ended.fd < 0)
		return -1;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	pid = (pid_t)syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
	if (!pid) {
		prctl(PR_SET_NAME, "command-watcher");
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		if (getppid() == parent && TEMP_FAILURE_RETRY(poll(&ended, 1, -1)) > 0)
			command_mark_end(command, source);
		_exit(EXIT_SUCCESS);
	}
	sigprocmask(SIG_SETMASK, &old, NULL);

	command->pidfd = ended.fd;
	command->watcher = pid < 0 ? 0 : pid;
	return pid < 0 ? -1 : 0;
}

int command_start(struct command *command, struct gpuperf_source *source)
{
	char variable[VARIABLE_SIZE] = "";
	const char *text;
	int error = 0;

	if (!command->argv)
		return 0;
	if (gpuperf_live_collect(source, &text))
		say("%s; the command's regions will be missing", gpuperf_error());
	else
		snprintf(variable, sizeof(variable), "%s", text);
	if (start_watcher(command, source))
		say("no helper process: %s; if gpuperf is held up, the end will be late",
		    strerror(errno));
	if (gpuperf_live_begin(source, marker_name(command, "starts").text))
		return fail_library();

	/* The socket closes at a successful exec, and else brings the errno. */
	send(command->socket, variable, sizeof(variable), MSG_NOSIGNAL);
	if (recv(command->socket, &error, sizeof(error), MSG_WAITALL) != sizeof(error))
		return 0;
	say("cannot run '%s': %s", command->argv[0], strerror(error));
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE;
}

bool command_has_ended(const struct command *command)
{
	siginfo_t info = { 0 };

	return command->pid && !waitid(P_PID, command->pid, &info, WEXITED | WNOHANG | WNOWAIT) &&
	       info.si_pid;
}

void command_unwatch(struct command *command)
{
	if (!command->watcher)
		return;
	kill(command->watcher, SIGKILL);
	waitpid(command->watcher, NULL, 0);
	close(command->pidfd);
	command->watcher = 0;
}

int command_finish(struct command *command)
{
	siginfo_t info;

	if (!command->pid)
		return 0;
	close(command->socket);

	/* Signals are passed on until it ends, and must never reach a pid that is free again. */
	if (waitid(P_PID, command->pid, &info, WEXITED | WNOWAIT))
		return fail("cannot wait for the command: %s", strerror(errno));
	signals_catch(NULL, 0);
	waitpid(command->pid, NULL, 0);

	if (info.si_code == CLD_EXITED)
		return info.si_status;
	say("%s: %s", command->argv[0], strsignal(info.si_status));
	return EXIT_SIGNALLED + info.si_status;
}
