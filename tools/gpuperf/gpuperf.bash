# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Bash completion for gpuperf. Verbs, options and names come from the program itself.

# _gpuperf_list TOPIC COLUMN: names for the GPU and metric file that are on the line so far.
_gpuperf_list() {
	local i options=()

	for ((i = 2; i < cword - 1; i++)); do
		case $1:${words[i]} in
		devices:*) ;;
		*:-D | *:--device | *:--metrics-file | metrics:-s | metrics:--set)
			options+=("${words[i]}" "${words[i + 1]}")
			;;
		esac
	done
	"${words[0]}" list "$1" "${options[@]}" -q --format csv 2>/dev/null | cut -d , -f "$2" |
		tail -n +2
}

# _gpuperf_offer WORDS: complete the last item of a list. Names come from files, so they
# do not go through "compgen -W", which would expand them.
_gpuperf_offer() {
	local word item=${cur##*,}

	while read -r word; do
		[[ $word =~ ^[[:alnum:]_:.@-]+$ && ${word,,} == "${item,,}"* ]] || continue
		COMPREPLY+=("${cur%"$item"}$word")
	done < <(tr -s '[:space:]' '\n' <<<"$1" | sort -u)
	__ltrim_colon_completions "$cur"
}

_gpuperf_operand() {
	case ${words[1]}:$prev in
	list:*) _gpuperf_offer "devices sets metrics" ;;
	sim:sim) _gpuperf_offer "add remove" ;;
	sim:add) _gpuperf_offer "$(cat /sys/kernel/config/gpuperf-sim/models 2>/dev/null)" ;;
	sim:remove) _gpuperf_offer "$(_gpuperf_list devices 1)" ;;
	attach:* | detach:*) _gpuperf_offer "all $(_gpuperf_list devices 5,10 | tr , ' ')" ;;
	report:* | export:* | diff:* | index:*) _filedir ;;
	esac
}

_gpuperf() {
	local cur prev words cword split i help
	_init_completion -s -n : || return

	if ((cword == 1)); then
		_gpuperf_offer "$("$1" --help | sed -n '/^Verbs/,/^$/s/^  \([a-z]*\) .*/\1/p')"
		return
	fi
	for ((i = 2; i < cword; i++)); do
		if [[ ${words[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	help=$("$1" "${words[1]}" --help 2>/dev/null | sed -n '/^Options/,/^$/p')
	case $prev in
	-D | --device) _gpuperf_offer "all $(_gpuperf_list devices 1)" ;;
	-u | --unit) _gpuperf_offer "all drm $(_gpuperf_list devices 8)" ;;
	-s | --set) _gpuperf_offer "$(_gpuperf_list sets 2)" ;;
	-m | --metrics) _gpuperf_offer "$(_gpuperf_list metrics 2)" ;;
	--format) _gpuperf_offer "table csv json openmetrics" ;;
	--to) _gpuperf_offer "perfetto html folded i915-perf xe-perf" ;;
	--clock) _gpuperf_offer "monotonic boottime raw" ;;
	-o | --output | --metrics-file | --code | --if-listed) _filedir ;;
	*)
		# Nothing can be offered for a number or a time.
		[[ $split == true || $help =~ ("$prev, --"[a-z-]+|" $prev")\ [A-Z] ]] && return
		if [[ $cur == -* ]]; then
			_gpuperf_offer "$(grep -oE '^ +(-., )?--[a-z-]+' <<<"$help" | tr , ' ')"
		else
			_gpuperf_operand
		fi
		;;
	esac
}

complete -F _gpuperf gpuperf
