// SPDX-License-Identifier: GPL-2.0-only
/* Catalogs: both dialects of XML, the search for a file, covers, and every upstream set. */

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "metrics/catalog.h"
#include "metrics/serial.h"
#include "support/desk.h"

#define OWN	"tools/testing/data/metrics.xml"
#define MDAPI	"tools/testing/data/mdapi.xml"

static struct gpuperf_catalog *catalog;
static struct gpuperf_set *set;
static const struct gpuperf_set_info *info;

static int release(void **state)
{
	gpuperf_catalog_close(catalog);
	gpuperf_set_free(set);
	catalog = NULL;
	set = NULL;
	return 0;
}

static void load(const struct gpuperf_gpu *gpu, const char *path, const char *name)
{
	release(NULL);
	assert_ok(gpuperf_catalog_open(gpu, 0, path, &catalog));
	assert_ok(gpuperf_catalog_load(catalog, name, &set));
	info = gpuperf_set_describe(set);
}

static const struct gpuperf_metric *metric(const char *symbol)
{
	assert_ok(gpuperf_set_find(set, symbol));
	return gpuperf_set_metric(set, gpuperf_set_find(set, symbol));
}

#define assert_entries(...) \
	do { \
		const struct gpuperf_register wanted_[] = { __VA_ARGS__ }; \
		assert_int_equal(info->nr_entries, DESK_COUNT(wanted_)); \
		assert_memory_equal(info->entries, wanted_, sizeof(wanted_)); \
	} while (0)

static void availability_hides_metrics_and_registers(void **state)
{
	load(desk_intel("mtlgt3", 0xff), OWN, "first");
	assert_int_equal(info->nr_metrics, 4);
	assert_entries({ 0x9888, 2 }, { 0x9888, 1 }, { 0x9888, 1 }, { 0xd900, 0xffffffff });

	load(desk_intel("mtlgt3", 0x0f), OWN, "First");
	assert_int_equal(info->nr_metrics, 2);
	assert_int_equal(info->nr_entries, 3);
	assert_refused(gpuperf_set_find(set, "Buzy"), ENOENT, "did you mean 'Busy'");
	assert_refused(gpuperf_catalog_load(catalog, "Secnd", &set), ENOENT,
		       "did you mean 'Second'");
}

static void a_set_survives_a_recording(void **state)
{
	const struct gpuperf_gpu *gpu = desk_intel("mtlgt3", 0xf);
	size_t size;
	char *text;

	load(gpu, OWN, "First");
	assert_ok(gp_set_serialize(set, &text, &size));
	release(NULL);
	assert_refused(gp_set_deserialize(text, size - 5, gpu, 0, &set), EINVAL, "not valid XML");
	assert_ok(gp_set_deserialize(text, size, gpu, 0, &set));
	free(text);

	info = gpuperf_set_describe(set);
	assert_string_equal(info->name, "Caf\xc3\xa9 & \"more\"");
	assert_string_equal(info->guid, "1234");
	assert_entries({ 0x9888, 2 }, { 0x9888, 1 }, { 0x9888, 1 });
	assert_string_equal(metric("busy")->description, "a < b\nc");
	assert_string_equal(metric("busy")->units, "percent");
	assert_true(metric("busy")->max == 100);
}

static void sets_know_their_unit_format_and_safe_period(void **state)
{
	const struct gpuperf_gpu *gpu = desk_intel("mtlgt3", 0xff);

	load(gpu, OWN, "Media");
	assert_int_equal(info->unit, GPUPERF_UNIT_OAM);
	assert_int_equal(info->format, GPUPERF_FORMAT_MPEC8U32_B8_C8);

	/* 40 bits at two counts for each of 128 EUs last as long as 32 bits at one. */
	load(gpu, OWN, "Second");
	assert_int_equal(info->format, GPUPERF_FORMAT_A24U40_A14U32_B8_C8);
	assert_int_equal(gpuperf_set_safe_period(set, gpu), 0xffffffff);
	load(gpu, OWN, "Basic");
	assert_true(info->builtin);
	assert_int_equal(gpuperf_set_safe_period(set, gpu), 0xffffffff / 8);

	load(desk_intel("ptl", 0xfff), "build/metrics", "MediaSet2");
	assert_int_equal(info->unit, GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, 1));
	gpuperf_set_free(set);
	assert_ok(gpuperf_catalog_default(catalog, GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, 2), &set));
	assert_string_equal(gpuperf_set_describe(set)->symbol, "MediaClocks");
}

