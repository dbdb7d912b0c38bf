/* SPDX-License-Identifier: GPL-2.0-only */
/* Inputs that each grow in one way. A recording is called "rec", and what it ran "code". */
#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include <elf.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include "growth.h"
#include "unit/support/synth.h"

#define SET			"RenderBasic"
#define METRICS_IN_A_SET	50

/* As a live source does, give many facts at once, and then the reports of their time. */
#define FACTS_AT_ONCE		256
#define REPORTS_PER_FACT	2

#define CODE_ADDRESS		0x10000
#define CODE_STEP		16
#define MACHINE_INTEL_KERNEL	182

static struct {
	struct synth gpu;
	struct gpuperf_sink *recorder;
	/* The report that the next fact goes with, and the first that has yet to be written. */
	uint64_t now;
	uint64_t written;
	struct gpuperf_fact facts[FACTS_AT_ONCE];
	char texts[FACTS_AT_ONCE][32];
	size_t nr_facts;
} tape;

static inline void tape_start(bool usage)
{
	memset(&tape, 0, sizeof(tape));
	if (usage)
		synth_init_usage(&tape.gpu);
	else
		synth_init(&tape.gpu, SYNTH_DG2, NULL, SET);
	tape.gpu.unit.flags |= usage ? 0 : GPUPERF_UNIT_NAMED_CONTEXTS;
	tape.recorder = synth_recorder("rec", 0, 0);
	synth_announce(&tape.gpu, tape.recorder);
	synth_span(&tape.gpu, tape.recorder, tape.now++, GPUPERF_EVENT_BEGIN, 0);
}

/* Write the facts that wait, and the reports before @tape.now. */
static inline void tape_flush(void)
{
	if (tape.nr_facts)
		synth_facts(&tape.gpu, tape.recorder, tape.facts, tape.nr_facts);
	if (tape.now > tape.written)
		synth_reports(&tape.gpu, tape.recorder, tape.written, tape.now - tape.written,
			      (struct gpuperf_event){});
	tape.nr_facts = 0;
	tape.written = tape.now;
}

static inline uint64_t tape_ns(void)
{
	return synth_time_ns(&tape.gpu, tape.now);
}

/* @number follows the fact's text, if it has one. */
static inline void tape_fact(struct gpuperf_fact fact, unsigned int number)
{
	if (tape.nr_facts == FACTS_AT_ONCE)
		tape_flush();
	if (fact.text) {
		snprintf(tape.texts[tape.nr_facts], sizeof(*tape.texts), "%s%u", fact.text, number);
		fact.text = tape.texts[tape.nr_facts];
	}
	fact.time_ns = tape_ns();
	tape.facts[tape.nr_facts++] = fact;
}

static inline void tape_finish(void)
{
	tape.now++;
	tape_flush();
	synth_span(&tape.gpu, tape.recorder, tape.now - 1, GPUPERF_EVENT_END, 0);
	synth_finish(tape.recorder);
	synth_free(&tape.gpu);
}

/* @count regions go round @names and @threads, in nests of @depth. */
static inline void record_regions(unsigned int count, unsigned int names, unsigned int threads,
				  unsigned int depth)
{
	uint64_t starts_ns[GPUPERF_MAX_OPEN_REGIONS];

	tape_start(false);
	for (unsigned int nest = 0; nest < count / depth; nest++) {
		for (unsigned int edge = 0; edge < 2 * depth; edge++) {
			bool begins = edge < depth;
			unsigned int level = begins ? edge : 2 * depth - 1 - edge;
			unsigned int number = nest * depth + level;

			if (begins)
				starts_ns[level] = tape_ns();
			tape_fact((struct gpuperf_fact){
				.kind = begins ? GPUPERF_FACT_REGION_BEGIN :
						 GPUPERF_FACT_REGION_END,
				.id = number + 1,
				.values = { 1, 1 + nest % threads, level,
					    begins ? 0 : starts_ns[level] },
				.text = "pass",
			}, number % names);
			tape.now += REPORTS_PER_FACT;
		}
	}
	tape_finish();
}

static inline void make_regions(unsigned int count)
{
	record_regions(count, 8, 4, 2);
}

static inline void make_names(unsigned int count)
{
	record_regions(4 * count, count, 1, 1);
}

static inline void make_threads(unsigned int count)
{
	record_regions(10 * count, 8, count, 1);
}

static inline void make_nests(unsigned int depth)
{
	record_regions(20 * depth, depth, 1, depth);
}

