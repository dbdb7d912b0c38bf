# SPDX-License-Identifier: GPL-2.0-only
"""Each format, read into rows. What a format does not give stays None."""

import csv
import dataclasses
import json
import math
import re
import struct

METRICS = ('GpuCoreClocks', 'GpuBusy', 'BusyClocks')
UNITS = {'ns': 1, 'us': 1e3, 'ms': 1e6, 's': 1e9}
DURATION = r'([\d.]+)(ns|us|ms|s)'


@dataclasses.dataclass
class Row:
    elapsed: int
    start: int = None
    end: int = None
    measured: int = None
    # Nanoseconds by cause, and the causes that the row is marked with.
    unmeasured: dict = None
    marks: set = dataclasses.field(default_factory=set)
    values: dict = dataclasses.field(default_factory=dict)
    context: str = None
    reports: int = None
    lost: int = 0
    estimated: int = 0
    # The part of a figure that its format may have rounded away.
    rounding: float = 0


def from_json(text):
    return [Row(row['elapsed_ns'], row['start_ns'], row['end_ns'], row['measured_ns'],
                row.get('unmeasured_ns'), {*row['gap'], *row['problems']},
                {name: row['metrics'][name] for name in METRICS if name in row['metrics']},
                row.get('context'), row['reports'], row['lost'], row['estimated'])
            for row in map(json.loads, text.splitlines())]


def from_csv(text):
    def number(field):
        return float(field) if field else None

    return [Row(int(row['elapsed_ns']), int(row['start_ns']),
                int(row['start_ns']) + int(row['elapsed_ns']), number(row.get('measured_ns')),
                marks={*row['gap'].split('+'), *row['problems'].split('+')} - {''},
                values={name: number(row[name]) for name in METRICS if name in row},
                lost=int(row['lost']), estimated=int(row['estimated']))
            for row in csv.DictReader(text.splitlines())]


def from_openmetrics(text):
    row = Row(None, rounding=1e-4)
    for family, labels, value in re.findall(r'^gpuperf_(\w+)\{(.*)\} (\S+)$', text, re.M):
        labels, value = dict(re.findall(r'(\w+)="([^"]*)"', labels)), float(value)
        if family in ('elapsed_seconds_total', 'measured_seconds_total'):
            setattr(row, family.split('_')[0], value * 1e9)
        elif family == 'unmeasured_seconds_total':
            row.unmeasured = {**(row.unmeasured or {}), labels['cause']: value * 1e9}
            row.marks.add(labels['cause'])
        elif family in ('value', 'count_total') and labels['metric'] in METRICS:
            row.values[labels['metric']] = value
        elif family == 'lost_reports_total':
            row.lost = value
    return [row]


def ns(number, unit):
    return float(number) * UNITS[unit]


def quantity(text):
    """Such as 12.5M, 3 k or 40."""
    number, prefix = re.fullmatch(r'([\d.e+-]+) ?([kMGT]?)', text).groups()
    return None if number == '-' else float(number) * 1000**' kMGT'.index(prefix or ' ')


def from_series(text, origin):
    """A table of intervals, whose times count from @origin."""
    names = re.search(r'^ +end +reports +lost +measured(.*)', text, re.M)[1].split()
    text = re.sub(r'\n (?=[a-z])', '  ', text)
    rows = []
    for end, lost, number, unit, rest in re.findall(rf'^ +([\d.]+)s +\d+ +(\d+) +{DURATION}(.*)',
                                                    text, re.M):
        start, end = rows[-1].end if rows else origin, origin + round(float(end) * 1e9)
        *values, marks = f'{rest} .'.split(None, len(names))
        rows.append(Row(end - start, start, end, ns(number, unit), lost=int(lost), rounding=2e-3,
                        marks=set(re.findall(r'not counting|\w+(?!:)\b', marks)),
                        values={name: quantity(value) for name, value in zip(names, values)}))
    return rows


def from_table(text):
    number, unit, lost = re.search(rf'^{DURATION}, \d+ reports?, (\d+) lost', text, re.M).groups()
    row = Row(ns(number, unit), lost=int(lost), rounding=2e-3)
    # With many causes, the account wraps.
    account = re.search(rf'^{DURATION} measured.*(\n.+)*', text, re.M)
    if account:
        row.unmeasured = {cause: ns(number, unit) for number, unit, cause in
                          re.findall(rf'{DURATION} ([a-z ]+)', account[0].replace('\n', ' '))}
        row.measured = row.unmeasured.pop('measured')
        row.marks = set(row.unmeasured)
    for name, value in re.findall(r'^  (\w+) +([\d.]+(?: [kMGT]\b)?|-) ', text, re.M):
        if name in METRICS:
            row.values[name] = quantity(value)
    return [row]


def from_page(text):
    """The totals, and the plot of the clock rate as (start, end, rate) from the span's start."""
    parts = {name: json.loads(body) for name, body in
             re.findall(r'<script type="application/json" id="([^"]*)">(.*)</script>', text)}
    unit = parts['data']['sections'][0]
    symbols = [metric['symbol'] for metric in unit['metrics']]
    unmeasured = {cause: int(ns) for cause, ns in unit.get('unmeasured', {}).items()}
    measured = int(unit['measured']) if 'measured' in unit else None
    totals = Row(int(unit['elapsed']), measured=measured, unmeasured=unmeasured,
                 marks=set(unmeasured), lost=int(unit['lost']),
                 values={metric['symbol']: metric['total'] and float(metric['total'])
                         for metric in unit['metrics'] if metric['symbol'] in METRICS})
    line = parts[f'line-0-{symbols.index("GpuCoreClocks")}']
    timeline = parts['data']['timelines'][0]
    return totals, list(zip(timeline['starts'], timeline['ends'], line['mean']))


def _varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        shift += 7
        at += 1
        if data[at - 1] < 128:
            return value, at


def _protobuf_fields(data):
    at = 0
    while at < len(data):
        key, at = _varint(data, at)
        if key & 7 == 1:
            value, at = struct.unpack_from('<d', data, at)[0], at + 8
        else:
            value, at = _varint(data, at)
        if key & 7 == 2:
            value, at = data[at:at + value], at + value
        yield key >> 3, value


def from_trace(data):
    """Rows between the samples of the counter of measured time. A value holds from its sample."""
    names, samples = {}, {}
    for _, packet in _protobuf_fields(data):
        packet = dict(_protobuf_fields(packet))
        if 60 in packet:
            track = dict(_protobuf_fields(packet[60]))
            names[track[1]] = track[2].decode().split()[-1]
        event = dict(_protobuf_fields(packet.get(11, b'')))
        if 30 in event or 44 in event:
            value = event.get(30, event.get(44))
            samples.setdefault(packet[8], {})[names[event[11]]] = \
                None if math.isnan(value) else value

    rows, held, times = [], {}, sorted(samples)
    for start, end in zip(times, times[1:]):
        held.update(samples[start])
        rows.append(Row(end - start, start, end, held['measured_ns'] or 0, marks=None,
                        values={name: held[name] for name in METRICS if name in held}))
    return rows