static void the_file_must_be_for_the_chip(void **state)
{
	assert_refused(gpuperf_catalog_open(desk_intel("mtlgt2", 1), 0, OWN, &catalog), EINVAL,
		       ":4: these sets are for MTLGT3, but the GPU is mtl; it needs oa-mtlgt2.xml");
	assert_refused(gpuperf_catalog_open(desk_intel("lnl", 1), 0, MDAPI, &catalog), EINVAL,
		       "for MTLGT3");
	assert_refused(gpuperf_catalog_open(desk_intel("lnl", 1), 0, "tools", &catalog), ENOENT,
		       "has no oa-lnl.xml");

	load(desk_intel("arlgt2", 1), "build/metrics/igt/i915", "RenderBasic");
	assert_non_null(strstr(gpuperf_catalog_path(catalog), "oa-mtlgt3.xml"));
	setenv("GPUPERF_METRICS_PATH", "tools:build/metrics", 1);
	load(desk_intel("pvc", 1), NULL, "TestOa");
	unsetenv("GPUPERF_METRICS_PATH");
	assert_string_equal(gpuperf_catalog_path(catalog), "build/metrics/igt/xe/oa-pvc.xml");
}

/* Intel's library gives these parts other multiplexer and EU settings than Alder Lake P. */
static void a_related_chip_s_file_gives_only_fixed_counters(void **state)
{
	load(desk_intel("adl", 0x3f), "build/metrics", "RenderBasic");
	assert_true(metric("EuActive") && metric("SamplerBottleneck") && !info->notice);

	release(NULL);
	assert_ok(desk_load(desk_intel("adl", 0x3f), "<set symbol_name='S' chipset='ADLP'/>", "S",
			    &set));

	load(desk_intel("adls", 0x3), "build/metrics", "RenderBasic");
	assert_true(metric("GpuBusy") && metric("VsThreads") && metric("RasterizedPixels"));
	assert_refused(gpuperf_set_find(set, "EuActive"), ENOENT, "no metric");
	assert_refused(gpuperf_set_find(set, "SamplerBottleneck"), ENOENT, "no metric");
	assert_non_null(strstr(info->notice, "differ on this chip"));
	assert_non_null(strstr(info->notice, "EuActive"));
}

static void bad_files_are_refused(void **state)
{
	static const char *const cases[][2] = {
		{ "", "is empty" },
		{ "a,b\n", ":1: not valid XML" },
		{ "<html/>", "no metric sets" },
		{ "<m>\n<set symbol_name='S'>", ":2: not valid XML" },
		{ "\n<!DOCTYPE m [<!ENTITY a 'aa'>]><m>&a;</m>", ":2: a metric file may not" },
		{ "<m><set/></m>", "no symbol name" },
		{ "<set symbol_name='S' oa_format='576B_PEC64LL'/>", "no report format" },
		{ "<set symbol_name='S'><set symbol_name='T'/></set>", "inside set S" },
		{ "<set symbol_name='S'><register address='0x1g' value='0'/></set>", "'0x1g'" },
		{ "<set symbol_name='S'><register address='4' value='100000000'/></set>",
		  "32-bit" },
		{ "<set symbol_name='S'><counter symbol_name='X' data_type='float'/></set>",
		  "no equation" },
	};
	const struct gpuperf_gpu *gpu = desk_intel("mtlgt3", 1);
	static char huge[3 << 20];

	for (size_t i = 0; i < DESK_COUNT(cases); i++)
		assert_refused(desk_load(gpu, cases[i][0], "S", &set), EINVAL, cases[i][1]);

	for (size_t i = 0; i < 33; i++)
		memcpy(huge + 3 * i, "<a>", 4);
	assert_refused(desk_load(gpu, huge, "S", &set), E2BIG, "32 deep");
	memset(stpcpy(huge, "<a b='"), 'c', sizeof(huge) - 7);
	assert_refused(desk_load(gpu, huge, "S", &set), E2BIG, "over 1 MiB");
}

