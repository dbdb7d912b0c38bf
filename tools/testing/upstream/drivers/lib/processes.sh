# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the tests of processes under the real i915 and xe share. Source it in place of tap.sh.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../../cli/live.sh"

has_lines() {
	[[ -s $2 ]] && (($(wc -l <"$2") >= $1))
}

stop_clients() {
	local job

	for job in $(jobs -p); do
		kill -KILL "$job" || true
	done
	wait 2>/dev/null || true
}

# start_clients COUNT COMMAND...: submit in the background, until the test ends. It writes "clients".
start_clients() {
	trap stop_clients EXIT
	rm -f clients
	"${@:2}" >clients &
	await has_lines "$1" clients
}

# pid_of PERCENT [FILE]
pid_of() {
	awk -v percent="$1" '$2 == percent { print $1; exit }' "${2-clients}"
}

# had PERCENT: the nanoseconds that its batches ran, by the context's own timestamp.
had() {
	awk -v percent="$1" '$2 == percent && $3 { print $3 }' clients
}

# process PID: the start of a filter for holds_true, which goes on with that process's one row.
process() {
	echo "map(select(.pid == $1)) | length == 1 and (.[0]"
}

# exactly PERCENT: a filter for its row. The driver's figure takes in the switches around a batch.
exactly() {
	echo "(.metrics[\"engine.time\"] / $(had "$1") | . > 0.9 and . < 1.15)"
}
