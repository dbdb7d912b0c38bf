#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The HTML page, in a real browser. The synthetic recordings' reports are 640 us apart.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

data=$top/tools/testing/data

# record SET FILE STEP...
record() {
	synth_record 9a49 "$data/synth.xml" "$@"
}

# browse PROBE...: in one browser, use each PROBE.html with that probe of page-probe.js.
# What it saw is left in PROBE.
browse() {
	local probe flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update
		--virtual-time-budget=20000 --user-data-dir="$PWD/profile" "--window-size=1200,800")

	((EUID)) || flags+=(--no-sandbox)
	echo '<script>onmessage = ({data}) => document.body.append(data)</script>' >all.html
	for probe; do
		{
			echo '<script>' && cat "$data/page-probe.js"
			echo "probePage('$probe')</script>"
		} >>"$probe.html"
		echo "<iframe src=$probe.html width=1200 height=800 style=position:fixed></iframe>"
	done >>all.html
	timeout 300 chromium "${flags[@]}" --dump-dom "file://$PWD/all.html" 2>chromium.err |
		sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' >dom
	for probe; do
		sed -n "s/^$probe //p" dom >"$probe"
		jq -e 'has("error") | not' "$probe" >/dev/null ||
			fail "$probe did not run: $(cat "$probe"; tail chromium.err)"
	done
}

# saw PROBE QUERY EXPECTED
saw() {
	equal "$(jq -r "$2 | if type == \"array\" then join(\",\") else . end" "$1")" "$3"
}

# A busy period moves 245,760 bytes in 640 us, however little of its interval was measured.
test_a_page_divides_by_measured_time() {
	record Work rec span=begin busy=12 yield=17 busy=12 span=end
	gpuperf export rec --to html -I 6400us -o page.html
	sed -n 's/.*<script type="application.json" id="\(data\|line-0-1\)">\(.*\)<.script>/\2/p' page.html >parts
	equal "$(jq -c '.mean // empty' parts)" '[384000000,384000000,384000000,384000000]'
	equal "$(jq -c '.sections // empty | map(.measured, .unmeasured)' parts)" \
		'["14080000",{"yield":"11520000"}]'
}

# SPM counts shader clocks, so at a low clock its reports are further apart than was asked.
test_an_amd_card_has_the_period_of_its_reports() {
	DRIVER_CLI_INSTANT=1 driver_cli navi31,gpu_mhz=250 record -s Cache -p 7us -d 10ms -o rec 3>/dev/null
	gpuperf export rec -o page.html
	gpuperf report rec --each --format json | jq -s '.[5].elapsed_ns' >apart
	sed -n 's/.*<script type="application.json" id="data">\(.*\)<.script>/\1/p' page.html |
		jq -e --argjson apart "$(<apart)" '$apart > 20000 and
			((.sections[0].period | tonumber) / $apart - 1 | fabs) < 0.02'
}

