// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/error.h"
#include "clients.h"
#include "common/attribute.h"

/* A client that is passed from one process to another can be out of sight for this many passes. */
#define GRACE_PASSES 3

/* The top bit makes an id for the files of a process whose driver gives none. */
#define ID_BY_PID (1ULL << 63)

struct gp_client {
	uint64_t id;
	uint64_t seen_in_pass;
	struct gp_client_time time;
	/* From the reading in hand. */
	struct gp_process *owner;
	uint32_t flags;
	uint64_t gain_ns[GPUPERF_ENGINES];
	uint64_t local_bytes;
	uint64_t system_bytes;
};

struct update {
	struct gp_clients *clients;
	struct gp_scan *scan;
	const struct gp_card *card;
	bool omits_zero;
};

static void free_process(struct gp_process *process)
{
	free((void *)process->public.cgroup);
	free(process);
}

void gp_clients_release(struct gp_clients *clients)
{
	for (size_t i = 0; i < clients->nr_processes; i++)
		free_process(clients->processes[i]);
	free((void *)clients->processes);
	free((void *)clients->listed);
	free(clients->clients);
}

/* Drop the processes that had gone by the last update, and clear what this one will find. */
static void begin_update(struct gp_clients *clients)
{
	size_t kept = 0;

	clients->nr_listed = 0;
	for (size_t i = 0; i < clients->nr_processes; i++) {
		struct gp_process *process = clients->processes[i];

		if (process->public.flags & GPUPERF_PROCESS_GONE) {
			free_process(process);
			continue;
		}
		memset(process->public.gain_ns, 0, sizeof(process->public.gain_ns));
		process->present = false;
		process->changed = false;
		process->owns_a_client = false;
		clients->processes[kept++] = process;
	}
	clients->nr_processes = kept;

	for (size_t i = 0; i < clients->nr_clients; i++)
		clients->clients[i].owner = NULL;
}

static struct gp_process *add_process(const struct update *update, pid_t pid)
{
	struct gp_clients *clients = update->clients;
	struct gp_process *process = gp_extend(&clients->processes, clients->nr_processes) ?
				     calloc(1, sizeof(*process)) : NULL;

	if (!process)
		return NULL;
	process->public.pid = pid;
	process->public.name = process->stat.name;
	process->public.flags = gp_process_kinship(update->scan, pid);
	process->predates_us = !clients->updated;
	clients->processes[clients->nr_processes++] = process;
	return process;
}

static int update_cgroup_and_user(struct gp_process *process)
{
	struct gpuperf_process *public = &process->public;
	char *cgroup = gp_process_cgroup(public->pid);

	if (!cgroup)
		return gp_no_memory();
	/* One that is just exiting keeps what it had. */
	if (public->cgroup && !*cgroup) {
		free(cgroup);
		return 0;
	}
	process->changed |= !public->cgroup || strcmp(cgroup, public->cgroup) != 0;
	free((void *)public->cgroup);
	public->cgroup = cgroup;
	public->uid = gp_process_user(public->pid);
	return 0;
}

/* Our own process cannot have gone, so /proc is asked about it only once in each pass. */
static struct gp_process *known_self(const struct update *update, pid_t pid)
{
	const struct gp_clients *clients = update->clients;

	if (pid != update->scan->self || clients->passes != update->scan->passes)
		return NULL;
	for (size_t i = 0; i < clients->nr_processes; i++)
		if (clients->processes[i]->public.pid == pid)
			return clients->processes[i];
	return NULL;
}

/* Sets *@found to NULL if the process has gone. */
static int find_process(const struct update *update, pid_t pid, struct gp_process **found)
{
	const struct gp_clients *clients = update->clients;
	struct gp_process *process = NULL;
	struct gp_process_stat stat;

	*found = known_self(update, pid);
	if (*found || !gp_process_stat_read(pid, &stat))
		return 0;
	for (size_t i = 0; !process && i < clients->nr_processes; i++)
		if (clients->processes[i]->public.pid == pid &&
		    clients->processes[i]->stat.start_ns == stat.start_ns)
			process = clients->processes[i];
	process = process ?: add_process(update, pid);
	if (!process)
		return gp_no_memory();

	process->changed = strcmp(stat.name, process->stat.name) != 0;
	process->stat = stat;
	*found = process;
	return !process->public.cgroup || clients->passes != update->scan->passes ?
	       update_cgroup_and_user(process) : 0;
}

