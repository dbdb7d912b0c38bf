/* SPDX-License-Identifier: MIT */
/* What a set gives for each name in a list of metrics: a symbol, a pattern or a formula. */
#ifndef LIB_METRICS_WANTED_H
#define LIB_METRICS_WANTED_H

#include "common/hint.h"
#include "formula.h"
#include "set.h"

/* In a list, it stands for the set's own metrics, whichever set that is. */
#define GP_OWN_METRICS "*"

/*
 * Takes a metric, whose strings last as long as the set and the list. @index is its place
 * in the set, or -1 for one that gp_compile_name() has to make. Returns 0 to go on.
 */
typedef int (*gp_metric_fn)(const struct gpuperf_metric *metric, int index, void *data);

/* A list of metrics, and a GPU's set to look for them in. */
struct gp_wanted {
	const struct gp_names *names;
	const struct gpuperf_set *set;
	const struct gpuperf_gpu *gpu;
	/* As in &struct gp_scope. */
	struct gp_miss *miss;
};

/* Both stop at the first value that is not 0, and return it. An empty list wants the set's own. */
int gp_visit_name(const struct gp_wanted *wanted, const char *name, gp_metric_fn visit, void *data);
int gp_visit_names(const struct gp_wanted *wanted, gp_metric_fn visit, void *data);

/* Whether the set gives anything for @name: 1, 0 or a negative errno. */
int gp_set_gives(const struct gp_wanted *wanted, const char *name);

/*
 * For the message that no set gives @name. Let gp_set_gives() fill @miss from every set,
 * then offer each for a spelling hint. The text is such as "'Foo' (did you mean 'Fog'?)".
 */
struct gp_lack {
	const char *name;
	struct gp_miss miss;
	struct gp_hint hint;
	bool known;
	char text[512];
};

void gp_lack_offer(struct gp_lack *lack, const struct gpuperf_set *set);
const char *gp_lack_text(struct gp_lack *lack);

#endif /* LIB_METRICS_WANTED_H */
