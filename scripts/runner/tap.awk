# SPDX-License-Identifier: GPL-2.0-only
# Judge one suite's TAP, given its exit status in "status" (empty if it never
# ended). Prints "PASSED FAILED", then a line for each failure. Whatever keeps
# a planned test from passing is a failure, and so is planning none.

function fail(why) {
	reasons = reasons why "\n"
	failed++
}

/^1\.\.[0-9]+/ {
	planned += substr($1, 4)
}

/^(not )?ok( |$)/ {
	ran++
	if (/^ok/ && toupper($0) !~ /# *(SKIP|TODO|XFAIL)/)
		passed++
	else
		fail($0)
}

# A skipped part leaves its KTAP parent "ok".
/^ +ok .*# SKIP/ || /^Bail out!/ {
	fail($0)
}

END {
	if (status == "")
		fail("never finished")
	else if (status == 124)
		fail("timed out")
	else if (ran != planned)
		fail("planned " planned + 0 " tests, but ran " ran + 0 " (exit status " status ")")
	else if (!ran)
		fail("ran no test (exit status " status ")")
	else if (status != 0 && !failed)
		fail("exit status " status)
	printf "%d %d\n%s", passed, failed, reasons
}
