#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# EU stall samples by kernel, instruction and source line.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

source_file=$top/tools/testing/data/kernels.cl

# on_pvc ADDRESS COUNT VERB [OPTION]...: samples at 2 x COUNT addresses, 8 bytes apart.
on_pvc() {
	local ip=$(($1 / 8))

	DRIVER_CLI_INSTANT=1 driver_cli "pvc,stall_ips=$2,workload=1ms:100:1:$ip/1ms:100:1:$((ip + 1))" \
		"${@:3}" -u stall -d 10ms 3>/dev/null
}

compile() {
	cp "$source_file" k.cl
	ocloc compile -q -file k.cl -device pvc -output k -output_no_suffix "$@"
	[[ -e k.bin ]] || mv k k.bin
}

# The debug data has an ELF file for each kernel, in order. Cut out the last.
cut_out_wave() {
	tail -c "+$(($(grep -obUaP '\x7fELF' k.bin | tail -n 1 | cut -d : -f 1) + 1))" k.bin >wave.elf
}

# agrees_with_addr2line FILE LOAD_ADDRESS [OPTION]...: for each address of "wave" in "out".
agrees_with_addr2line() {
	jq -r '.hotspots[] | select(.kernel == "wave") |
		"\(.address) \(.function // "??") \(.file // "??"):\(.line // "?")"' out | sort >ours
	while read -r address _; do
		echo "$address" "$(addr2line -f -e "$1" "${@:3}" "$(printf %x $((address - $2)))" |
			sed 's/ (discriminator.*//; s/.*:[?0]$/??:?/' | paste -sd ' ')"
	done <ours >theirs
	same ours theirs
}

write_dump() {
	cat <<-'END'
		MESA-INTEL: warning: something else
		0x00001000 is not an instruction

		Dumping shader asm for VS (src_hash 0xabc):

		0x00001000: mov(8)          g2<1>UD         g1<8;8,1>UD                     { align1 1Q };
		0x00001010: send(8)         g4UD            g2UD            nullUD          0x02106e00
		                            ugm MsgDesc: ( load, a32 )  mlen 1 rlen 1 { align1 1Q $0 };

		Dumping shader asm for FS SIMD16 (src_hash 0x1f):


		LABEL0:
		0x00001020: add(8)          g5<1>F          g4<1,1,0>F      1F              { compacted };
		0x00001040: =cmd(1)         "x";
		0x00001028: nop;
	END
}

test_an_opencl_kernel_has_the_lines_of_addr2line() {
	compile -options -g
	cut_out_wave
	on_pvc 0x10400 40 record -o rec

	for code in k.bin@scale=0x10000,k.bin@wave=0x10400 k.dbg@wave=ffff00010400 wave.elf@0x10400; do
		run 0 gpuperf report rec --code "$code" --format json
		agrees_with_addr2line wave.elf 0x10400
	done
	# Every 8 bytes of the kernel were sampled, and the loop's line was among them.
	equal "$(wc -l <ours)" $((0x$(readelf -SW wave.elf | awk '/ \.text/ { print $7 }') / 8))
	has ours " bend $PWD/k.cl:7$"
	jq -e '.metrics.samples as $all | (.kernels | map(.samples) | add) == $all and
		(.kernels | map(.kernel)) == ["wave", null] and
		(.lines[] | select(.line == 7) | .sbid) == (.hotspots | map(select(.line == 7).sbid) | add)' out

	run 0 gpuperf report rec --code wave.elf@0x10400
	has out '% +[0-9]+ +[0-9]+% [a-z_]+, .* k\.cl:7 in bend$'
	has out 'sbid +waiting for memory'
	lacks out '.{81}'
	run 0 gpuperf export rec --code wave.elf@0x10400 --to folded -o -
	has out "^wave;$PWD/k.cl:23;bend;$PWD/k.cl:7;0x10[0-9a-f]{3};sbid: waiting [a-z, ]+ [1-9][0-9]*$"
	equal "$(awk '{ all += $NF } END { print all }' out)" \
		"$(gpuperf report rec --format json | jq .metrics.samples)"
}