/* Whether a client that has not been read before can be counted from its opening. */
static bool seems_new(const struct update *update, const struct gp_process *process)
{
	const struct gp_clients *clients = update->clients;
	uint64_t tick_ns = NS_PER_S / sysconf(_SC_CLK_TCK);

	return !process->predates_us &&
	       (update->scan->opens != clients->settled_opens[1] ||
		process->stat.start_ns + tick_ns > clients->settled_boot_ns);
}

static struct gp_client *find_client(const struct update *update, const struct gp_process *process,
				     uint64_t id)
{
	struct gp_clients *clients = update->clients;

	for (size_t i = 0; i < clients->nr_clients; i++)
		if (clients->clients[i].id == id)
			return &clients->clients[i];
	if (!gp_extend(&clients->clients, clients->nr_clients))
		return NULL;
	clients->clients[clients->nr_clients] = (struct gp_client){
		.id = id,
		.time.opened_after_ns = seems_new(update, process) ? clients->settled_ns : 0,
	};
	return &clients->clients[clients->nr_clients++];
}

/*
 * fdinfo does not say who uses a shared client. A child that inherited it usually does not, while
 * a process that was handed it, as a compositor is by logind and init, usually does.
 */
static bool is_likelier_user(const struct gp_process *process, const struct gp_process *other)
{
	if (other->public.pid == 1 || process->public.pid == 1)
		return other->public.pid == 1;
	if (process->stat.parent == other->public.pid || other->stat.parent == process->public.pid)
		return other->stat.parent == process->public.pid;
	return process->stat.start_ns > other->stat.start_ns;
}

/* Returns 1 if the descriptor is still one of this GPU's, 0 if not, or a negative errno. */
static int read_handle(const struct update *update, const struct gp_handle *handle,
		       struct gp_process *process)
{
	struct gp_bracket read = { gp_clock_ns(CLOCK_MONOTONIC) };
	struct gp_client *client;
	struct gp_fdinfo info;
	char text[16384];

	if (gp_attribute_read(text, sizeof(text), "%s/%d/fdinfo/%d", gp_system.proc, handle->pid,
			      handle->fd))
		return 0;
	read.after_ns = gp_clock_ns(CLOCK_MONOTONIC);
	gp_fdinfo_parse(text, &info);
	if ((info.address && strcmp(info.address, update->card->address) != 0) ||
	    (!info.has_id && !gp_handle_is_open(update->scan, handle)))
		return 0;

	client = find_client(update, process, info.has_id ? info.id : ID_BY_PID | handle->pid);
	if (!client)
		return gp_no_memory();
	if (!client->owner)
		memset(client->gain_ns, 0, sizeof(client->gain_ns));
	if (!client->owner || is_likelier_user(process, client->owner))
		client->owner = process;

	client->seen_in_pass = update->scan->passes;
	client->flags = info.has_memory ? GPUPERF_PROCESS_HAS_MEMORY : 0;
	if (gp_engines_count(&update->clients->engines, &client->time, &info, read,
			     client->gain_ns) || (update->omits_zero && info.has_id))
		client->flags |= GPUPERF_PROCESS_HAS_TIME;
	client->local_bytes = info.local_bytes;
	client->system_bytes = info.system_bytes;
	return 1;
}

static int visit_handles(const struct update *update, bool read)
{
	const struct gp_scan *scan = update->scan;
	struct gp_process *process = NULL;

	for (size_t i = 0; i < scan->nr_handles; i++) {
		const struct gp_handle *handle = &scan->handles[i];
		int ret = 0;

		if (handle->node != update->card->nodes[0] &&
		    handle->node != update->card->nodes[1])
			continue;
		if (!process || process->public.pid != handle->pid)
			ret = find_process(update, handle->pid, &process);
		if (!ret && process)
			ret = read ? read_handle(update, handle, process) : 1;
		if (ret < 0)
			return ret;
		if (ret)
			process->present = true;
		else
			gp_scan_doubt(update->scan, handle->pid);
	}
	return 0;
}

