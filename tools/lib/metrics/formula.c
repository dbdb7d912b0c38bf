// SPDX-License-Identifier: MIT
/*
 * From infix text to nodes.
 *
 *	choice:  sum ['|' sum]...		the first whose names all exist
 *	sum:     product [('+' | '-') product]...
 *	product: factor [('*' | '/') factor]...
 *	factor:  NUMBER | NAME | '-' factor | '(' choice ')' | 'peak(' NAME ')' |
 *		 ('min' | 'max') '(' choice [',' choice]... ')'
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"
#include "common/c_locale.h"
#include "formula.h"
#include "set.h"

#define MAX_FORMULA_SIZE	4096
#define MAX_NESTING		32

#define DIGITS		"0123456789"
#define LETTERS		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define NAME_BYTES	LETTERS DIGITS "."

struct formula_parser {
	/* Of the metric that is being defined. */
	const char *name;
	const char *rest;
	/* NULL to check the syntax only: then every value is %GP_ABSENT. */
	struct gp_scope *scope;
	/* How many names of the user's list it may use. */
	size_t visible;
	unsigned int depth;
	/* If set, it gains each name that is read. */
	struct gp_names *leaves;
};

static int parse_choice(struct formula_parser *p);
static int compile_visible_name(struct gp_scope *scope, const char *name, size_t visible);

static int refuse_syntax(const struct formula_parser *p, const char *expected)
{
	if (!*p->rest)
		return gp_fail(EINVAL, "the formula of %s ends where it needs %s", p->name,
			       expected);
	return gp_fail(EINVAL, "the formula of %s needs %s at '%.24s'", p->name, expected, p->rest);
}

static bool skip_sign(struct formula_parser *p, char sign)
{
	p->rest += strspn(p->rest, GP_BLANKS);
	if (*p->rest != sign)
		return false;
	p->rest++;
	return true;
}

static int apply_operator(const struct formula_parser *p, enum gp_op op, int a, int b)
{
	if (a < 0 || b < 0)
		return a < 0 ? a : b;
	return p->scope ? gp_node_operator(p->scope->program, op, a, b) : GP_ABSENT;
}

static int real_constant(const struct formula_parser *p, double value)
{
	return p->scope ? gp_node_real(p->scope->program, value) : GP_ABSENT;
}

static int parse_number(struct formula_parser *p)
{
	GP_IN_C_LOCALE;
	char *end;
	double value = strtod(p->rest, &end);

	if (end == p->rest || !isfinite(value))
		return refuse_syntax(p, "a number below 1e308");
	p->rest = end;
	return real_constant(p, value);
}

/* A symbol, or an AMD event such as GL2C:0x2b[3]. */
static int parse_name(struct formula_parser *p, char name[GP_MAX_TOKEN_SIZE])
{
	size_t length;

	skip_sign(p, '$');
	if (!strspn(p->rest, LETTERS))
		return refuse_syntax(p, "a metric, a number or '('");
	length = strspn(p->rest, NAME_BYTES);
	if (p->rest[length] == ':')
		length = strspn(p->rest, NAME_BYTES ":[]");
	if (length >= GP_MAX_TOKEN_SIZE)
		return refuse_syntax(p, "a shorter name");

	*(char *)mempcpy(name, p->rest, length) = '\0';
	p->rest += length;
	return p->leaves ? gp_names_add_copy(p->leaves, name) : 0;
}

static int note_operand(struct gp_scope *scope, const char *name, int node)
{
	struct gp_miss *miss = scope->miss;

	if (node != GP_ABSENT) {
		scope->found++;
	} else if (miss && (!*miss->name || scope->found > miss->after)) {
		snprintf(miss->name, sizeof(miss->name), "%s", name);
		miss->after = scope->found;
	}
	/* Only the first miss counts, for what follows it says nothing of how far a set got. */
	if (node == GP_ABSENT)
		scope->miss = NULL;
	return node;
}

