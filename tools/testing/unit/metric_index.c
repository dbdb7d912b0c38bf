// SPDX-License-Identifier: GPL-2.0-only
/* An index gives what expat gives from the file itself, and is passed over if it does not fit. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <isa-l/crc.h>

#include "metrics/catalog.h"
#include "metrics/index.h"
#include "metrics/serial.h"
#include "support/desk.h"

#define UPSTREAM	"build/metrics/mesa/oa-mtlgt3.xml"
#define SETS		1500
#define UNAVAILABLE	\
	"<register_config availability='0'><register address='0x9888' value='2'/></register_config>"

static char folder[32], path[64], index_path[64];

struct reading {
	char *text;
	size_t size;
	bool indexed;
};

/* Every set as a recording would hold it, and then any refusal. */
static struct reading read_all(uint64_t cores)
{
	struct gpuperf_catalog *catalog;
	struct reading reading;
	FILE *all = open_memstream(&reading.text, &reading.size);
	struct gpuperf_set *set;
	int ret;

	assert_ok(gpuperf_catalog_open(desk_intel("mtlgt3", cores), 0, path, &catalog));
	for (size_t i = 0; (ret = gpuperf_catalog_set(catalog, i, &set)) > 0; i++) {
		size_t size;
		char *text;

		assert_ok(gp_set_serialize(set, &text, &size));
		fwrite(text, size, 1, all);
		free(text);
		gpuperf_set_free(set);
	}
	fputs(ret ? gpuperf_error() : "", all);
	fclose(all);
	reading.indexed = catalog->xml.index;
	gpuperf_catalog_close(catalog);
	return reading;
}

static void assert_reads_as(const struct reading *plain, uint64_t cores, bool indexed)
{
	struct reading reading = read_all(cores);

	assert_int_equal(reading.indexed, indexed);
	assert_int_equal(reading.size, plain->size);
	assert_memory_equal(reading.text, plain->text, plain->size);
	free(reading.text);
}

/* Returns what the file gives with no index, and leaves it with one. */
static struct reading assert_index_changes_nothing(uint64_t cores)
{
	struct reading plain;

	unlink(index_path);
	plain = read_all(cores);
	assert_false(plain.indexed);
	assert_ok(gpuperf_index_metric_file(path));
	assert_reads_as(&plain, cores, true);
	return plain;
}

/* With no blanks, a set and its last element end at one offset. Set N lies on line N + 2. */
static void write_sets(unsigned int value, const char *last_equation)
{
	FILE *file = fopen(path, "w");

	fputs("<metrics>\n", file);
	for (int i = 0; i < SETS; i++)
		fprintf(file, "<SET symbol_name='S%d'><register_config>%s%x'/>%s%s%s'/></SET>\n", i,
			"<REGISTER address='0x9888' value='", i == SETS - 1 ? value : 0,
			"</register_config><!-- <set symbol_name='Hidden'> -->" UNAVAILABLE,
			"<counter symbol_name='M' name='&lt;&#233;' data_type='uint64' equation='",
			i == SETS - 1 ? last_equation : "A 0 READ");
	fputs("</metrics>\n", file);
	fclose(file);
}

static void upstream_sets_are_the_same_on_any_topology(void **state)
{
	char *upstream = realpath(UPSTREAM, NULL);
	struct reading whole, cut;

	assert_int_equal(symlink(upstream, path), 0);
	whole = assert_index_changes_nothing(0xff);
	cut = assert_index_changes_nothing(0x0d);
	assert_in_range(cut.size, 100000, whole.size - 1);
	free(whole.text);
	free(cut.text);
	free(upstream);
}

static void a_refusal_names_the_line(void **state)
{
	struct reading plain;

	write_sets(1, "A 0 REED");
	plain = assert_index_changes_nothing(0xff);
	assert_non_null(strstr(plain.text, "oa.xml:1501: expected READ"));
	free(plain.text);
}

static void an_edit_that_keeps_size_and_time_is_seen(void **state)
{
	struct reading edited;
	struct stat before;

	write_sets(1, "A 0 READ");
	assert_ok(gpuperf_index_metric_file(path));
	assert_int_equal(stat(path, &before), 0);
	write_sets(7, "A 0 READ");
	utimensat(AT_FDCWD, path, (struct timespec[]){ before.st_atim, before.st_mtim }, 0);

	edited = read_all(0xff);
	assert_false(edited.indexed);
	assert_non_null(strstr(edited.text, "value=\"0x7\""));
	free(edited.text);
}