static void give_client_to_owner(const struct gp_client *client)
{
	struct gpuperf_process *public = &client->owner->public;

	client->owner->owns_a_client = true;
	client->owner->changed |= !!(client->flags & ~public->flags);
	public->flags |= client->flags;
	public->local_bytes += client->local_bytes;
	public->system_bytes += client->system_bytes;
	for (int class = 0; class < GPUPERF_ENGINES; class++) {
		public->gain_ns[class] += client->gain_ns[class];
		public->engine_ns[class] += client->gain_ns[class];
	}
}

static void give_clients_to_owners(struct gp_clients *clients, uint64_t passes)
{
	size_t kept = 0;

	for (size_t i = 0; i < clients->nr_processes; i++) {
		clients->processes[i]->public.local_bytes = 0;
		clients->processes[i]->public.system_bytes = 0;
		clients->processes[i]->predates_us = false;
	}
	clients->lacks_time = false;
	for (size_t i = 0; i < clients->nr_clients; i++) {
		const struct gp_client *client = &clients->clients[i];

		if (client->owner) {
			give_client_to_owner(client);
			clients->lacks_time |= !(client->flags & GPUPERF_PROCESS_HAS_TIME);
		}
		if (passes - client->seen_in_pass <= GRACE_PASSES)
			clients->clients[kept++] = *client;
	}
	clients->nr_clients = kept;
}

static int compare_ids(const void *a, const void *b)
{
	uint32_t first = (*(const struct gpuperf_process *const *)a)->id;
	uint32_t second = (*(const struct gpuperf_process *const *)b)->id;

	return (first > second) - (first < second);
}

/* One that only shares another's client is left out, once a reading has shown that. */
static int list_processes(struct gp_clients *clients, bool read)
{
	for (size_t i = 0; i < clients->nr_processes; i++) {
		struct gp_process *process = clients->processes[i];

		if (!process->present)
			process->public.flags |= GPUPERF_PROCESS_GONE;
		process->only_shares = read ? !process->owns_a_client : process->only_shares;
		if (!process->public.id && process->present && !process->only_shares) {
			process->public.id = ++clients->last_id;
			process->changed = true;
		}
		if (!process->public.id)
			continue;
		if (!gp_extend(&clients->listed, clients->nr_listed))
			return gp_no_memory();
		clients->listed[clients->nr_listed++] = &process->public;
	}
	if (clients->nr_listed)
		qsort((void *)clients->listed, clients->nr_listed, sizeof(*clients->listed),
		      compare_ids);
	return 0;
}

int gp_clients_update(struct gp_clients *clients, struct gp_scan *scan, const struct gp_card *card,
		      enum gp_clients_action action, bool omits_zero)
{
	const struct update update = { clients, scan, card, omits_zero };
	uint64_t now_ns = gp_clock_ns(CLOCK_MONOTONIC), boot_ns = gp_clock_ns(CLOCK_BOOTTIME);
	bool read = action == GP_CLIENTS_READ;
	int ret;

	begin_update(clients);
	ret = card ? visit_handles(&update, read) : 0;
	if (ret)
		return ret;
	if (read)
		give_clients_to_owners(clients, scan->passes);
	/* A new driver may number its clients afresh. */
	if (!card)
		clients->nr_clients = 0;

	if (action != GP_CLIENTS_LIST) {
		clients->settled_ns = now_ns;
		clients->settled_boot_ns = boot_ns;
		clients->settled_opens[1] = clients->updated ? clients->settled_opens[0] :
							       scan->opens;
		clients->settled_opens[0] = scan->opens;
	}
	clients->updated = card;
	clients->passes = scan->passes;
	return list_processes(clients, read);
}