static void a_cover_takes_few_sets(void **state)
{
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];

	load(desk_intel("mtlgt3", 0xf), OWN, "First");
	assert_int_equal(gpuperf_catalog_cover(catalog, 0, "clocks, busy,READS,writes", sets), 2);
	assert_string_equal(gpuperf_set_describe(sets[0])->symbol, "Second");
	assert_string_equal(gpuperf_set_describe(sets[1])->symbol, "First");
	gpuperf_set_free(sets[0]);
	gpuperf_set_free(sets[1]);

	assert_refused(gpuperf_catalog_cover(catalog, 0, "Busy,Raeds", sets), ENOENT, "'Reads'");
	assert_refused(gpuperf_catalog_cover(catalog, 0, "Slice1", sets), ENOENT, "not available");
	assert_refused(gpuperf_catalog_cover(catalog, GPUPERF_UNIT_OAG, "Frames", sets), ENOENT,
		       "not available");
}

static void mdapi_is_read_directly(void **state)
{
	static const char pec[] =
		"<MetricSet SymbolName='S' ReportType='576B_PEC64LL'>\n"
		"<Metric SymbolName='M' SnapshotReportReadEquation='qw@0x218'\n"
		"DeltaReportReadEquation='qw@0x208'/></MetricSet>";
	static const char *const equations[][2] = {
		{ "GpuTime", "GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV" },
		{ "Busy", "A 0 READ 100 UMUL GPU_CLOCK 0 READ FDIV" },
		{ "Half", "$Busy 0.5 FMUL" }, { "BusyClocks", "A 0 READ" },
		{ "Eu_0", "A 7 READ 100 UMUL GPU_CLOCK 0 READ $EuCoresTotalCount UMUL FDIV" },
		{ "Bytes", "B 1 READ 64 UMUL" },
	};
	const struct gpuperf_gpu *gpu = desk_intel("mtlgt3", 0xff);

	load(gpu, MDAPI, "Render");
	assert_int_equal(info->nr_metrics, DESK_COUNT(equations) + 2);
	for (size_t i = 0; i < DESK_COUNT(equations); i++)
		assert_string_equal(metric(equations[i][0])->equation, equations[i][1]);
	assert_string_equal(metric("Busy")->units, "percent");
	assert_string_equal(strrchr(info->notice, ':'),
			    ": Level, Mismatch, Beyond, Unknown, Field, Maybe");
	assert_entries({ 0x9888, 1 }, { 0xe458, 4 }, { 0x9888, 5 });
	assert_ok(desk_exercise(gpu, set));
	assert_refused(gpuperf_catalog_load(catalog, "QueryOnly", &set), ENOENT, "no set");
	assert_refused(gpuperf_catalog_load(catalog, "OtherSampler", &set), ENOENT, "no set");

	load(gpu, MDAPI, "Media32");
	assert_string_equal(metric("M")->equation, "A 1 READ B 1 READ UADD");
	assert_null(info->notice);
	load(gpu, MDAPI, "Media64");
	assert_string_equal(metric("M")->equation, "A 1 READ C 1 READ UADD");
	load(desk_intel("mtlgt3", 0xf), MDAPI, "Render");
	assert_entries({ 0x9888, 2 }, { 0xe458, 4 }, { 0x9888, 5 });

	release(NULL);
	assert_ok(desk_load(desk_intel("lnl", 1), pec, "S", &set));
	assert_string_equal(metric("M")->equation, "PEC 63 READ");
}

#define IF_METRIC(symbol, condition) \
	"<Metric SymbolName='" symbol "' AvailabilityEquation='" condition \
	"' NormalizationEquation='1'/>"