test_a_page_is_used_as_a_person_would() {
	record Work rec span=begin mark=start busy=201 idle=200 context=7 busy=200 reset=199 busy=200 \
		mark=end busy=1
	gpuperf export rec --to html -o drawing.html
	lacks drawing.html '(src|href)=.?(http|page)'
	cp drawing.html input.html
	gpuperf export rec --to html --time 100ms,500ms -I 10ms -o part.html
	record Work - busy=500000 idle=1 busy=499999 | gpuperf export - --to html -o million.html
	(($(stat -c %s million.html) < 1000000))
	record Work - busy=100 switch=Plain busy=99 switch=Work busy=2 idle=98 |
		gpuperf export - --to html -I 64ms -o rotation.html
	record Hostile - busy=3 $'mark=</script><script>document.title="ran"</script>\e[2J\xff' busy=3 |
		gpuperf export - --to html -o hostile.html
	gpuperf export "$data/version-1.gpr" --to html -o gpus.html
	export DRIVER_CLI_INSTANT=1
	driver_regions dg2,workload=alu regions.gpr 8 3>/dev/null >truth
	gpuperf export regions.gpr --to html -o answers1.html
	# The model's instructions are 16 bytes long.
	driver_cli pvc,stall_ips=2,workload=1ms:100:1:0x200 record -u stall -d 10ms -o stalls 3>/dev/null
	gpuperf export stalls --to html -o answers2.html
	browse drawing input part million rotation hostile gpus answers{1,2}

	saw answers1 '[.first, .parts[0]]' summary,ALU
	jq -e --arg host "Host: $(uname -n) · Kernel: $(uname -r)" '.provenance[0] | contains($host)' answers1
	jq -e '.verdict[0] | test("ALU")' answers1
	# The workload is busy for 98% of the time, and its ALUs for 92% of that.
	saw answers1 .busiest '90.2 % of peak,92.0 % while busy'
	jq -e '.headline[0] | test("GPU busy 98 %, clock 1 GHz, memory traffic 39.2 GB/s$")' answers1
	saw answers1 .rounded '1 GHz,1 ms'
	jq -es --slurpfile page answers1 'length > 0 and all(.ns as $ns | $page[0].lanes[.region] |
		capture("^(?<n>[0-9.]+) (?<unit>.)") | (.n | tonumber) * {m: 1e6, "µ": 1e3}[.unit] / $ns |
		. > 0.999 and . < 1.001)' truth
	saw answers2 '[.first, .spots[0][], (.spots[1:] | map(.[2]) | sort[])]' \
		'spots,Share,Samples,Address,Main reasons,0x1000,0x1010'

	saw drawing '.readings | map(split("\n")[1])' '50 %,0 %,50 %,not measured,50 %'
	saw drawing .inks half,zero,half,gap,half
	saw drawing .bytes '147.5 MB,288 MB/s · 80% of time,147,456,000 bytes'
	saw drawing .ranges '640 ms of 640 ms,320 ms of 640 ms,640 ms of 640 ms'
	saw drawing .scopes 'Whole recording,Selected range,Whole recording'
	# A context's time runs from its first report to the next context's.
	saw drawing .lanes 'Markers ,context 0x7 255.4 ms,context 0x80 256.6 ms'
	saw drawing .labels start,end

	saw input .afterDrag CANVAS
	saw input .panned '50 %,0 %'
	saw input .scrolled false
	saw input .keys 'Busy 50 %,Busy 0 %,Bytes 0 B/s'
	saw input .tapped '0 %'
	saw input .address '#time=128000000,256000000&filter=busy'
	saw input .loaded '10 ms of 640 ms,Bytes'
	saw input .phone 'true,true'

	saw part .scope 'Exported part'
	saw part .inGap 'not measured,not measured'
	jq -e '.readings[2] | test("0 % to 50 %")' million

	saw rotation .alarms 0
	saw rotation .switching true
	# One busy report of 99 is about 0.5%, which stands clear of zero beside 50%.
	saw rotation .small true

	jq -e '.title == "gpuperf0 tgl oag (simulated)" and .strays == 0' hostile
	jq -e "any(.names[]; contains(\"</script><script>document.title='ran'</script>\"))" hostile

	saw gpus .filtered 'gpuperf0 lnl oag (simulated) GpuCoreClocks'
	saw gpus '.contents | [first, last]' 'gpuperf0 lnl oag (simulated),gpuperf1 navi31 spm (simulated)'
	saw gpus .pinned 'gpuperf0 lnl oag (simulated),gpuperf1 navi31 spm (simulated)'
}

# agrees_with_report PROBE: the ranges that it selected, against reports of PROBE.gpr.
agrees_with_report() {
	local range device run options

	(($(jq '[.ranges[].values[] | values] | length' "$1") > 10))
	while read -r device run range options; do
		# shellcheck disable=SC2086
		gpuperf report "$1.gpr" -D "$device" $options --format json >out 2>err || true
		jq -es --argjson page "$range" --argjson run "$run" '
			map(select(.metrics != {} and .metrics and (.run // 1) == $run))[0].metrics as $report |
			$page | to_entries | map(select($report[.key] as $value |
			if $value and .value then ($value - .value | fabs) > 1e-8 + 1e-13 * $value
			else $value != .value end)) | . == []' out >/dev/null ||
			fail "$1 $options: the page has $range, and the report $(cat out err)"
	done < <(jq -r '.ranges[] | "\(.device) \(.run) \(.values | tojson) \(.options)"' "$1")
	saw "$1" .strays 0
}

test_the_totals_of_a_range_are_those_of_a_report() {
	local name steps=()

	synth_record 9a49 "$build/metrics/igt/i915" RenderBasic ranges1.gpr \
		busy=9000 idle=777 lost=3 busy=5000 reset=4000 busy=20000
	for name in {1..40}; do
		steps+=("busy=$((3 + name % 7))" switch=ComputeBasic idle=4 busy=9 "yield=$((name % 5 + 1))")
		steps+=(busy=3 switch=RenderBasic)
	done
	synth_record 9a49 "$build/metrics/igt/i915" RenderBasic ranges2.gpr span=begin "${steps[@]}" \
		busy=5 span=end
	driver_cli navi31,noise=20 record -s Full -p 100us -d 20ms -o ranges3.gpr 3>figures
	DRIVER_CLI_INSTANT=1 driver_cli navi31,noise=20 record -r 2 -s Cache -p 10us -d 100ms \
		-o ranges4.gpr 3>figures
	for name in ranges{1..4}; do
		gpuperf export "$name.gpr" --to html -o "$name.html"
	done
	browse ranges{1..4}
	for name in ranges{1..4}; do
		agrees_with_report "$name"
	done
}

test_a_page_merges_many_gaps_and_keeps_their_loss() {
	local steps=()

	for i in {1..3000}; do
		steps+=("busy=$((2 + i % 7))" reset=3)
	done
	record Plain rec "${steps[@]}" busy=2
	gpuperf export rec --to html -o page
	equal "$(grep -o '"text":"gap: reset, about [0-9]*' page |
		awk '{ lost += $NF } END { print NR <= 1024, lost }')" '1 9000'
}

tap_main
