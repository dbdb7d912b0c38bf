#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Debian's Prometheus scrapes gpuperf serve, beside the real xe, while GPUs come and go.
#
# slow vm: --pci lnl,driver=xe --pci navi31

# shellcheck source=tools/testing/upstream/drivers/lib/processes.sh
. "$(dirname "$0")/lib/processes.sh"
# shellcheck source=tools/testing/cli/serve.sh
. "$(dirname "$0")/../../cli/serve.sh"

xe=0000:01:00.0
healthy='{model="tgl"}'

clean_up() {
	cat log
	stop_clients
	unplug
}

start_prometheus() {
	cat >/tmp/prometheus.yml <<-END
		global: { scrape_interval: 1s, scrape_timeout: 1s }
		scrape_configs: [{ job_name: gpuperf, static_configs: [{ targets: ['127.0.0.1:$port'] }] }]
	END
	"$GPUPERF_CACHE/promtool/usr/bin/prometheus" --config.file=/tmp/prometheus.yml \
		--storage.tsdb.path=/tmp/tsdb --web.listen-address=127.0.0.1:9090 2>/tmp/prometheus.log &
	# It starts slowly, and waits five seconds before it looks for targets.
	(await is_true 'up == 1') || (await is_true 'up == 1') || await is_true 'up == 1'
}

# ask QUERY: leave Prometheus's reply in "reply".
ask() {
	curl -fsS --noproxy '*' --data-urlencode "query=$1" -o reply http://127.0.0.1:9090/api/v1/query
}

is_true() {
	ask "$1" && grep -q '"result":\[{' reply
}

# holds QUERY: it gives some series.
holds() {
	is_true "$1" || fail "no series from $1: $(ask "${1% [<>=]* *}" && cat reply)"
}

# scraped_for SECONDS: let Prometheus take that many more samples.
scraped_for() {
	ask 'sum_over_time(up[1h])'
	await is_true "sum_over_time(up[1h]) >= $(sed 's/.*,"\([0-9]*\)"].*/\1/' reply) + $1"
}

# near QUERY TRUTH PERCENT
near() {
	holds "abs(($1) / ($2) - 1) * 100 < $3"
}

# mean_is COUNT STEM SELECTOR TRUTH: over the whole run, gaps and all.
mean_is() {
	near "rate(gpuperf_$1_total$3[1h]) / rate(gpuperf_$2_measured_seconds_total$3[1h])" "$4" 1
}

test_prometheus_gets_the_truth_through_everything() {
	local query

	plug_real tgl,load=60,gpu_mhz=1000 dg2,load=40,gpu_mhz=1500
	serve -I 500ms --counters -D tgl,dg2,mtl,lnl
	start_clients 1 submit -D "/dev/dri/$(basename "/sys/bus/pci/devices/$xe"/drm/renderD*)" 30
	trap clean_up EXIT
	start_prometheus
	await is_true "gpuperf_cycles_total$healthy"
	scraped_for 3

	control reset 1
	await is_true 'gpuperf_unmeasured_seconds_total{model="dg2",cause="reset"} > 0'
	run 0 gpuperf stat -D dg2 -s ComputeBasic -d 3s
	await is_true 'gpuperf_unmeasured_seconds_total{model="dg2",cause="yield"} > 2.9'
	echo 0 >"$sims/gpu1/live"
	await is_true 'gpuperf_up{model="dg2"} == 0'
	holds 'absent(gpuperf_busy_ratio{model="dg2"})'
	echo 1 >"$sims/gpu1/live"
	gpuperf sim add mtl,load=20
	await is_true 'gpuperf_busy_ratio{model="mtl"} and on () gpuperf_busy_ratio{model="dg2"}'
	scraped_for 15

	mean_is busy_seconds busy "$healthy" 0.6
	mean_is busy_seconds busy '{model="dg2"}' 0.4
	mean_is busy_seconds busy '{model="mtl"}' 0.2
	mean_is cycles cycles '{model="dg2"}' 1.5e9
	# A snapshot can be an interval old at either end of the range.
	near "rate(gpuperf_cycles_total${healthy}[15s])" 1e9 12
	near "increase(gpuperf_busy_seconds_total${healthy}[15s])" 9 12
	near 'rate(gpuperf_cgroup_engine_seconds_total{engine="render",model="lnl"}[15s])' 0.3 35
	for query in cycles busy_seconds bytes reports measured_seconds cgroup_engine_seconds; do
		holds "max(resets(gpuperf_${query}_total[1h])) == 0"
	done
	holds "count_over_time(gpuperf_cycles_total${healthy}[1h]) >= on () sum_over_time(up[1h]) - 1"
	holds "min_over_time(gpuperf_up${healthy}[1h]) == 1"

	# shellcheck disable=SC2016
	while read -r query; do
		holds "$query"
	done < <(gojq -r '.panels[].targets[].expr | gsub("\\$instance"; ".*") |
		gsub("\\$__rate_interval"; "1m")' "$top/packaging/monitoring/dashboard.json")
	scrape
	"$GPUPERF_CACHE/promtool/usr/bin/promtool" check metrics <page
}

rebind() {
	echo "$xe" >/sys/bus/pci/drivers/xe/unbind
	await serves up "$xe" 0
	echo "$xe" >/sys/bus/pci/drivers/xe/bind
}

# It runs last, since it leaves no module loaded.
test_serve_outlives_a_rebind_and_an_unload() {
	local module

	trap clean_up EXIT
	serve -I 200ms --counters -D lnl
	await serves cycles_total "$xe"
	rebind
	await serves cycles_total "$xe"
	has log "xe's own stream cannot yield, so it locks out every other profiler"

	printf '\xef\xbb\xbf# not tgl, nor all\r\n\r\namdgpu\r\n' >list
	run 0 gpuperf attach --if-listed list "$xe"
	empty "$(<out)"
	printf ' LNL \r\n' >>list
	run 0 gpuperf attach --if-listed list "$xe"
	has out '^/dev/gpuperf'
	await serves info "$xe.*attached=.true"
	await serves cycles_total "$xe"

	gpuperf detach 0000:02:00.0
	find /sys/kernel/config -mindepth 2 -depth -type d -exec rmdir {} +
	while read -r module; do
		await rmmod "$module"
	done < <(grep -o '^gpuperf[a-z0-9_]*' /proc/modules)
	lacks /proc/modules '^gpuperf'
	await serves info "$xe.*attached=.false"
	await serves cycles_total "$xe"
	stop_serving
}

tap_main
