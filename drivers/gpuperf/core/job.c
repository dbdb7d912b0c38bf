// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ioctls by which a holder starts a unit that only a job on amdgpu's queue can start.
 *
 * A claim makes one holder the submitter until it reports or closes, whatever happens to
 * the stream meanwhile. So no job is written over one that may yet be submitted.
 */

#include "core.h"

/* amdgpu refuses all sorts of things while it resets the GPU, which can take ten seconds. */
#define RETRY_NS	(250 * NSEC_PER_MSEC)
#define MAX_RETRIES	40

static void set_claimer(struct gpuperf_stream *stream, struct gpuperf_reader *reader)
{
	guard(spinlock_bh)(&stream->unit->drain_lock);
	WRITE_ONCE(stream->submission.claimer, reader);
	gpuperf_state_offer_job(stream);
}

static int claim_job(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	struct gpuperf_job *job = arg;
	int err;

	if (!reader->submits)
		return gpuperf_refuse_for(&job->refusal, GPUPERF_REASON_SUBMIT);
	if (!gpuperf_state_offers_job(reader))
		return -EAGAIN;
	err = gpuperf_handles_export(stream->unit, container_of(job, struct gpuperf_claim, job));
	if (err)
		return err;

	job->flags = stream->unit->yielded ? GPUPERF_JOB_DISPLACES : 0;
	job->gap = stream->line.gap;
	stream->submission.refusal.reason = GPUPERF_REASON_NONE;
	set_claimer(stream, reader);
	return 0;
}

static int write_job(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	struct gpuperf_unit *unit = stream->unit;
	bool brings_handles = !unit->handles.ring;
	struct gpuperf_job *job = arg;
	int err = 0;

	if (stream->submission.claimer != reader)
		return -EPERM;
	/* Since the claim, the stream may have lost the handles that the claim lent. */
	if (gpuperf_state_of(stream) != GPUPERF_STREAM_UNSUBMITTED ||
	    (!brings_handles && (unit->handles_unwanted ||
				 job->ring_address != unit->handles.address)))
		return -EAGAIN;

	if (brings_handles)
		err = gpuperf_handles_import(unit, job);
	err = err ?: gpuperf_hardware_write_job(stream, &job->refusal);
	stream->submission.refusal = job->refusal;
	if (err && brings_handles)
		gpuperf_handles_release(unit);

	job->ib_address = unit->handles.ib_address;
	job->ib_size = unit->handles.ib_size;
	return err;
}

/* Only a stream that has sampled before is known to ask for nothing impossible. */
static bool is_worth_retrying(struct gpuperf_stream *stream, const struct gpuperf_refusal *why)
{
	return why->reason != GPUPERF_REASON_FOREIGN && stream->ring.control->head &&
	       stream->submission.retries++ < MAX_RETRIES;
}

static int retry_or_fail(struct gpuperf_stream *stream, struct gpuperf_job *job)
{
	struct gpuperf_refusal *why = &job->refusal;
	const struct gpuperf_refusal *refused = &stream->submission.refusal;
	int err;

	if (refused->reason)
		err = gpuperf_refuse(why, refused->reason, refused->index, refused->detail);
	else if (job->error == EBUSY)
		err = gpuperf_refuse_for(why, GPUPERF_REASON_FOREIGN);
	else
		err = gpuperf_refuse(why, GPUPERF_REASON_JOB, GPUPERF_NO_INDEX, job->error);

	if (is_worth_retrying(stream, why)) {
		*why = (struct gpuperf_refusal){ .index = GPUPERF_NO_INDEX };
		err = gpuperf_hardware_stop(stream, why) ?:
		      gpuperf_hardware_enable(stream, GPUPERF_ATTACHED_READERS, why);
		if (!err)
			gpuperf_stream_defer_job(stream, RETRY_NS);
	}
	return gpuperf_stream_check(stream, err, why);
}

static int report_job(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	enum gpuperf_stream_state state = gpuperf_state_of(stream);
	struct gpuperf_job *job = arg;

	if (stream->submission.claimer != reader)
		return -EPERM;
	set_claimer(stream, NULL);

	if (state != GPUPERF_STREAM_UNSUBMITTED && state != GPUPERF_STREAM_QUEUED)
		return 0;
	if (job->error)
		return retry_or_fail(stream, job);

	/* If the job has run already, the caller finds the stream running. */
	stream->submission.retries = 0;
	gpuperf_drain(stream->unit, GPUPERF_DRAIN_FLUSH);
	return 0;
}

static int control_job(struct gpuperf_reader *reader,
		       int (*action)(struct gpuperf_reader *reader, void *arg),
		       struct gpuperf_job *job)
{
	if (job->reserved)
		return gpuperf_refuse_for(&job->refusal, GPUPERF_REASON_RESERVED);
	return gpuperf_reader_control(reader, true, action, job);
}

int gpuperf_ioctl_job_claim(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_claim *claim = arg;

	/* Only the job was copied in. */
	claim->ring = NULL;
	return control_job(reader, claim_job, &claim->job);
}

int gpuperf_ioctl_job_write(struct gpuperf_reader *reader, void *arg)
{
	return control_job(reader, write_job, arg);
}

int gpuperf_ioctl_job_report(struct gpuperf_reader *reader, void *arg)
{
	return control_job(reader, report_job, arg);
}
