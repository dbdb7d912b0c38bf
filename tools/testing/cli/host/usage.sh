#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The command line's help, errors, man pages and completion.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

verbs() {
	gpuperf --help | sed -n '/^Verbs/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# refuses REGEX ARGUMENT...
refuses() {
	run 2 gpuperf "${@:2}"
	has err "^gpuperf: .*$1"
	[[ ! -s out ]] || fail "a mistake gave output"
}

# offers WORD...: the completions of the last word.
offers() {
	(
		set +eEo pipefail
		trap - ERR
		# shellcheck source=/dev/null
		. /usr/share/bash-completion/bash_completion
		# shellcheck source=tools/gpuperf/gpuperf.bash
		. "$top/tools/gpuperf/gpuperf.bash"
		COMP_WORDS=(gpuperf "$@") COMP_CWORD=$# COMP_LINE="gpuperf $*" COMPREPLY=()
		COMP_POINT=${#COMP_LINE}
		_gpuperf gpuperf
		echo "${COMPREPLY[*]}"
	)
}

test_every_verb_and_option_is_in_help_and_the_man_page() {
	local verb option

	equal "$(verbs | sort | xargs)" \
		"attach detach diff doctor export index list mark record report serve sim stat top"
	for page in "$top"/tools/gpuperf/man/*; do
		empty "$(groff -man -ww -z "$page" 2>&1)"
	done
	groff -man -Tascii -P-cbou "$top/tools/gpuperf/man/gpuperf.1" >page
	for verb in $(verbs); do
		run 0 gpuperf "$verb" --help
		has out "gpuperf $verb"
		has out '^Examples:'
		has page "^ +$verb( |$)"
		for option in $(grep -oE '^ +(-., )?--[a-z-]+' out | tr -d ' '); do
			has page "^ +${option/,/, }( |$)"
		done
	done
	equal "$(gpuperf --version)" "gpuperf $(<"$top/VERSION")"
}

test_mistakes_are_named() {
	refuses "did you mean 'stat'" stta
	refuses "did you mean '--per-context'" stat --per-contxt
	refuses "did you mean 'json'" stat --format jsno
	refuses "did you mean 'metrics'" list metric
	refuses "list has no option --period" list -p 1ms
	refuses "no option -X" stat -X
	refuses "--duration takes TIME" stat -d
	refuses "--each takes no value" stat --each=1
	refuses "'5' is not a duration.*100ms" stat -d 5
	refuses "more than 0" stat -I 0
	refuses "whole number" stat -n -1
	refuses "too large" stat --ring-size 8G
	refuses "with commas" stat -s A -s B
	refuses "put -- before a command" stat sleep 1
	refuses "no command follows" stat --
	refuses "needs --output" record
	refuses "must end after it starts" report file --time 2s,1s
	refuses 'no verb .\\x1b\[2J' $'\e[2J'
}

test_a_full_disk_is_an_error() {
	run 1 sh -c 'gpuperf --help >/dev/full'
	has err "No space left"
}

test_completion() {
	equal "$(offers re)" "record report"
	equal "$(offers stat --per-)" "--per-context --per-instance --per-process"
	equal "$(offers stat --format o)" "openmetrics"
	empty "$(offers stat -d '')"
	equal "$(offers list '')" "devices metrics sets"

	# shellcheck disable=SC2317
	gpuperf() { printf '%s\n' device,set 0,RenderBasic 0,ComputeBasic "0,R\$(touch>ran)"; }
	equal "$(offers stat -s ComputeBasic,r)" "ComputeBasic,RenderBasic"
	[[ ! -e ran ]] || fail "a set's name was run"
}

tap_main
