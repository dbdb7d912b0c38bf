/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The ring's publish, retire and validate protocol, as in core/ring.c and
 * gpuperf/cursor.h, over every interleaving of hardware, drain and a reader.
 *
 * A report is two words, each holding its number plus one. Hardware writes them
 * in order, and does not stop when the ring is full. With COPY defined, drain
 * writes the slots itself and reports carry no timestamp to check.
 *
 * Statements run in program order, so a missing barrier is modelled by swapping
 * the steps that it orders. Each FAULT_ macro makes one such mistake.
 *
 * The reader copies runs of one report or two, and checks only the first.
 *
 * Left out: longer runs; the rewind and clearing of a restart, so an overflow
 * ends the run; revoked mappings; slots that drain skips; reports that land late
 * or straddle the end; and timestamps that repeat or wrap.
 */

#define SLOTS		3
#define KEEP		1
#define ANCHORS		2
#define REPORTS		6

byte first_word[SLOTS], last_word[SLOTS];
byte anchor_seq[ANCHORS], anchor_count[ANCHORS];
byte head, oldest, anchor_head, anchor_oldest;
byte written, released;
bit overflowed, finished;

inline write_report() {
	first_word[written % SLOTS] = written + 1;
	last_word[written % SLOTS] = written + 1;
	written++
}

inline write_anchor() {
	anchor_seq[anchor_head % ANCHORS] = head;
	anchor_count[anchor_head % ANCHORS] = landed - head
}

#ifndef COPY
active proctype hardware() {
	do
	:: written < REPORTS ->
		if
		:: written >= released + SLOTS -> overflowed = 1
		:: else
		fi;
		write_report()
	:: else -> break
	od
}
#endif

active proctype drain() {
	byte landed, target;

	do
	:: head == REPORTS || overflowed -> break
#ifdef COPY
	:: written < REPORTS && written < released + SLOTS -> write_report()
#endif
	:: atomic { !overflowed && written > head -> landed = written };
		if
		:: anchor_head - anchor_oldest == ANCHORS ->
			target = anchor_seq[anchor_head % ANCHORS] + anchor_count[anchor_head % ANCHORS];
#ifdef FAULT_REUSE_ANCHOR_FIRST
			write_anchor();
#endif
			oldest = (target > oldest -> target : oldest);
			anchor_oldest++
		:: else
		fi;

#ifdef FAULT_PUBLISH_FIRST
		anchor_head++;
		anchor_seq[(anchor_head - 1) % ANCHORS] = head;
		anchor_count[(anchor_head - 1) % ANCHORS] = landed - head;
#else
		write_anchor();
		anchor_head++;
#endif
		head = landed;

		target = (head > oldest + KEEP -> head - KEEP : oldest);
#ifdef FAULT_RELEASE_FIRST
		released = target;
		if
		:: written < REPORTS && written < released + SLOTS -> write_report()
		:: else
		fi;
#endif
		oldest = target;
		/* Retired anchors may be let go later, so that the table can fill. */
		do
		:: anchor_seq[anchor_oldest % ANCHORS] + anchor_count[anchor_oldest % ANCHORS] <=
		   oldest -> anchor_oldest++
		:: break
		od;
		released = target
	od;
	finished = 1
}

inline skip_to(to) {
	if
	:: to > seq -> lost = lost + to - seq; seq = to
	:: else
	fi
}

inline copy_report(n) {
	first[n] = first_word[(seq + n) % SLOTS];
	last[n] = last_word[(seq + n) % SLOTS]
}

#define is_whole(n)	(first[n] == seq + n + 1 && last[n] == seq + n + 1)

active proctype reader() {
	byte seq, number, delivered, lost;
	byte loaded, run_seq, run_count, count, checked, stamp, again;
	byte first[2], last[2];
	bit ended;

	do
	:: ended = finished;
		loaded = anchor_oldest;
		number = (loaded > number -> loaded : number);
		loaded = oldest;
		skip_to(loaded);
		if
		:: number >= anchor_head && ended -> break
		:: number >= anchor_head && !ended -> skip
		:: number < anchor_head ->
			run_seq = anchor_seq[number % ANCHORS];
			run_count = anchor_count[number % ANCHORS];
			if
			:: number < anchor_oldest -> goto next
			:: else
			fi;
			/* A report may be given up only once it has left the ring. */
			assert(run_seq <= seq || run_seq <= oldest);
			skip_to(run_seq);
			if
			:: seq >= run_seq + run_count -> number++; goto next
			:: else
			fi;
			assert(seq < written);

			if
			:: count = 1
			:: seq + 1 < run_seq + run_count && (seq + 1) % SLOTS -> count = 2
			fi;
#ifdef FAULT_CHECK_LAST_REPORT
			checked = seq + count - 1;
#else
			checked = seq;
#endif

			stamp = first_word[checked % SLOTS];
#ifdef FAULT_CHECK_OLDEST_FIRST
			loaded = oldest;
#endif
#ifdef FAULT_CHECK_REPORT_FIRST
			again = first_word[checked % SLOTS];
#endif
			copy_report(0);
			if
			:: count == 2 -> copy_report(1)
			:: else
			fi;
#ifndef FAULT_CHECK_REPORT_FIRST
			again = first_word[checked % SLOTS];
#endif
#ifndef FAULT_CHECK_OLDEST_FIRST
			loaded = oldest;
#endif
			if
			:: loaded > seq -> skip_to(loaded)
#ifndef COPY
			:: loaded <= seq && (again != stamp || stamp > run_seq + run_count) ->
				skip_to(seq + count)
#endif
			:: else ->
				assert(is_whole(0) && (count == 1 || is_whole(1)));
				delivered = delivered + count;
				seq = seq + count
			fi
		fi;
next:		atomic {
			loaded = 0; run_seq = 0; run_count = 0; count = 0; checked = 0;
			stamp = 0; again = 0; first[0] = 0; first[1] = 0; last[0] = 0; last[1] = 0
		}
	od;
	assert(delivered + lost == head)
}