static inline void make_markers(unsigned int count)
{
	tape_start(false);
	while (count--) {
		synth_marker(&tape.gpu, tape.recorder, tape.now, "frame");
		tape.now += REPORTS_PER_FACT;
		tape_flush();
	}
	tape_finish();
}

static inline void make_contexts(unsigned int count)
{
	tape_start(false);
	for (unsigned int turn = 0; turn < 10 * count; turn++) {
		tape.gpu.context = 1 + turn % count;
		if (turn < count)
			tape_fact((struct gpuperf_fact){
				.kind = GPUPERF_FACT_CONTEXT, .id = tape.gpu.context,
				.values = { 1000 + turn }, .text = "client",
			}, turn);
		tape.now += REPORTS_PER_FACT;
		tape_flush();
	}
	tape_finish();
}

static inline void tell_of_process(unsigned int id, uint32_t flags)
{
	flags |= GPUPERF_PROCESS_HAS_TIME | GPUPERF_PROCESS_HAS_MEMORY;
	tape_fact((struct gpuperf_fact){
		0, GPUPERF_FACT_PROCESS, GPUPERF_FACT_LASTING, id, { 1000 + id, 0, flags }, "client"
	}, id);
	tape_fact((struct gpuperf_fact){
		0, GPUPERF_FACT_CGROUP, GPUPERF_FACT_LASTING, id, .text = "/user.slice/app-"
	}, id);
}

/* @alive processes use the GPU at each of @readings, and the oldest @replaced of them then end. */
static inline void record_processes(unsigned int readings, unsigned int alive,
				    unsigned int replaced)
{
	unsigned int oldest = 1, next = 1;

	tape_start(true);
	for (; readings--; tape.now++) {
		uint64_t ns = tape.gpu.sampling.period_ns;

		tape_fact((struct gpuperf_fact){
			.kind = GPUPERF_FACT_PROCESSES_READ, .values = { ns, 1, 1 }
		}, 0);
		while (next < oldest + alive)
			tell_of_process(next++, 0);
		for (unsigned int id = oldest; id < next; id++)
			tape_fact((struct gpuperf_fact){
				.kind = GPUPERF_FACT_PROCESS_USAGE, .id = id,
				.values = { 1 + ns / alive * (id % 7) / 7, [GPUPERF_ENGINES] = id },
			}, 0);
		for (unsigned int i = 0; i < replaced; i++)
			tell_of_process(oldest++, GPUPERF_PROCESS_GONE);
	}
	tape_finish();
}

static inline void make_processes(unsigned int count)
{
	record_processes(100, count, 0);
}

static inline void make_brief_processes(unsigned int count)
{
	record_processes(count, 4, 1);
}

/* Record the whole driver on the model. @format gives the arguments of driver_cli. */
__attribute__((format(__printf__, 1, 2)))
static inline void record_model(const char *format, ...)
{
	char arguments[256], command[512];
	va_list args;

	va_start(args, format);
	vsnprintf(arguments, sizeof(arguments), format, args);
	va_end(args);
	snprintf(command, sizeof(command),
		 "DRIVER_CLI_INSTANT=1 " DRIVER_CLI " %s -o rec 3>/dev/null 2>&3", arguments);
	command_run(command, 1);
}

static inline void make_runs(unsigned int count)
{
	record_model("dg2,noise=20 record -s " SET " -p 100us -n 10 -r %u", count);
}

static inline void make_sums(unsigned int count)
{
	record_model("navi31,noise=20 record -s Full -p 20us -n %u", count);
}

static inline FILE *create_file(const char *path)
{
	FILE *file = fopen(path, "w");

	if (!file)
		err(1, "%s", path);
	return file;
}

/* A metric file "xml", with sets from Set0 on. Each metric but the first reads another. */
static inline void write_sets(unsigned int sets, unsigned int metrics)
{
	FILE *file = create_file("xml");

	fputs("<metrics>\n", file);
	for (unsigned int set = 0; set < sets; set++) {
		fprintf(file, "<set name='Set%u' symbol_name='Set%u'>\n", set, set);
		for (unsigned int i = 0; i < metrics; i++) {
			fprintf(file, "<counter symbol_name='Metric%u' data_type='uint64' ",
				set * metrics + i);
			fprintf(file, "units='events' equation='A %u READ %u UMUL", i % 32, i + 1);
			fprintf(file, i ? " $Metric%u UADD'/>\n" : "'/>\n", set * metrics + i / 2);
		}
		fputs("</set>\n", file);
	}
	fputs("</metrics>\n", file);
	fclose(file);
}