static void mdapi_masks_decide_availability(void **state)
{
	static const char xml[] =
		"<M><MetricSet SymbolName='S'>"
		IF_METRIC("Slice0", "$GtSliceMask 1 AND") IF_METRIC("Slice1", "$GtSliceMask 2 AND")
		IF_METRIC("Core4", "$GtXeCoreMask 16 AND")
		IF_METRIC("Core5", "$GtXeCoreMask 32 AND")
		IF_METRIC("Dual5", "$GtDualSubsliceMask 32 AND")
		IF_METRIC("New", "$GtNewMask 1 AND")
		"</MetricSet>"
		"<MetricSet SymbolName='Has' AvailabilityEquation='$GtSliceMask 2 AND'/>"
		"<MetricSet SymbolName='Lacks' AvailabilityEquation='$GtSliceMask 1 AND'/>"
		"<MetricSet SymbolName='Query' SupportedAPI='DX11'/>"
		"<MetricSet SymbolName='Guess'><RegConfigStart AvailabilityEquation='$GtNewMask'/>"
		"</MetricSet></M>";
	/* The second core of the second slice, of four cores each. */
	const struct gpuperf_gpu *gpu = desk_intel("mtlgt3", 0x20);

	load(gpu, desk_file(xml, strlen(xml)), "S");
	assert_int_equal(info->nr_metrics, 3 + 3);
	assert_true(metric("Slice1") && metric("Core5") && metric("Dual5"));
	assert_string_equal(strrchr(info->notice, ':'), ": New");

	load(gpu, desk_file(xml, strlen(xml)), "Has");
	assert_refused(gpuperf_catalog_load(catalog, "Lacks", &set), ENOENT, "this GPU lacks");
	assert_refused(gpuperf_catalog_load(catalog, "Query", &set), ENOENT, "is for queries");
	assert_refused(gpuperf_catalog_load(catalog, "Guess", &set), ENOENT, "is not known");
}

#define MEDIA_GROUP(offset) \
	"<ConcurrentGroup><MetricSet SymbolName='MediaSet1' ReportType='128B_MPEC8_NOA16'>" \
	"<RegConfigStart><Register type='OA' offset='" offset "' value='1'/></RegConfigStart>" \
	"</MetricSet></ConcurrentGroup>"

static void media_units_may_share_a_name(void **state)
{
	/* The order and the registers of Intel's groups OAM0, OAM1 and OAMG. */
	static const char xml[] =
		"<M>" MEDIA_GROUP("394200") MEDIA_GROUP("394a00") MEDIA_GROUP("393200") "</M>";
	static const unsigned int instances[] = { 1, 2, 0 };
	size_t all = 0;

	load(desk_intel("bmg", 0xff), desk_file(xml, strlen(xml)), "MediaSet1");
	for (size_t i = 0; i < DESK_COUNT(instances); i++) {
		uint32_t unit = GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, instances[i]);
		struct gpuperf_set *sets[3];
		size_t one = 0;

		assert_int_equal(gp_catalog_next_named(catalog, "mediaset1", 0, &all, sets), 1);
		assert_int_equal(gp_catalog_next_named(catalog, "MediaSet1", unit, &one, sets + 1),
				 1);
		assert_int_equal(gpuperf_catalog_set(catalog, i, sets + 2), 1);
		for (size_t s = 0; s < DESK_COUNT(sets); s++) {
			info = gpuperf_set_describe(sets[s]);
			assert_int_equal(info->unit, unit);
			assert_int_equal(*(const uint32_t *)info->entries,
					 ((uint32_t []){ 0x394200, 0x394a00, 0x393200 })[i]);
			gpuperf_set_free(sets[s]);
		}
	}
	assert_int_equal(gp_catalog_next_named(catalog, "MediaSet1", 0, &all, &set), 0);
}

static void files_as_people_save_them_read_alike(void **state)
{
	static const char *const files[] = {
		"<?xml version='1.0' encoding='windows-1252'?><set symbol_name='S'>"
		"<counter symbol_name='X' name='\x80\xb5' data_type='float' equation='1'/></set>",
		"<?xml version='1.0' encoding='ISO-8859-15'?><set symbol_name='S'>"
		"<counter symbol_name='X' name='\xa4\xb5' data_type='float' equation='1'/></set>",
		"\xef\xbb\xbf<Metrics>\r\n\r\n<SET Symbol_Name='S'><Counter SYMBOL_NAME='X'\r\n"
		"Name='\u20ac\u00b5' Data_Type='Float' Equation='1'/></SET></Metrics>",
		"<metricset symbolname='S'>"
		"<metric symbolname='X' shortname='\u20ac\u00b5' normalizationequation='1'/>"
		"</metricset>",
	};
	const struct gpuperf_gpu *gpu = desk_intel("mtlgt3", 1);

	for (size_t i = 0; i < DESK_COUNT(files); i++) {
		load(gpu, desk_file(files[i], strlen(files[i])), "S");
		assert_string_equal(metric("X")->name, "\u20ac\u00b5");
		assert_null(info->notice);
	}

	release(NULL);
	assert_refused(desk_load(gpu, "<set symbol_name='\xb5'/>", "S", &set), EINVAL, "as UTF-8");
	assert_refused(desk_load(gpu, "<sett><counter/></sett>", "S", &set), EINVAL,
		       "outside any <set>");
	assert_ok(desk_counters(gpu, "<countr symbol_name='X'/>", &set));
	assert_non_null(strstr(gpuperf_set_describe(set)->notice, "a <countr> element"));
}