static void another_users_index_is_passed_over(void **state)
{
	struct reading plain;

	write_sets(1, "A 0 READ");
	plain = assert_index_changes_nothing(0xff);
	/* Only root can give a file away. */
	if (!chown(index_path, geteuid() + 1, -1)) {
		assert_reads_as(&plain, 0xff, false);
		assert_int_equal(chown(path, geteuid() + 1, -1), 0);
		assert_reads_as(&plain, 0xff, true);
	}
	free(plain.text);
}

static void a_private_file_gets_a_private_index(void **state)
{
	struct stat status;

	write_sets(1, "A 0 READ");
	assert_int_equal(chmod(path, 0600), 0);
	assert_ok(gpuperf_index_metric_file(path));
	assert_int_equal(stat(index_path, &status), 0);
	assert_int_equal(status.st_mode & 077, 0);
}

static void a_new_index_leaves_no_old_one(void **state)
{
	char old[80];

	write_sets(1, "A 0 READ");
	assert_int_equal(chmod(path, 0600), 0);
	assert_ok(gpuperf_index_metric_file(path));
	assert_ok(gpuperf_index_metric_file(path));
	snprintf(old, sizeof(old), "%s.old", index_path);
	assert_int_equal(unlink(old), -1);
}

static void put_index(const uint8_t *bytes, size_t size)
{
	int fd = open(index_path, O_WRONLY | O_TRUNC);

	assert_int_equal(write(fd, bytes, size), size);
	close(fd);
}

/* Under a good checksum, damage may change the sets, but the sanitizers must find nothing. */
static void damage_is_passed_over_or_refused(void **state)
{
	static uint8_t sound[1 << 20], copy[1 << 20];
	struct gp_xml_index_head *head = (void *)copy;
	uint32_t *words = (uint32_t *)(head + 1);
	unsigned int refusals = 0;
	struct reading plain;
	uint64_t seed = 1;
	size_t size;
	int fd;

	write_sets(1, "A 0 READ");
	plain = assert_index_changes_nothing(0xff);
	fd = open(index_path, O_RDONLY);
	size = read(fd, sound, sizeof(sound));
	close(fd);

	put_index(sound, size - 1);
	assert_reads_as(&plain, 0xff, false);
	for (int round = 0; round < 24; round++) {
		uint32_t value = desk_random(&seed) >> 32;
		struct reading reading;

		memcpy(copy, sound, size);
		words[head->nr_words - 1 - (desk_random(&seed) >> 32) % 100] ^=
			round % 2 ? value | 1 : 1U << value % 4;
		put_index(copy, size);
		if (round < 2)
			assert_reads_as(&plain, 0xff, false);

		head->crc = crc32_gzip_refl(0, (const uint8_t *)words, size - sizeof(*head));
		put_index(copy, size);
		reading = read_all(0xff);
		refusals += !!strstr(reading.text, "oa.xml.index is malformed; remove it");
		free(reading.text);
	}
	assert_true(refusals);
	free(plain.text);
}

static void other_files_get_no_index(void **state)
{
	assert_refused(gpuperf_index_metric_file(path), ENOENT, "cannot open");
	assert_refused(gpuperf_index_metric_file(folder), EINVAL, "name a metric file");
	assert_refused(gpuperf_index_metric_file("/dev/zero"), EINVAL, "name a metric file");
	assert_refused(gpuperf_index_metric_file("tools/testing/data/mdapi.xml"), EINVAL,
		       "only Mesa's and IGT's");
	write_sets(1, "'<");
	assert_refused(gpuperf_index_metric_file(path), EINVAL, "oa.xml:1501: not valid XML");
	assert_int_equal(access(index_path, F_OK), -1);
}

static int remove_files(void **state)
{
	unlink(path);
	unlink(index_path);
	return 0;
}

#define TEST(test) cmocka_unit_test_teardown(test, remove_files)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(upstream_sets_are_the_same_on_any_topology),
		TEST(a_refusal_names_the_line),
		TEST(an_edit_that_keeps_size_and_time_is_seen),
		TEST(another_users_index_is_passed_over),
		TEST(a_private_file_gets_a_private_index),
		TEST(a_new_index_leaves_no_old_one),
		TEST(damage_is_passed_over_or_refused),
		TEST(other_files_get_no_index),
	};
	int failed;

	snprintf(folder, sizeof(folder), "/tmp/index.XXXXXX");
	if (!mkdtemp(folder))
		return 1;
	snprintf(path, sizeof(path), "%s/oa.xml", folder);
	snprintf(index_path, sizeof(index_path), "%s/oa.xml.index", folder);
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	return rmdir(folder) || failed;
}
