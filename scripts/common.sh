# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Paths and helpers that every script shares. Source it; do not run it.

set -euo pipefail

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$(realpath -m "${GPUPERF_BUILD:-$top/build}")
cache=${GPUPERF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gpuperf}
# As make knows it: relative, since make cannot name a path with a space.
relative_build=$(realpath -m --relative-base="$top" "$build")
export top build cache
# modinfo and depmod are not on an ordinary user's path.
PATH=$PATH:/usr/sbin:/sbin

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# lock NAME: wait for whoever else is making NAME; held until the script ends.
lock() {
	local fd

	mkdir -p "$cache/locks"
	exec {fd}>"$cache/locks/${1//\//_}"
	flock "$fd"
}

# step TITLE COMMAND...: run a long command quietly, with a sign of life every
# 20 seconds. Its output is shown only if it fails.
step() {
	local title=$1 log start=$SECONDS status
	shift

	say "$title"
	log=$(mktemp)
	# Testing the command's status directly would switch "set -e" off within it.
	{
		set +e
		(set -e && "$@") >"$log" 2>&1 </dev/null
		echo $? >"$log.status"
	} | until read -rt 20 || (($? <= 128)); do
		say "  $((SECONDS - start)) s: $(tail -n 1 "$log" | cut -c 1-70)"
	done
	status=$(<"$log.status")
	rm "$log.status"
	if ((status)); then
		tail -n 40 "$log" >&2
		die "failed: $title (the whole log is in $log)"
	fi
	rm "$log"
}

# digest FILE...: a short name for the files' contents, to key the cache.
digest() {
	cat "$@" | sha256sum | cut -c 1-12
}

# Prints nothing on other distributions, whether or not they have apt.
debian_mirror() {
	command -v apt-get >/dev/null || return 0
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' |
		sort -u | sed -n 1p
}

# debian_apt SUITE COMMAND ARGS...: run apt-get or apt-cache on SUITE's source
# and binary packages, through the mirror that the system already uses. The
# lists are private, so this needs no privilege and changes nothing.
debian_apt() {
	local suite=$1 command=$2 dir=$cache/apt/$1 mirror kind
	local options=(-o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$dir/parts"
		-o Dir::State::Lists="$dir/lists" -o Dir::State::status=/dev/null
		-o Dir::Cache="$dir/cache" -o APT::Sandbox::User="$(id -un)")
	shift 2

	[[ $suite != *-backports ]] || options+=(-o "APT::Architectures=amd64,arm64")

	# Mirrors drop superseded versions, so lists older than a day are renewed.
	if [[ -z $(find "$dir/updated" -mtime 0 2>/dev/null) ]]; then
		mkdir -p "$dir"/{parts,lists/partial,cache/archives/partial}
		mirror=$(debian_mirror)
		[[ -n $mirror ]] || die "this needs Debian, and 'apt-get update' to have run"
		for kind in deb deb-src; do
			echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
				"$mirror $suite main"
		done >"$dir/parts/debian.list"
		apt-get -qq "${options[@]}" --error-on=any update >&2 || return
		touch "$dir/updated"
	fi
	"$command" -qq "${options[@]}" "$@"
}

# unpack_debs DIR PACKAGE...: unpack binary packages into DIR without installing them.
unpack_debs() {
	local dir=$1 deb
	shift

	mkdir -p "$dir/debs"
	(cd "$dir/debs" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@")
	for deb in "$dir"/debs/*.deb; do
		dpkg-deb -x "$deb" "$dir"
	done
	rm -r "$dir/debs"
}

# submake ARGUMENT...: run the project's make quietly, whoever called this script,
# and never beside another's.
submake() {
	mkdir -p "$build"
	env -u MAKEFLAGS -u MAKELEVEL flock -o "$build/.lock" make -s -C "$top" -j"$(nproc)" \
		B="$relative_build" "$@" >&2 </dev/null
}
