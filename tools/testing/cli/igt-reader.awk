# SPDX-License-Identifier: GPL-2.0-only
# Compare "gpuperf report --each --format csv" with the "-r -c all" of one of IGT's
# readers, which prints six decimals.

function complain(text) {
	if (++wrong <= 20)
		print text
}

FNR == NR {
	for (i = 1; i <= NF; i++) {
		if (FNR == 1)
			name[i] = $i
		else
			ours[FNR - 1, name[i]] = $i
	}
	rows = FNR - 1
	next
}

/^hw_id=/ { in_totals = 1 }
/^ report[0-9]+ =/ { in_totals = 0; row++ }

/^   [A-Za-z0-9_]+: / && !in_totals {
	metric = substr($1, 1, length($1) - 1)
	if (index(excused, " " metric " "))
		next

	compared++
	nonzero += $2 != 0
	mine = ours[row, metric]
	if (mine == "" || (mine - $2) ^ 2 > ($2 ~ /\./ ? 1e-6 + 1e-12 * $2 : 0) ^ 2)
		complain("report " row ", " metric ": gpuperf has " mine ", IGT has " $2)
}

END {
	if (row != rows || rows < 100 || compared < 20 * rows || nonzero < compared / 2)
		complain(rows " rows against " row ", with " compared " values, " nonzero " not zero")
	exit wrong > 0
}
