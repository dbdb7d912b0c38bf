// SPDX-License-Identifier: MIT
/* Judging each process's claim to its contexts, by a vote at each reading of fdinfo. */

#include <stdio.h>
#include <sys/param.h>

#include <gpuperf/monitor.h>

#include "base/array.h"
#include "base/intel_gpu.h"
#include "claims.h"

#define MAX_CLAIMS	4096

/* The two times agree within a tenth, and a little for the switches themselves. */
#define TOLERANCE_PARTS	10
#define TOLERANCE_NS	100000
#define MIN_EVIDENCE_NS	1000000
#define MIN_VOTES	2

struct gp_claim {
	uint32_t id;
	int32_t pid;			/* 0 if nobody's is known */
	bool created;			/* by that process, in our sight */
	bool closed;			/* which has since gone */
	bool named;
	uint64_t foreign_until_ns;	/* the end of the last run that was another's */
	uint64_t last_run_ns;
	uint64_t new_ns;		/* what it ran since the last vote */
	uint64_t unfinished_ns;		/* of a run that goes on, which fdinfo may not show yet */
};

struct gp_claimant {
	uint32_t id;
	int32_t pid;
	bool gone;
	char name[GPUPERF_LABEL_SIZE];
	uint64_t new_ns;		/* what it gained in the latest reading */
	uint64_t fdinfo_ns;
	uint64_t reported_ns;
	uint64_t ayes;
	uint64_t noes;
};

void gp_claims_clear_news(struct gp_claims *claims)
{
	while (claims->nr_news)
		free((void *)claims->news[--claims->nr_news].text);
}

void gp_claims_release(struct gp_claims *claims)
{
	gp_claims_clear_news(claims);
	free(claims->news);
	free(claims->items);
	free(claims->claimants);
}

/* With no @claimant, take the name back. */
static void publish_claim(struct gp_claims *claims, struct gp_claim *claim,
			  const struct gp_claimant *claimant, uint64_t time_ns)
{
	if (claim->named == !!claimant)
		return;
	if (!gp_extend(&claims->news, claims->nr_news)) {
		claims->broken = true;
		return;
	}
	claim->named = claimant;
	claims->news[claims->nr_news++] = (struct gpuperf_fact){
		time_ns, GPUPERF_FACT_CONTEXT, GPUPERF_FACT_LASTING, claim->id,
		{ claimant ? claimant->pid : 0, claimant ? claim->foreign_until_ns : 0 },
		claimant ? strdup(claimant->name) : NULL,
	};
}

void gp_claims_withdraw(struct gp_claims *claims, uint64_t time_ns)
{
	for (size_t i = 0; i < claims->count; i++)
		publish_claim(claims, &claims->items[i], NULL, time_ns);
}

static struct gp_claim *find_claim(struct gp_claims *claims, uint32_t id)
{
	for (size_t i = 0; i < claims->count; i++)
		if (claims->items[i].id == id)
			return &claims->items[i];
	if (claims->count == MAX_CLAIMS || !gp_extend(&claims->items, claims->count)) {
		claims->broken = true;
		return NULL;
	}
	claims->items[claims->count] = (struct gp_claim){ id };
	return &claims->items[claims->count++];
}

void gp_claims_add_use(struct gp_claims *claims, const struct gp_queue_use *use)
{
	struct gp_claim *claim = find_claim(claims,
					    use->guc_id << __builtin_ctz(GP_GUC_CONTEXT_MASK));

	/* A job on a queue whose creator is known may be another GT's, or the kernel's. */
	if (!claim || (claim->created && !use->created))
		return;
	/* A queue that is older than the trace has been its first user's all along. */
	if (claim->closed || (claim->pid != use->pid && (claim->pid || use->created))) {
		claim->foreign_until_ns = MAX(claim->foreign_until_ns, claim->last_run_ns);
		claim->new_ns = 0;
	}
	claim->closed = false;
	claim->pid = use->pid;
	claim->created = use->created;
}

void gp_claims_add_run(struct gp_claims *claims, uint32_t id, uint64_t ns, uint64_t end_ns,
		       bool goes_on)
{
	struct gp_claim *claim = find_claim(claims, id);

	if (!claim)
		return;
	/* The name holds until the id's next owner runs, since a queue may never do so. */
	if (claim->last_run_ns && claim->last_run_ns == claim->foreign_until_ns)
		publish_claim(claims, claim, NULL, end_ns - ns);
	claim->last_run_ns = end_ns;
	claim->new_ns += ns;
	claim->unfinished_ns = goes_on ? claim->unfinished_ns + ns : 0;
}