/* What the metric file gives as a metric's maximum. */
static int parse_peak(struct formula_parser *p)
{
	char name[GP_MAX_TOKEN_SIZE], call[GP_MAX_TOKEN_SIZE];
	const struct gp_counter *counter;
	int index, err = parse_name(p, name);

	if (err || !p->scope)
		return err ?: GP_ABSENT;

	snprintf(call, sizeof(call), "peak(%.100s)", name);
	index = gp_find_symbol(&p->scope->program->def->symbols, name);
	counter = index < 0 ? NULL : &p->scope->program->def->counters[index];
	if (!counter || !*counter->text[GP_MAX_EQUATION])
		return note_operand(p->scope, counter ? call : name, GP_ABSENT);
	return note_operand(p->scope, call, gp_compile_equation(p->scope->program,
								counter->text[GP_MAX_EQUATION],
								counter->line));
}

static int parse_arguments(struct formula_parser *p, const char *function)
{
	enum gp_op op = gp_casecmp(function, "min") ? GP_FMAX : GP_FMIN;
	int node;

	if (!gp_casecmp(function, "peak"))
		return parse_peak(p);
	if (op == GP_FMAX && gp_casecmp(function, "max") != 0)
		return gp_fail(EINVAL, "the formula of %s calls '%s'; there are min, max and peak",
			       p->name, function);

	node = parse_choice(p);
	while (node >= 0 && skip_sign(p, ','))
		node = apply_operator(p, op, node, parse_choice(p));
	return node;
}

static int close_bracket(struct formula_parser *p, int node)
{
	return node < 0 || skip_sign(p, ')') ? node : refuse_syntax(p, "an operator or ')'");
}

static int parse_operand(struct formula_parser *p)
{
	char name[GP_MAX_TOKEN_SIZE];
	int err;

	if (skip_sign(p, '('))
		return close_bracket(p, parse_choice(p));
	if (strspn(p->rest, DIGITS "."))
		return parse_number(p);

	err = parse_name(p, name);
	if (err)
		return err;
	if (skip_sign(p, '('))
		return close_bracket(p, parse_arguments(p, name));
	if (!p->scope)
		return GP_ABSENT;
	return note_operand(p->scope, name, compile_visible_name(p->scope, name, p->visible));
}

static int parse_factor(struct formula_parser *p)
{
	int node;

	if (p->depth == MAX_NESTING)
		return gp_fail(E2BIG, "the formula of %s is more than %d brackets deep", p->name,
			       MAX_NESTING);
	if (p->scope && ++p->scope->program->tokens > GP_MAX_PROGRAM_TOKENS)
		return gp_fail(E2BIG, "the formulas come to more than %d words in all",
			       GP_MAX_PROGRAM_TOKENS);

	p->depth++;
	if (skip_sign(p, '-')) {
		node = parse_factor(p);
		node = apply_operator(p, GP_FSUB, real_constant(p, 0), node);
	} else {
		node = parse_operand(p);
	}
	p->depth--;
	return node;
}

static int parse_product(struct formula_parser *p)
{
	int node = parse_factor(p);

	while (node >= 0) {
		if (skip_sign(p, '*'))
			node = apply_operator(p, GP_FMUL, node, parse_factor(p));
		else if (skip_sign(p, '/'))
			node = apply_operator(p, GP_RATIO, node, parse_factor(p));
		else
			break;
	}
	return node;
}

static int parse_sum(struct formula_parser *p)
{
	int node = parse_product(p);

	while (node >= 0) {
		if (skip_sign(p, '+'))
			node = apply_operator(p, GP_FADD, node, parse_product(p));
		else if (skip_sign(p, '-'))
			node = apply_operator(p, GP_FSUB, node, parse_product(p));
		else
			break;
	}
	return node;
}

static int parse_choice(struct formula_parser *p)
{
	struct gp_scope *scope = p->scope;
	int node = parse_sum(p);

	while (node >= 0 && skip_sign(p, '|')) {
		int other;

		p->scope = node == GP_ABSENT ? scope : NULL;
		other = parse_sum(p);
		node = other < 0 || node == GP_ABSENT ? other : node;
	}
	p->scope = scope;
	return node;
}