static inline void make_sets(unsigned int count)
{
	write_sets(count, METRICS_IN_A_SET);
}

/* The files "names" and "formulas" are lists for -m, with an item for each column. */
static inline void make_columns(unsigned int count)
{
	FILE *names = create_file("names"), *formulas = create_file("formulas");
	struct synth gpu;

	write_sets(1, count);
	synth_init(&gpu, SYNTH_DG2, "xml", "Set0");
	synth_record(&gpu, "rec", 0, 100);
	synth_free(&gpu);
	for (unsigned int i = 0; i < count; i++) {
		fprintf(names, "Metric%u,", i);
		fprintf(formulas, "share%u=Metric%u/Metric0,", i, i);
	}
	fclose(names);
	fclose(formulas);
}

/* The model favours low addresses, so it takes a few samples for each to reach most. */
static inline void record_stalls(unsigned int addresses)
{
	record_model("pvc,stall_ips=%u,workload=1ms:100:1:%u record -u stall -n %u", addresses,
		     CODE_ADDRESS / GPUPERF_STALL_IP_BYTES, 4 * addresses);
}

/* What Mesa prints, for shaders of 100 instructions. */
static inline void make_dump(unsigned int instructions)
{
	FILE *file = create_file("code");

	for (unsigned int i = 0; i < instructions; i++) {
		if (!(i % 100))
			fprintf(file, "Dumping shader asm for FS SIMD16 (src_hash %#x):\n", i + 1);
		fprintf(file, "0x%08x: add(8)   g5<1>F   g4<1,1,0>F   1F   { align1 1Q };\n",
			CODE_ADDRESS + i * CODE_STEP);
	}
	fclose(file);
	record_stalls(instructions);
}

/*
 * ocloc would take minutes over this much. A program for this processor has the same debug
 * information, and needs only the number of its machine changed.
 */
static inline void compile_code(unsigned int functions, unsigned int calls)
{
	const uint16_t machine = MACHINE_INTEL_KERNEL;
	FILE *file = create_file("code.c");
	char command[256];

	fputs("int sum;\n", file);
	fputs("static inline __attribute__((always_inline)) void add(void) { sum++; }\n", file);
	for (unsigned int function = 0; function < functions; function++) {
		fprintf(file, "void kernel%u(void) {\n", function);
		for (unsigned int i = 0; i < calls; i++)
			fputs("add();\n", file);
		fputs("}\n", file);
	}
	fclose(file);
	snprintf(command, sizeof(command),
		 "cc -g -nostdlib -static -Wl,-e,kernel0,-Ttext=%#x code.c -o code", CODE_ADDRESS);
	command_run(command, 1);

	file = fopen("code", "r+");
	if (!file || fseek(file, offsetof(Elf64_Ehdr, e_machine), SEEK_SET) ||
	    !fwrite(&machine, sizeof(machine), 1, file) || fclose(file))
		err(1, "code");
	record_stalls(functions * calls);
}

static inline void make_functions(unsigned int count)
{
	compile_code(count, 5);
}

static inline void make_inlined_calls(unsigned int count)
{
	compile_code(1, count);
}

/* Ten times each usual count is within the limits that the manual gives. */
static const struct input regions = { "regions", 2, 5000, make_regions };
static const struct input region_names = { "names of regions", 2, 400, make_names };
static const struct input region_threads = { "threads", 2, 400, make_threads };
static const struct input region_nests = { "levels of regions", 2, 100, make_nests };
static const struct input markers = { "markers", 2, 2000, make_markers };
static const struct input contexts = { "named contexts", 2, 400, make_contexts };
static const struct input processes = { "processes at once", 2, 200, make_processes };
static const struct input brief_processes = { "processes in turn", 2, 3000, make_brief_processes };
static const struct input runs = { "runs", 2, 100, make_runs };
static const struct input spm_sums = { "sums of SPM samples", 10, 400, make_sums };
static const struct input metric_sets = { "sets", 2, 100, make_sets };
static const struct input columns = { "metrics", 2, 100, make_columns };
static const struct input dump = { "instructions", 10, 10000, make_dump };
static const struct input functions = { "functions", 2, 200, make_functions };
static const struct input inlined_calls = { "inlined calls", 10, 1000, make_inlined_calls };

#endif /* BENCH_INPUTS_H */
