// SPDX-License-Identifier: MIT

#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "exposition.h"
#include "formats/text/text.h"

#define MAX_IDLE_ROUNDS 100

struct gp_exposed_series {
	/* Such as name{label="value"}. Sorting by it keeps each family together. */
	const char *key;
	size_t name_size;
	const char *help;
	struct gp_group *group;
	struct gp_exposed_series *next;
	/* This holds any 64-bit count exactly. */
	long double value;
	unsigned int idle_rounds;
	bool counter;
	bool lasting;
	bool touched;
	char text[];
};

void gp_label(struct gp_writer *labels, const char *name, const char *value)
{
	gp_write_text(labels, ",");
	gp_write_text(labels, name);
	gp_write_quoted(labels, "=", gp_quote_label(value));
}

void gp_label_gpu(struct gp_writer *labels, const struct gpuperf_device_info *info)
{
	char id[8];

	snprintf(id, sizeof(id), "%04x", info->vendor_id);
	gp_label(labels, "address", info->address);
	gp_label(labels, "vendor", info->vendor_id == 0x8086 ? "intel" :
				   info->vendor_id == 0x1002 ? "amd" :
				   info->vendor_id == 0x10de ? "nvidia" : id);
	gp_label(labels, "model", info->platform);
	gp_label(labels, "simulated", info->flags & GPUPERF_DEVICE_SIMULATED ? "true" : "false");
}

static int compare_keys(const void *a, const void *b)
{
	return strcmp(((const struct gp_exposed_series *)a)->key,
		      ((const struct gp_exposed_series *)b)->key);
}

static void remove_series(struct gp_exposition *exposition, struct gp_exposed_series **link)
{
	struct gp_exposed_series *series = *link;

	*link = series->next;
	tdelete(series, &exposition->tree, compare_keys);
	free(series);
}

static bool has_expired(const struct gp_exposed_series *series)
{
	if (!series->counter && !series->lasting)
		return series->idle_rounds;
	return series->group->forgets && series->idle_rounds >= MAX_IDLE_ROUNDS;
}

void gp_group_renew(struct gp_exposition *exposition, struct gp_group *group)
{
	group->hidden = false;
	for (struct gp_exposed_series **link = &group->first, *series; (series = *link);) {
		series->idle_rounds = series->touched ? 0 : series->idle_rounds + 1;
		if (has_expired(series)) {
			remove_series(exposition, link);
			continue;
		}
		series->touched = false;
		link = &series->next;
	}
}

void gp_group_release(struct gp_exposition *exposition, struct gp_group *group)
{
	while (group->first)
		remove_series(exposition, &group->first);
	gp_writer_close(&group->labels);
	*group = (struct gp_group){ 0 };
}

static const char *build_key(struct gp_exposition *exposition, const struct gp_group *group,
			     const struct gp_family *family)
{
	struct gp_writer *key = &exposition->key, *labels = &exposition->labels;
	size_t name_size = strlen(family->name);

	key->used = 0;
	gp_write(key, family->name, name_size);
	if (group->labels.used)
		gp_write(key, group->labels.data, group->labels.used);
	if (labels->used)
		gp_write(key, labels->data, labels->used);
	labels->used = 0;
	if (key->used == name_size)
		gp_write_text(key, ",");
	gp_write(key, "}", sizeof("}"));
	if (key->error || labels->error || group->labels.error)
		return NULL;

	key->data[name_size] = '{';
	return key->data;
}

static struct gp_exposed_series *new_series(struct gp_exposition *exposition, const char *key,
					    struct gp_group *group, const struct gp_family *family)
{
	struct gp_exposed_series *series = calloc(1, sizeof(*series) + strlen(key) +
						     strlen(family->help) + 2);
	char *help;

	if (!series)
		return NULL;
	help = stpcpy(series->text, key) + 1;
	stpcpy(help, family->help);
	series->key = series->text;
	series->help = help;
	series->name_size = strlen(family->name);
	series->counter = !strcmp(strrchr(family->name, '_'), "_total");
	series->lasting = family->lasting;
	series->group = group;
	if (!tsearch(series, &exposition->tree, compare_keys)) {
		free(series);
		return NULL;
	}
	series->next = group->first;
	group->first = series;
	return series;
}

static struct gp_exposed_series *touch_series(struct gp_exposition *exposition,
					      struct gp_group *group,
					      const struct gp_family *family)
{
	const struct gp_exposed_series wanted = { .key = build_key(exposition, group, family) };
	struct gp_exposed_series **found, *series = NULL;

	if (wanted.key) {
		found = tfind(&wanted, &exposition->tree, compare_keys);
		series = found ? *found : new_series(exposition, wanted.key, group, family);
	}
	if (series)
		series->touched = true;
	exposition->failed |= !series;
	return series;
}

void gp_series_increase(struct gp_exposition *exposition, struct gp_group *group,
			const struct gp_family *family, long double gain)
{
	struct gp_exposed_series *series = touch_series(exposition, group, family);

	/* An equation can give a real number below zero, and a counter must not fall. */
	if (series && gain > 0)
		series->value += gain;
}

void gp_series_set(struct gp_exposition *exposition, struct gp_group *group,
		   const struct gp_family *family, long double value)
{
	struct gp_exposed_series *series = touch_series(exposition, group, family);

	if (series)
		series->value = value;
}

struct series_walk {
	struct gp_writer *out;
	const struct gp_exposed_series *last;
};

static void write_series(const void *node, VISIT visit, void *data)
{
	const struct gp_exposed_series *series = *(const struct gp_exposed_series *const *)node;
	struct series_walk *walk = data;
	int size = (int)series->name_size;

	if (visit == preorder || visit == endorder || series->group->hidden ||
	    (!series->touched && !series->lasting))
		return;

	if (!walk->last || strncmp(walk->last->key, series->key, size + 1) != 0)
		gp_write_format(walk->out, "# HELP %.*s %s\n# TYPE %.*s %s\n", size, series->key,
				series->help, size, series->key,
				series->counter ? "counter" : "gauge");
	walk->last = series;

	gp_write_text(walk->out, series->key);
	if (series->value >= 1e15L && series->value < 0x1p64L)
		gp_write_count(walk->out, " ", (uint64_t)series->value);
	else
		gp_write_real(walk->out, " ", (double)series->value);
	gp_write_text(walk->out, "\n");
}

int gp_exposition_write(const struct gp_exposition *exposition, struct gp_writer *out)
{
	twalk_r(exposition->tree, write_series, &(struct series_walk){ out });
	gp_write_text(out, "# EOF\n");
	return exposition->failed ? gp_no_memory() : gp_writer_status(out);
}

void gp_exposition_release(struct gp_exposition *exposition)
{
	gp_writer_close(&exposition->labels);
	gp_writer_close(&exposition->key);
}
