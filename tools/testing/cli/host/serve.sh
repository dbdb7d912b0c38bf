#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# gpuperf serve as a server, with no GPU, and the files that are shipped with it.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"
# shellcheck source=tools/testing/cli/serve.sh
. "$(dirname "$0")/../serve.sh"

start() {
	serve "$@"
	trap 'kill -KILL "$server" 2>/dev/null || true' EXIT
	scrape
	read -r http _ <"/proc/$server/task/$server/children" || true
}

# status_of REQUEST
status_of() {
	request "$1" | awk 'NR == 1 { print $2 }'
}

# The descriptor of the server's latest snapshot is another file each time.
snapshots() {
	stat -Lc %i "/proc/$http/fd/"* 2>/dev/null | sort -n | xargs
}

test_the_process_with_the_socket_has_no_privilege() {
	start
	equal "$(awk '/^Cap(Inh|Prm|Eff|Amb)/ { print $2 + 0 }' "/proc/$http/status" | xargs)" '0 0 0 0'
	has "/proc/$http/status" '^NoNewPrivs:.1'
	lacks "/proc/$http/status" '^Uid:.0'
	# The collector has one socket, its channel, and a filter that denies it any other.
	equal "$(find "/proc/$server/fd" -lname 'socket:*' | wc -l)" 1
	(($(awk '/^Seccomp_filters/ { print $2 }' "/proc/$server/status") >
		$(awk '/^Seccomp_filters/ { print $2 }' "/proc/$http/status")))
	stop_serving
	[[ ! -e /proc/$http ]]
}

test_bad_requests_get_their_status() {
	start
	equal "$(status_of 'GET /metrics?x=1 HTTP/1.0\r\n\r\n')" 200
	equal "$(status_of 'GET /../etc/passwd HTTP/1.0\r\n\r\n')" 404
	equal "$(status_of 'POST /metrics HTTP/1.0\r\nContent-Length: 99999999999\r\n\r\n')" 405
	equal "$(status_of 'GET /metrics HTTP/9.9\r\n\r\n')" 505
	equal "$(status_of "GET /metrics HTTP/1.0\\r\\nX: $(printf %017000d 0)\\r\\n\\r\\n")" 431
	request '\x00\xff\x01 garbage\r\n\r\n' >reply
	lacks reply ' 200 '
	request 'GET /metrics HTTP/1.0\r\n\r\n' >reply
	has reply '^Content-Type: text/plain; version=0.0.4'
	stop_serving
}

test_200_stalled_clients_delay_nothing() {
	local sockets=() socket before

	start -I 100ms
	for _ in {1..200}; do
		exec {socket}<>"/dev/tcp/127.0.0.1/$port"
		printf 'GET /metrics HTTP/1.0\r\nX-Slow: ' >&"$socket"
		sockets+=("$socket")
	done
	scrape
	before=$(snapshots)
	while [[ $(snapshots) == "$before" ]]; do sleep 0.05; done
	for socket in "${sockets[@]}"; do
		printf 'yes\r\n\r\n' >&"$socket"
	done
	for socket in "${sockets[@]}"; do
		read -r _ status _ <&"$socket"
		equal "$status" 200
	done
	stop_serving
}

# Each snapshot is one write to a new file.
snapshots_made() {
	awk '/^syscw/ { print $2 }' "/proc/$server/io"
}

test_the_collector_goes_on_while_the_server_is_stuck() {
	local goal

	start -I 100ms
	kill -STOP "$http"
	goal=$(($(snapshots_made) + 15))
	for _ in {1..600}; do
		(($(snapshots_made) < goal)) || break
		sleep 0.1
	done
	kill -CONT "$http"
	(($(snapshots_made) >= goal))
	scrape
	stop_serving
}

# await_status STATUS
await_status() {
	for _ in {1..120}; do
		[[ $(status_of 'GET /metrics HTTP/1.0\r\n\r\n') != "$1" ]] || return 0
		sleep 0.5
	done
	fail "no scrape gave status $1"
}

test_a_stuck_collector_gives_503_and_no_old_values() {
	start -I 100ms
	kill -STOP "$server"
	await_status 503
	request 'GET /metrics HTTP/1.0\r\n\r\n' >reply
	has reply 'no recent snapshot'
	lacks reply '^# EOF'
	kill -CONT "$server"
	await_status 200
	stop_serving
}

test_each_half_ends_with_the_other() {
	start
	kill -KILL "$http"
	run 1 wait "$server"
	has log 'the HTTP server has ended'
	start
	kill -KILL "$server"
	timeout 60 tail -s 0.05 --pid="$http" -f /dev/null || has "/proc/$http/status" '^State:.Z'
}

test_bad_options_name_the_remedy() {
	start
	run 1 gpuperf serve --listen "127.0.0.1:$port"
	has err 'Address already in use; choose another with --listen'
	for address in 9478 localhost 127.0.0.1:99999 ::1:9478 127.0.0.1:http; do
		run 2 gpuperf serve --listen "$address"
		has err 'takes ADDRESS:PORT, such as'
	done
	run 2 gpuperf serve -s RenderBasic
	has err 'add --counters'
	run 2 gpuperf serve -I 1ms
	stop_serving
}

test_systemd_rates_the_unit_ok() {
	sed "s,@BINDIR@,$build/bin," "$top/packaging/gpuperf-serve.service.in" >gpuperf-serve.service
	run 0 systemd-analyze verify --man=no ./gpuperf-serve.service
	empty "$(grep gpuperf err)"
	run 0 systemd-analyze security --offline=true ./gpuperf-serve.service
	has out 'Overall exposure level.*: [0-4]\.[0-9] (OK|SAFE|PERFECT)'
	has out 'CAP_SYS_ADMIN .*has no administrator'

	install -D -t gpuperf-serve.service.d "$top/packaging/monitoring/radeon.conf"
	run 0 systemd-analyze security --offline=true ./gpuperf-serve.service
	has out 'Overall exposure level.*: [0-4]\.[0-9] (OK|SAFE|PERFECT)'
	has out 'CAP_SYS_ADMIN .*has administrator'
	has out 'CAP_SYS_PTRACE .*has ptrace'
}

test_the_alerts_fire_for_loss_and_not_for_a_yield() {
	cp "$top/packaging/monitoring/alerts.yml" "$top/tools/testing/data/alerts-test.yml" .
	"$top/tools/testing/cli/promtool" check rules --lint-fatal alerts.yml
	"$top/tools/testing/cli/promtool" test rules alerts-test.yml
}

tap_main