static int parse_formula(struct formula_parser p)
{
	int node = parse_choice(&p);

	return node < 0 || !*p.rest ? node : refuse_syntax(&p, "an operator");
}

static int compile_formula(struct gp_scope *scope, const char *name, const char *text,
			   size_t visible)
{
	int node;

	if (scope->program->depth >= GP_MAX_REFERENCE_DEPTH / 2)
		return gp_fail(E2BIG, "formulas use one another more than %d deep, down to %s",
			       GP_MAX_REFERENCE_DEPTH / 2, name);
	scope->program->depth++;
	node = parse_formula((struct formula_parser){ name, text, scope, visible });
	scope->program->depth--;
	return node;
}

/* A miss in it would name one vendor's metrics, where the user knows only the common name. */
static int compile_common(const struct gp_scope *scope, const struct gp_common *common)
{
	struct gp_scope inner = { scope->program, scope->names, scope->instance };
	const struct gpuperf_metric *metric = &common->metric;

	if (common->except && !strncmp(scope->program->target.gpu->info->platform, common->except,
				       GPUPERF_NAME_SIZE))
		return GP_ABSENT;
	return gp_node_convert(scope->program,
			       compile_formula(&inner, metric->symbol, metric->equation, 0),
			       metric->flags & GPUPERF_METRIC_REAL);
}

static int compile_visible_name(struct gp_scope *scope, const char *name, size_t visible)
{
	const struct gp_formula *formula = gp_names_formula(scope->names, name);
	const struct gp_common *common;
	uint64_t value;
	int index;

	if (formula && (size_t)(formula - scope->names->formulas) < visible)
		return compile_formula(scope, name, formula->text,
				       formula - scope->names->formulas);

	index = gp_find_symbol(&scope->program->def->symbols, name);
	if (index >= 0)
		return gp_compile_counter(scope->program, index, scope->instance);
	common = gp_common_find(name);
	if (common)
		return compile_common(scope, common);
	return gp_variable(&scope->program->target, name, &value) ?
	       GP_ABSENT : gp_node_integer(scope->program, value);
}

int gp_compile_name(struct gp_scope *scope, const char *name)
{
	return compile_visible_name(scope, name, SIZE_MAX);
}

int gp_collect_operands(const struct gp_names *names, const char *name, struct gp_names *leaves)
{
	size_t next = leaves->count;
	int ret = gp_names_add_copy(leaves, name);

	for (; ret >= 0 && next < leaves->count; next++) {
		const struct gp_formula *formula = gp_names_formula(names, leaves->items[next]);
		const struct gp_common *common = gp_common_find(leaves->items[next]);

		if (formula || common)
			ret = parse_formula((struct formula_parser){
				name, formula ? formula->text : common->metric.equation,
				.leaves = leaves });
	}
	return ret < 0 ? ret : 0;
}

static int check_formula(const char *name, const struct gp_formula *formula)
{
	int node;

	if (!strspn(name, LETTERS) || name[strspn(name, NAME_BYTES)] ||
	    strlen(name) >= GP_MAX_TOKEN_SIZE)
		return gp_fail(EINVAL,
			       "'%.64s' cannot name a metric: start with a letter, and use up to %d letters, digits, dots and underscores",
			       name, GP_MAX_TOKEN_SIZE - 1);
	if (gp_common_find(name))
		return gp_fail(EINVAL, "%s is a common metric; give your own another name", name);
	if (strlen(formula->text) > MAX_FORMULA_SIZE)
		return gp_fail(E2BIG, "the formula of %s is longer than %d bytes", name,
			       MAX_FORMULA_SIZE);
	node = parse_formula((struct formula_parser){ name, formula->text });
	return node < 0 ? node : 0;
}

int gp_metrics_split(const char *list, struct gp_names *names)
{
	int err = gp_names_split_formulas(list, names);

	for (size_t i = 0; !err && i < names->count; i++)
		if (names->formulas[i].text)
			err = check_formula(names->items[i], &names->formulas[i]);
	return err;
}
