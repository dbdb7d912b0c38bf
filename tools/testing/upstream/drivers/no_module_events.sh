#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# With none of gpuperf's modules: every verb on the streams of Debian's own i915 and xe,
# what befalls those streams, and each refusal with its remedy.
#
# slow vm: --no-modules --pci tgl,driver=i915
# slow vm: --no-modules --pci lnl,driver=xe
# slow vm: --no-modules --pci lnl,driver=xe --kernel newest

# shellcheck source=tools/testing/upstream/drivers/lib/no_module.sh
. "$(dirname "$0")/lib/no_module.sh"

debugfs=/sys/kernel/debug/dri/$address
is_newest=$([[ $(uname -r) == 6.12.* ]] || echo yes)

# across CAUSE PERIOD COMMAND...: COMMAND makes one gap, and the count goes on after it.
across() {
	mailbox set load=75 clear_truth
	begin -s RenderBasic -p "$2" --format json
	await_reports 8
	"${@:3}"
	await is_sampling
	await_reports 8
	end
	holds_true ".[0] | .gap == [\"$1\"] and .gaps == 1 and (.metrics.$busy | round) == 75 and
		.measured_ns + (.unmeasured_ns | add) == .elapsed_ns and .estimated == .lost and
		(.estimated + 1 - .unmeasured_ns.$1 / .period_ns | fabs) < 1.01"
}

# Both drivers' rings hold 16 MiB. The unit starts again once the reader comes back.
overflow() {
	local size=256

	[[ $driver != xe ]] || size=576
	kill -STOP "$sampler"
	await_reports $(((17 << 20) / size))
	kill -CONT "$sampler"
	sleep 0.5
}

test_an_overflow_is_a_gap() {
	across overflow 60us overflow
	has err 'reports came faster than they were read'
}

drop_reports() {
	mailbox set status.oag=1
	sleep 0.5
}

test_dropped_reports_are_a_gap() {
	across dropped 10ms drop_reports
}

reset_gt() {
	if [[ $driver == xe ]]; then
		# Debian's xe oopses if its timer finds TAIL at 0, under any program's stream.
		mailbox set reset_keeps_tail=1
		cat "$debugfs"/gt0/force_reset_sync
	else
		# With 1, i915 does not try the engines one by one.
		echo 1 >"$debugfs"/i915_params/reset
		echo 0xffffffff >"$debugfs"/i915_wedged
		echo 3 >"$debugfs"/i915_params/reset
	fi
}

test_a_gt_reset_is_a_gap() {
	across reset 10ms reset_gt
}

test_a_unit_that_stays_silent_is_an_error() {
	trap 'mailbox set silent=0' EXIT
	mailbox set silent
	run 1 gpuperf stat -d 60s
	has err 'writes no usable reports'
}

# Each set's count is scaled from its own turns, so a report under the wrong set would show.
test_sets_take_turns() {
	local rate

	mailbox set load=75
	run 0 gpuperf stat -s RenderBasic -d 300ms --format json
	rate=$(gojq ".metrics | .$metric / .GpuCoreClocks" out)
	run 0 gpuperf stat -s RenderBasic,ComputeBasic -d 2s --format json
	holds_true ".[0] | .sets == [\"RenderBasic\", \"ComputeBasic\"] and .gap == [\"switch\"] and
		.lost == 0 and (.metrics | .$metric / .GpuCoreClocks / $rate - 1 | fabs) < 0.001"
}

test_the_built_in_set_needs_no_registers() {
	run 0 gpuperf stat -s Basic -n 20 --format json
	holds_true '.[0] | .reports == 20 and (.metrics.AvgGpuCoreFrequency / 1e6 | round) == 1000'
}

test_every_format_reads_a_recording() {
	local format

	mailbox set load=0 clear_truth
	run 0 gpuperf record -s RenderBasic -o burst.gpr -- "${burst[@]}"
	for format in html perfetto $driver-perf; do
		run 0 gpuperf export burst.gpr --to "$format" -o "burst.$format"
	done
	for format in gpr $driver-perf; do
		run 0 gpuperf report "burst.$format" --format json
		holds_true ".[0].metrics.$metric == $(mailbox get "total.oag.$counter")"
	done
}

# So a process that is killed leaves none behind.
test_a_running_stream_keeps_no_config() {
	begin -s RenderBasic
	empty "$(ls "$device"/drm/card*/metrics)"
	end
}

test_a_denied_register_is_named() {
	local file=$build/metrics/igt/xe/oa-lnl.xml

	[[ $driver == xe ]] || file=$build/metrics/igt/xe/oa-tglgt2.xml
	awk '/address=/ && ++seen == 7 { sub(/address="[^"]*"/, "address=\"0x2000\"") } 1' \
		"$file" >bad.xml
	run 1 gpuperf stat -s RenderBasic --metrics-file bad.xml -d 100ms
	has err 'entry 6 \(register 0x2000'
}

