# SPDX-License-Identifier: GPL-2.0-only
# For scripts/layers: print the includes that point up, and write every
# dependency of one folder on another to the file "edges".

function complain(text) {
	print FILENAME ":" FNR ": " text
	failed = 1
}

function directory(path) {
	sub(/\/[^\/]*$/, "", path)
	return path
}

function tidy(path) {
	while (sub(/[^\/]+\/\.\.\//, "", path))
		continue
	return path
}

# A public header counts as part of the folder that implements it.
function folder_of(path,    name) {
	if (path !~ /^tools\/lib\/include\//)
		return directory(path)
	name = path
	gsub(/.*\/|\.h$/, "", name)
	if (!(name in home))
		complain("scripts/layers gives no layer for " path)
	return "tools/lib/" home[name]
}

function layer_of(folder,    layer) {
	for (layer in is_layer)
		if (index(folder "/", layer "/") == 1)
			return layer
}

BEGIN {
	for (i = 1; i < ARGC; i++)
		exists[ARGV[i]]
	for (i = split(public, words); i; i--) {
		split(words[i], pair, "=")
		home[pair[1]] = pair[2]
	}
	for (s = split(stacks, lines, "\n"); s; s--)
		for (i = split(lines[s], words); i; i--) {
			is_layer[words[i]]
			for (j = i; j; j--)
				allowed[words[i], words[j]]
		}
	nr_roots = split("tools/lib/include tools/lib tools drivers/gpuperf", roots)
}

/^#include/ {
	name = substr($2, 2, length($2) - 2)
	header = $2 ~ /^"/ ? tidy(directory(FILENAME) "/" name) : ""
	for (i = 1; !(header in exists) && i <= nr_roots; i++)
		header = roots[i] "/" name
	if (!(header in exists))
		next

	from = folder_of(FILENAME)
	to = folder_of(header)
	is_public = header ~ /^tools\/lib\/include\//
	if (layer_of(from) == "")
		complain("scripts/layers has no layer for " from)
	else if (!((layer_of(from), layer_of(to)) in allowed))
		complain("includes " header ", which is above " layer_of(from))
	else if (from ~ /^tools\/gpuperf/ && to ~ /^tools\/lib/ && !is_public)
		complain("includes " header ", which is private to the library")
	else if (!is_public || layer_of(from) != layer_of(to))
		print from, to >edges
}

END {
	exit failed
}
