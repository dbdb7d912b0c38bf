# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the guest tests of live verbs share. Source it in place of tap.sh.

# shellcheck source=tools/testing/cli/gpus.sh
. "$(dirname "${BASH_SOURCE[0]}")/gpus.sh"

# plug_real SPEC...: GPUs that run in real time, until the test ends.
plug_real() {
	trap unplug EXIT
	gpuperf sim add "$@" >/dev/null
}

# stream_has REGEX [GPU [UNIT]]: what debugfs says of a stream.
stream_has() {
	grep -qE "$1" "/sys/kernel/debug/gpuperf/gpuperf${2-0}/${3-oag}/stream"
}

# during SETTINGS OPTION...: stat, around a command that gives GPU 0 those settings.
during() {
	run "${status-0}" gpuperf stat "${@:2}" -- sh -c "echo $1 >$sims/gpu0/control"
}

# begin OPTION...: stat in the background, as $sampler, until end. It writes "out" and "err".
begin() {
	rm -f begun
	gpuperf stat "$@" -- sh -c ': >begun; exec sleep 600' >out 2>err &
	sampler=$!
	await test -e begun
}

# end: stop it. Its command is killed too, which gives 143.
end() {
	local status=0

	kill "$sampler"
	wait "$sampler" || status=$?
	[[ $status == 143 ]] || fail "stat gave $status: $(cat err)"
}

# holds_true FILTER [FILE]: jq's verdict on a file's objects, as one array.
# gojq starts in a tenth of jq's time, which counts in an emulated guest.
holds_true() {
	[[ -s ${2-out} ]] || fail "${2-out} is empty"
	gojq -es "$1" "${2-out}" >/dev/null || fail "not true: $1, in $(head -c 3000 "${2-out}")"
}