test_refused_without_privilege() {
	local user=(setpriv --reuid 65534 --regid 65534)

	cp "$build/bin/gpuperf" /run
	chgrp 4242 /dev/dri/renderD*
	chmod 660 /dev/dri/renderD*
	run 1 "${user[@]}" --clear-groups /run/gpuperf stat -s Basic -d 100ms
	has err 'cannot open /dev/dri/renderD128: Permission denied; run as root, or join the group'
	user+=(--groups 4242)
	run 1 "${user[@]}" /run/gpuperf stat -s Basic -d 100ms
	has err "this needs CAP_PERFMON; run as root, or grant it with 'setcap cap_perfmon=ep"
	setcap cap_perfmon=ep /run/gpuperf
	run 0 "${user[@]}" /run/gpuperf stat -s Basic -n 5
}

test_refused_while_another_program_has_the_unit() {
	begin -s RenderBasic
	mv out first
	run 1 gpuperf stat -s RenderBasic -d 100ms
	has err "$driver gives the unit to one program at a time, and pid $sampler \(gpuperf\)"
	run 1 gpuperf stat --attach -d 100ms
	has err 'has only one reader; leave out --attach'
	end
	run 0 gpuperf stat -s RenderBasic -n 5
}

# The GPU's id is hidden under that of a Skylake, whose counters gpuperf does not know.
test_refused_on_an_unknown_gpu() {
	echo 0x1912 >id
	sed 's/^PCI_ID=.*/PCI_ID=8086:1912/' "$device"/uevent >uevent
	trap 'umount "$device"/{device,uevent}' EXIT
	mount --bind id "$device"/device
	mount --bind uevent "$device"/uevent
	run 1 gpuperf stat -s RenderBasic -d 100ms
	has err "does not know the counters of PCI device 8086:1912.*'gpuperf top' shows"
	run 0 gpuperf top -I 200ms -n 2
	has out 'drm'
	run 0 gpuperf doctor
	has out '^pass  back end +drm: '
	has out '^ +next step: .*does not know the counters'
}

test_top_shows_counters_when_asked() {
	mailbox set load=75
	run 0 gpuperf top -m "$busy" -I 300ms -n 2
	has out "$busy"
	has out ' 75(\.0+)?\b'
	has err "a stream of $driver cannot give way"
}

test_a_yielding_stream_waits_for_the_unit() {
	mailbox set load=75
	begin -s RenderBasic
	mv out first
	mv err first.err
	gpuperf stat -s RenderBasic --yield -I 200ms --format json >second &
	await grep -q yield second
	end
	await grep -qE "\"$busy\":(75|74\.9)" second
	kill -INT $!
	wait $!
}

if [[ $driver == i915 ]]; then
	# The write returns only once the stream is closed, and the command runs on.
	test_unbinding_ends_the_stream_and_keeps_its_count() {
		mailbox set load=75 clear_truth
		begin -s RenderBasic --format json
		await_reports 30
		(echo "$address" >/sys/bus/pci/drivers/i915/unbind && : >unbound) &
		await test -e unbound
		end
		has err 'the device was removed'
		holds_true ".[0] | .gap == [\"gone\"] and (.metrics.$busy | round) == 75"
		echo "$address" >/sys/bus/pci/drivers/i915/bind
		run 0 gpuperf stat -s RenderBasic -n 5
	}
elif [[ ! $is_newest ]]; then
	# The tests below follow the other remedy, a newer kernel.
	test_refused_on_an_old_kernel() {
		run 1 gpuperf stat -u stall -d 100ms
		has err "this kernel's xe is too old for EU stall sampling.*boot a newer kernel"
		run 1 gpuperf stat -s MediaClocks -d 100ms
		has err 'too old for .* the media units'
	}
else
	test_stalls_equal_the_truth() {
		mailbox set load=0 clear_truth
		run 0 gpuperf stat -u stall --format json -- "${burst[@]}"
		(($(mailbox get total.stall.active) > 0))
		holds_true "[.. | .active? | numbers] | max == $(mailbox get total.stall.active)"
	}

	# xe does not say how many records wait, and these take several reads.
	test_a_snapshot_holds_all_the_stalls_that_wait() {
		local recorder

		trap 'mailbox set stall_samples=512' EXIT
		mailbox set load=0 stall_samples=16 clear_truth
		gpuperf record -u stall --last 16M -o rec 2>rec.err &
		recorder=$!
		await test -e rec
		kill -STOP "$recorder"
		"${burst[@]}"
		kill -USR2 "$recorder"
		kill -CONT "$recorder"
		await grep snapshot rec.err
		kill -INT "$recorder"
		wait "$recorder"

		run 0 gpuperf report rec.1 -u stall --format json
		holds_true ".[0].reports > 8000 and
			([.. | .active? | numbers] | max) == $(mailbox get total.stall.active)"
	}

	test_both_media_units_sample_beside_oag() {
		run 0 gpuperf stat -u oag,oam0,oam1 -n 20 --format json
		holds_true 'map(select(.reports == 20 and .lost + .gaps == 0 and
			.metrics.GpuCoreClocks > 0) | .unit) | sort == ["oag", "oam0", "oam1"]'
	}
fi

tap_main
