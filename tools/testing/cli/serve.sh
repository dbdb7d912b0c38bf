# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the tests of "gpuperf serve" share. Source it after tap.sh.

[[ ! ${GPUPERF_MODULES+guest} && ! -d /run/job ]] || busybox ip link set lo up

# serve OPTION...: in the background, as $server on $port, until stop_serving. It writes "log".
serve() {
	: >log
	"${launcher[@]}" gpuperf serve --listen 127.0.0.1:0 "$@" 2>log &
	server=$!
	# A scrape that fails ends the test even within await, which hides its output.
	exec {test_log}>&2
	until port=$(sed -n 's,.*serving http://127.0.0.1:\([0-9]*\)/metrics,\1,p' log | grep .); do
		kill -0 "$server" || fail "serve did not start: $(<log)"
		sleep 0.1
	done
}
launcher=()

stop_serving() {
	kill "$server"
	wait "$server" || fail "serve gave $?: $(<log)"
}

# request TEXT: send it, with its escapes expanded, and print the reply.
request() {
	local socket

	exec {socket}<>"/dev/tcp/127.0.0.1/$port"
	# The server may refuse a request, and close, before all of it is sent.
	(trap '' PIPE && printf '%b' "$1") 1>&"$socket" || true
	cat <&"$socket" || true
	exec {socket}<&-
}

# scrape: leave the metrics in "page".
scrape() {
	request 'GET /metrics HTTP/1.0\r\n\r\n' | sed '1,/^\r$/d' >page
	grep -q '^# EOF$' page || fail "a scrape gave '$(tail -n 3 page)': $(<log)" 2>&"$test_log"
}

# serves FAMILY LABELS [VALUE]: both are patterns. With VALUE "nothing", there is no such series.
serves() {
	scrape
	if [[ ${3-} == nothing ]]; then
		! grep -qE "^gpuperf_$1\{.*$2" page
	else
		grep -qE "^gpuperf_$1\{.*$2.*\} (${3-.*})$" page
	fi
}

# served FAMILY LABELS: the value in the last scrape.
served() {
	grep -E "^gpuperf_$1\{.*$2" page | awk '{ print $NF }'
}