# Debian's ocloc writes no debug information into a zebin. An object for this processor has the
# same shape, and needs only the machine and the numbers of its relocations changed.
test_a_zebin_is_relocated() {
	sed 's/kernel //; s/global //g; s/size_t i = .*/int i = where;/; s/native_sin/__builtin_fabsf/
		1s/.*/int where;/' "$source_file" >k.c
	cc -c -g -gdwarf-4 -O1 -ffunction-sections k.c
	python3 - <<-'END'
		import struct
		elf = bytearray(open("k.o", "rb").read())
		struct.pack_into("<H", elf, 18, 205)
		(table,), (count,) = struct.unpack_from("<Q", elf, 40), struct.unpack_from("<H", elf, 60)
		for section in range(table, table + 64 * count, 64):
		    kind, start, size = struct.unpack_from("<4xI16xQQ", elf, section)
		    for entry in range(start, start + size if kind == 4 else start, 24):
		        elf[entry + 8] = {1: 1, 10: 2}.get(elf[entry + 8], 0)
		open("k.zebin", "wb").write(elf)
		for section in range(table, table + 64 * count, 64):
		    kind, target = struct.unpack_from("<4xI36xI", elf, section)
		    if kind == 4:
		        struct.pack_into("<QQ", elf, table + 64 * target + 24, table, 64 * count)
		open("onto-headers", "wb").write(elf)
	END
	on_pvc 0x2000 8 record -o rec
	run 0 gpuperf report rec --code k.zebin@wave=0x2000,k.zebin@scale=0x1000 --format json
	agrees_with_addr2line k.o 0x2000 -j .text.wave
	has ours ' bend '
	run 1 gpuperf report rec --code onto-headers@wave=0x2000
	has err 'damaged or cut short'

	compile --format zebin
	run 0 gpuperf report rec --code k.bin@wave=0x2000 --format json
	jq -e '.kernels[0].kernel == "wave" and .kernels[0].percent == 100' out
	has err 'no debug information'
}

test_a_dump_names_shaders_and_instructions() {
	on_pvc 0x1000 5 record -o rec
	write_dump >dump
	{ printf '\xef\xbb\xbf'; write_dump | tail -n +4 | sed 's/$/\r/'; } >'saved, @again'

	for code in dump 'saved, @again'; do
		run 0 gpuperf report rec --code "$code" --format json
		equal "$(jq -r '.hotspots | sort_by(.address)[] | select(.kernel) |
			[.ip, .address, .kernel, .offset, .instruction] | join("|")' out)" "$(cat <<-'END'
			0x200|0x1000|VS 0xabc|0|mov(8) g2<1>UD g1<8;8,1>UD { align1 1Q }
			0x202|0x1010|VS 0xabc|16|send(8) g4UD g2UD nullUD 0x02106e00 ugm MsgDesc: ( load, a32 ) mlen 1 rlen 1 { align1 1Q $0 }
			0x204|0x1020|VS 0xabc|32|add(8) g5<1>F g4<1,1,0>F 1F { compacted }
			0x205|0x1028|VS 0xabc|40|nop
			0x208|0x1040|FS SIMD16 0x1f|0|=cmd(1) "x"
		END
		)"
	done
	run 0 gpuperf report rec --code dump --format csv
	has out ',address,kernel,offset,instruction,file,line,function$'
	has out ",0x1040,FS SIMD16 0x1f,0,\"'=cmd\\(1\\) \"\"x\"\"\",,,$"
	run 0 gpuperf export rec --code dump --to folded -o -
	has out '^VS 0xabc;0x1000 mov\(8\) g2<1>UD g1<8,8,1>UD \{ align1 1Q \};active: '
	has out '^\[unknown\];0x1008;'

	write_dump | sed 's/0xabc/0xdef/' >>dump
	run 0 gpuperf report rec --code dump --format json
	has err 'were loaded at the same addresses'
	equal "$(jq -c '[.kernels[].kernel] | sort' out)" '[null,"FS SIMD16 0x1f"]'
}

test_wrong_code_is_refused_with_a_remedy() {
	local code words

	on_pvc 0x1000 5 record -o rec
	compile
	mv k.bin plain.bin
	compile -options -g
	cut_out_wave
	write_dump >dump
	head -c 3000 k.dbg >cut.dbg
	head -c 3000 k.bin >cut.bin
	while read -r code words; do
		run 1 gpuperf report rec --code "$code"
		has err "$words"
		empty "$(<out)"
	done <<-END
		missing cannot read missing: No such file
		. Is a directory
		k.cl INTEL_DEBUG=shaders-lineno
		/dev/null INTEL_DEBUG=shaders-lineno
		/bin/true@0 not for an Intel GPU
		plain.bin@0 compile it with -g
		cut.dbg@0 damaged or cut short
		cut.bin@0 damaged or cut short
		wave.elf name it as wave.elf@ADDRESS
		k.bin@0x1000 k.bin@KERNEL=ADDRESS for each that ran of scale, wave
		k.bin@wav=0x1000 has no such kernel
		wave.elf@0x1004 multiple of 8
		wave.elf@-8 is no load address
		dump@0x1000 has its own addresses
	END
	run 0 gpuperf report rec --code wave.elf@0x200
	has err 'most stall samples lie in no kernel of --code'

	# What was sampled is not thrown away.
	run 1 on_pvc 0x1000 5 stat --code missing
	has out ' 0x1000$'
	has err 'cannot read missing'
	run 1 gpuperf export "$top/tools/testing/data/version-1.gpr" -u oag --to folded -o stacks
	has err 'record with -u stall'
}

tap_main
