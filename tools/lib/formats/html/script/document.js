// SPDX-License-Identifier: MIT
// The sections, their rows and their totals.

// Every row, by a key that the address can hold.
const rows = new Map();

function add(parent, tag, text = '', className = '') {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

function addFacts(parent, section) {
  const list = add(parent, 'dl');
  const facts = [
    ['Set', section.sets.join(', ')],
    ['Elapsed', duration(section.elapsed)],
    ['Measured', duration(section.measured)],
    ...Object.entries(section.unmeasured).map(([cause, ns]) => cause === 'switch' ?
      ['Switching sets', duration(ns)] : ['Not measured: ' + cause, duration(ns), cause !== 'edge']),
    ['Period', section.period === '0' ? 'unknown' : duration(section.period)],
    ['Reports', whole64(section.reports)],
    ...section.planned ? [] : [
      ['Lost', (section.estimated === '0' ? '' : 'about ') + whole64(section.lost), section.lost !== '0'],
      section.unmeasured.switch ? ['Gaps and switches', whole64(section.gaps)] :
        ['Gaps', whole64(section.gaps), section.gaps !== '0'],
    ],
  ];
  for (const [name, value, bad] of facts) {
    const fact = add(list, 'div');
    add(fact, 'dt', name);
    add(fact, 'dd', value, bad ? 'bad' : '');
  }
}

// A row of a name, a total and perhaps a plot. It can be pinned beside rows of other sections.
function addRow(section, {key, name, detail, words = '', title = ''}, plot) {
  const element = add(section.table, 'tr', '', 'row'), heading = add(element, 'th');
  const pin = add(heading, 'button', '', 'pin'), label = add(heading, 'div', name);
  add(label, 'small', detail);
  add(label, 'small', section.title, 'unit');
  Object.assign(heading, {scope: 'row', title});
  pin.setAttribute('aria-label', `Pin ${name} to the top`);
  pin.value = `${section.index}.${key}`;

  const row = {element, pin, section, total: add(element, 'td', '', 'total')};
  row.words = [name, detail, words, section.title].join(' ').toLowerCase();
  rows.set(pin.value, row);
  if (plot) {
    const canvas = Object.assign(add(add(element, 'td', '', 'plot'), 'canvas'), {tabIndex: 0});
    canvas.setAttribute('aria-label', `${name} over time`);
    canvas.setAttribute('aria-describedby', 'tip');
    plots.set(canvas, {...plot, canvas, name, section});
  }
  return row;
}

function addMetric(section, metric, index) {
  const lineId = `line-${section.stream}-${index}`;
  const detail = metric.name + (metric.low ? ' (may be low)' : '');
  const names = {key: index, name: metric.symbol, detail, words: metric.group, title: metric.description};
  metric.row = addRow(section, names, byId(lineId) && {lineId, metric, paint: paintTimeline, read: readTimeline});
}

function addLane(section, lane, index) {
  lane.row = addRow(section, {key: 'lane' + index, name: lane.name, detail: lane.owner || (lane.kind === 'context' ? '' : lane.kind), words: lane.kind},
    {lane, paint: paintLane, read: readLane});
  lane.row.element.classList.add('lane');
}

// Regions come last, in the order that they first began, so that each follows those around it.
const regionStart = lane => lane.kind === 'region' ? lane.spans[0][0] : -Number.MAX_VALUE;

function addSection(section, index) {
  const runs = data.sections.filter(other => other.stream === section.stream);
  const within = (start, end) => runs.length === 1 || end >= section.start && start <= section.end;
  section.index = index;
  section.sumsId = 'sums-' + index;
  section.run = runs.length > 1 && runs.indexOf(section) + 1;
  section.title += section.run ? `, run ${section.run}` : '';
  section.timeline = data.timelines[section.stream];
  // Stall samples have no times, so what another section shows of time is not repeated beside them.
  const timeless = section.profile && data.sections.some(other => other.metrics.length && !other.profile);
  section.markers = data.markers.filter(({stream, time}) => !timeless && stream === section.stream && within(time, time));
  section.lanes = (data.lanes[section.stream] ?? [])
    .map(lane => ({...lane, spans: lane.spans.filter(([start, end]) => within(start, end))}))
    .filter(lane => lane.spans.length && !(timeless && lane.kind === 'region'))
    .sort((a, b) => regionStart(a) - regionStart(b));

  const element = section.element = add(document.querySelector('main'), 'section');
  const bar = add(element, 'div', '', 'bar'), about = section.about = add(element, 'div');
  add(bar, 'h2', section.title);
  addFacts(bar, section);
  if (section.summary)
    addSummary(about, section);
  if (section.profile)
    addProfile(about, section);
  if (section.provenance)
    add(about, 'small', Object.entries(section.provenance).filter(([, text]) => text)
      .map(([name, text]) => `${name}: ${text}`).join(' · '), 'remark provenance');
  if (section.timeline?.rowsPerCell > 1)
    add(about, 'small', `Each step is the mean and range of ${digits(section.timeline.rowsPerCell, 21)} ` +
      'intervals. For every report, export a shorter time range.', 'remark');
  const advice = add(about, 'ul', '', 'notes');
  section.advice.forEach(text => add(advice, 'li', text));
  section.bounds = add(element, 'p', '', 'bounds');

  section.table = add(add(element, 'table', '', 'rows'), 'tbody');
  if (section.markers.length)
    addRow(section, {key: 'markers', name: 'Markers', detail: ''}, {paint: paintMarkerNames, read: () => []})
      .element.classList.add('lane');
  section.lanes.forEach((lane, i) => addLane(section, lane, i));
  section.metrics.forEach((metric, i) => addMetric(section, metric, i));
}

// The exact figure is in the cell's title.
function showTotal(metric, {total, state, share, covered}) {
  const cell = metric.row.total, has = total !== null;
  cell.textContent = has ? quantity(Number(total), metric, false) : '–';
  cell.title = has ? `${typeof total === 'number' ? digits(total, 15) : whole64(total)} ${metric.units}` : '';
  add(cell, 'small', [
    has && metric.rate && metric.units !== 'ns' && covered > 0 && quantity(Number(total) * 1e9 / covered, metric),
    state && data.states[state],
    has && share < 0.9995 && `${digits(100 * share, 3)}% of time`,
  ].filter(Boolean).join(' · '));
}

// Part of a span that holds several stretches, or is only partly active, gives an estimate.
function showLaneTotal(lane) {
  let sum = 0, exact = true;
  for (const [start, end, active] of lane.spans) {
    const overlap = Math.min(end, view.to) - Math.max(start, view.from);
    sum += overlap > 0 ? active * overlap / (end - start) : 0;
    exact &&= overlap <= 0 || overlap === end - start || active === end - start;
  }
  lane.row.total.textContent = (lane.kind === 'process' ? 'at least ' : exact ? '' : 'about ') + duration(Math.round(sum));
}

function showTotals(section) {
  const outside = !isWhole() && (view.to <= section.start || view.from >= section.end);
  const bounds = !outside && boundsOf(section, view), range = bounds && totalsOf(section, bounds);
  section.metrics.forEach((metric, i) => showTotal(metric, outside ? NOT_MEASURED : range?.values[i] ?? metric));
  section.lanes.forEach(showLaneTotal);
  section.bounds.hidden = !bounds;
  if (!bounds)
    return;

  // Without an interval, a report gives the mean of all runs.
  const [from, to] = [bounds.from, bounds.to].map(timeArgument), each = section.run ? `-I ${to} ` : '';
  section.bounds.textContent = `Totals from ${duration(bounds.from, 12)} to ${duration(bounds.to, 12)}, ` +
    `with ${duration(range.measured)} measured of ${duration(range.elapsed)}, as given ` +
    (section.run ? `for run ${section.run} by ` : 'by ');
  add(section.bounds, 'code', `gpuperf report ${each}--time ${from},${to}`);
}

// A row must have every word. If none has, any of the words will do.
function arrangeRows(filter, pinned) {
  const words = filter.toLowerCase().split(/[\s,]+/).filter(Boolean);
  const hasAll = row => words.every(word => row.words.includes(word));
  const matches = [...rows.values()].some(hasAll) ? hasAll : row => words.some(word => row.words.includes(word));
  const focused = document.activeElement;

  for (const [key, row] of rows) {
    row.pin.setAttribute('aria-pressed', pinned.has(key));
    row.element.hidden = !pinned.has(key) && !matches(row);
    (pinned.has(key) ? byId('pinned').querySelector('tbody') : row.section.table).append(row.element);
  }
  byId('pinned').hidden = !byId('pinned').querySelector('tr');
  for (const {element, about, table} of data.sections) {
    about.hidden = words.length > 0;
    element.hidden = words.length > 0 && !table.querySelector('tr:not([hidden])');
  }
  focused?.focus({preventScroll: true});
}