void gp_claims_add_fact(struct gp_claims *claims, const struct gpuperf_fact *fact)
{
	struct gp_claimant *claimant = NULL;

	for (size_t i = 0; i < claims->nr_claimants; i++)
		if (claims->claimants[i].id == fact->id)
			claimant = &claims->claimants[i];
	if (fact->kind == GPUPERF_FACT_PROCESS_USAGE && claimant)
		claimant->new_ns += fact->values[GPUPERF_ENGINE_RENDER] +
				    fact->values[GPUPERF_ENGINE_COMPUTE];
	if (fact->kind != GPUPERF_FACT_PROCESS)
		return;

	if (!claimant && !gp_extend(&claims->claimants, claims->nr_claimants)) {
		claims->broken = true;
		return;
	}
	if (!claimant) {
		claimant = &claims->claimants[claims->nr_claimants++];
		*claimant = (struct gp_claimant){ fact->id, (int32_t)fact->values[0] };
	}
	claimant->gone = fact->values[2] & GPUPERF_PROCESS_GONE;
	snprintf(claimant->name, sizeof(claimant->name), "%s", fact->text ?: "");
}

static bool is_claimed_by(const struct gp_claim *claim, const struct gp_claimant *claimant)
{
	return claim->pid == claimant->pid && !claim->closed;
}

/*
 * On a busy machine, fdinfo is read well after the time of its reading, and so can be ahead of
 * the reports. That counts against the claim only if they have not caught up by the next.
 */
static void cast_vote(struct gp_claimant *claimant, uint64_t ran_ns, uint64_t unfinished_ns)
{
	uint64_t earlier_ns = claimant->fdinfo_ns, most, least, tolerance;

	claimant->fdinfo_ns += claimant->new_ns;
	claimant->reported_ns += ran_ns;
	most = claimant->reported_ns;
	least = most - MIN(most, unfinished_ns);
	tolerance = most / TOLERANCE_PARTS + TOLERANCE_NS;

	if ((!ran_ns && !claimant->new_ns) || MAX(most, claimant->fdinfo_ns) < MIN_EVIDENCE_NS)
		return;
	if (claimant->fdinfo_ns + tolerance < least || earlier_ns > most + tolerance) {
		claimant->noes++;
		/* One slip must not be counted again at every later reading. */
		claimant->fdinfo_ns = 0;
		claimant->reported_ns = 0;
	} else if (claimant->fdinfo_ns <= most + tolerance && unfinished_ns <= most / 4) {
		claimant->ayes++;
	}
}

static void judge_claimant(struct gp_claims *claims, struct gp_claimant *claimant,
			   uint64_t time_ns, bool whole)
{
	uint64_t ran_ns = 0, unfinished_ns = 0;
	bool believed;

	for (size_t i = 0; i < claims->count; i++) {
		struct gp_claim *claim = &claims->items[i];

		if (!is_claimed_by(claim, claimant))
			continue;
		ran_ns += claim->new_ns;
		unfinished_ns += claim->unfinished_ns;
		claim->new_ns = 0;
	}
	/* Its last engine time vanished with it. */
	if (whole && !claimant->gone)
		cast_vote(claimant, ran_ns, unfinished_ns);
	claimant->new_ns = 0;

	believed = claimant->ayes >= MIN_VOTES && claimant->ayes > claimant->noes;
	for (size_t i = 0; i < claims->count; i++) {
		struct gp_claim *claim = &claims->items[i];

		if (!is_claimed_by(claim, claimant))
			continue;
		if (claim->last_run_ns > claim->foreign_until_ns)
			publish_claim(claims, claim, believed ? claimant : NULL, time_ns);
		claim->closed = claimant->gone;
	}
}

void gp_claims_judge(struct gp_claims *claims, uint64_t time_ns, bool whole)
{
	size_t kept = 0;

	for (size_t i = 0; i < claims->nr_claimants; i++) {
		judge_claimant(claims, &claims->claimants[i], time_ns, whole);
		if (!claims->claimants[i].gone)
			claims->claimants[kept++] = claims->claimants[i];
	}
	claims->nr_claimants = kept;
	for (size_t i = 0; !whole && i < claims->count; i++)
		claims->items[i].new_ns = 0;
}