/* Compiling every set once for each name took seconds. The second set cannot be compiled. */
static void unknown_names_compile_no_set(void **state)
{
	static const char xml[] =
		"<m><set symbol_name='S'>" COUNTER("Known", "uint64", "1") "</set>"
		"<set symbol_name='T'>" COUNTER("Broken", "uint64", "UADD") "</set></m>";
	char list[400 * 8] = "known", *end = list + strlen(list);
	bool found[GP_MAX_NAMES] = { 0 };
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	struct gp_names names;

	for (int i = 1; i < 400; i++)
		end += sprintf(end, ",No%d", i);
	load(desk_intel("mtlgt3", 1), desk_file(xml, strlen(xml)), "S");
	assert_refused(gpuperf_catalog_cover(catalog, 0, list, sets), ENOENT, "no metric 'No1'");

	assert_ok(gp_names_split(list, &names));
	assert_int_equal(gp_catalog_cover(catalog, 0, &names, found, sets), 1);
	assert_true(found[0] && !memchr(found + 1, true, 399));
	gpuperf_set_free(sets[0]);
	gp_names_free(&names);
}

/* How many sets a file has, counted without the library. */
static size_t count_sets(const char *path)
{
	FILE *file = fopen(path, "r");
	size_t count = 0;
	char line[4096];

	while (fgets(line, sizeof(line), file))
		count += !!strstr(line, "<set ");
	fclose(file);
	return count;
}

static size_t check_file(const char *chip, const char *path)
{
	const struct gpuperf_gpu *gpu = desk_intel(chip, 0xffffffff);
	size_t count = 0;
	const char *name;

	release(NULL);
	assert_ok(gpuperf_catalog_open(gpu, 0, path, &catalog));
	for (size_t i = 0; gpuperf_catalog_name(catalog, i, &name) > 0; i++) {
		gpuperf_set_free(set);
		set = NULL;
		assert_ok(gpuperf_catalog_load(catalog, name, &set));
		assert_string_equal(gpuperf_set_describe(set)->symbol, name);
		assert_ok(desk_exercise(gpu, set));
		count += !gpuperf_set_describe(set)->builtin;
	}
	assert_int_equal(count, count_sets(path));
	return count;
}

static void every_upstream_set_loads_and_evaluates(void **state)
{
	static const char *const chips[] = {
		"tglgt1", "tglgt2", "rkl", "adl", "dg1", "acmgt1", "acmgt2", "acmgt3", "pvc",
		"mtlgt2", "mtlgt3", "arlgt1", "arlgt2", "lnl", "bmg", "ptl",
	};
	size_t total = 0;

	for (size_t c = 0; c < DESK_COUNT(chips); c++) {
		char pattern[64];
		glob_t found;

		snprintf(pattern, sizeof(pattern), "build/metrics/{mesa,igt/*}/oa-%s.xml",
			 chips[c]);
		if (glob(pattern, GLOB_BRACE, NULL, &found))
			fail_msg("no %s; run 'make metrics'", pattern);
		for (size_t i = 0; i < found.gl_pathc; i++)
			total += check_file(chips[c], found.gl_pathv[i]);
		globfree(&found);
	}
	assert_true(total > 5000);
}

#define TEST(test) cmocka_unit_test_teardown(test, release)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(availability_hides_metrics_and_registers),
		TEST(a_set_survives_a_recording),
		TEST(sets_know_their_unit_format_and_safe_period),
		TEST(the_file_must_be_for_the_chip),
		TEST(a_related_chip_s_file_gives_only_fixed_counters),
		TEST(bad_files_are_refused),
		TEST(a_cover_takes_few_sets),
		TEST(mdapi_is_read_directly),
		TEST(mdapi_masks_decide_availability),
		TEST(media_units_may_share_a_name),
		TEST(files_as_people_save_them_read_alike),
		TEST(unknown_names_compile_no_set),
		TEST(every_upstream_set_loads_and_evaluates),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
