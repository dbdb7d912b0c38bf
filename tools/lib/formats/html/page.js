// SPDX-License-Identifier: MIT
// Times are nanoseconds since the recording began. Text from the recording enters
// the document only through textContent, title and fillText().
'use strict';

const byId = id => document.getElementById(id);
const readJson = id => JSON.parse(byId(id).textContent);
const data = readJson('data');
const timelines = data.units.map(unit => unit.timeline).filter(line => line?.starts.length);
const whole = {
  from: Math.min(...timelines.map(line => line.starts[0])),
  to: Math.max(...timelines.map(line => line.ends.at(-1))),
};
const MIN_SPAN = 1000;
const plots = new Map();
let view = whole;

// Numbers

const digits = (value, most) => value.toLocaleString('en', {maximumSignificantDigits: most});
const whole64 = text => BigInt(text).toLocaleString('en');

function scaled(value, suffixes, most) {
  let step = 0;
  while (step < suffixes.length - 1 && Math.abs(value) >= 1000 ** (step + 1))
    step++;
  return digits(value / 1000 ** step, most) + suffixes[step];
}

const duration = (ns, most = 4) => scaled(Number(ns), [' ns', ' µs', ' ms', ' s'], most);

function quantity(value, metric) {
  if (metric.units === 'percent')
    return digits(value, 4) + ' %';
  if (metric.units === 'ns')
    return duration(value) + (metric.rate ? '/s' : '');
  const unit = {hz: 'Hz', bytes: 'B'}[metric.units];
  const number = unit ? scaled(value, [' ', ' k', ' M', ' G', ' T'], 4) + unit :
    `${scaled(value, ['', ' k', ' M', ' G', ' T'], 4)} ${metric.units}`;
  return number + (metric.rate ? '/s' : '');
}

// The index of the first cell that ends after a time.
function cellAt(timeline, time) {
  let low = 0, high = timeline.ends.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeline.ends[middle] > time)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// Drawing

const colour = name => getComputedStyle(document.body).getPropertyValue('--' + name);

function surface(canvas) {
  const width = canvas.clientWidth, height = canvas.clientHeight;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '10px system-ui, sans-serif';
  const x = time => Math.min(Math.max((time - view.from) / (view.to - view.from) * width, -9), width + 9);
  return {pen, width, height, x};
}

function ticks(width) {
  const rough = (view.to - view.from) / width * 110, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough), times = [];
  for (let n = Math.ceil(view.from / step); n * step <= view.to; n++)
    times.push(n * step + 0);
  return times;
}

function drawAxis() {
  const {pen, width, height, x} = surface(byId('axis'));
  pen.fillStyle = colour('dim');
  for (const time of ticks(width)) {
    pen.fillRect(Math.round(x(time)), height - 8, 1, 8);
    pen.fillText(duration(time, 12), x(time) + 4, height - 5);
  }
}

// One bar for each pixel column; null where nothing in it was measured.
function columns(plot, width, x) {
  const {timeline} = plot.unit, {mean, min, max, saturated} = plot.line;
  const bars = new Array(width).fill(null), flagged = new Set(saturated);
  for (let i = cellAt(timeline, view.from); timeline.starts[i] < view.to; i++) {
    if (mean[i] === null)
      continue;
    const left = Math.max(x(timeline.starts[i]), 0), right = Math.min(x(timeline.ends[i]), width);
    for (let column = Math.floor(left); column < right; column++) {
      const bar = bars[column] ??= {sum: 0, weight: 0, min: Infinity, max: -Infinity};
      const weight = Math.min(right, column + 1) - Math.max(left, column) || 1e-9;
      bar.sum += mean[i] * weight;
      bar.weight += weight;
      bar.min = Math.min(bar.min, min[i] ?? mean[i]);
      bar.max = Math.max(bar.max, max[i] ?? mean[i]);
      bar.saturated ||= flagged.has(i);
    }
  }
  return bars;
}

// Returns the value at the top of the plot.
function drawValues(plot, {pen, width, height, x}) {
  const {metric} = plot, percent = metric.units === 'percent', bars = columns(plot, width, x);
  const top = Math.max(percent ? 100 : 0, ...bars.map(bar => bar?.max ?? 0));
  const bottom = Math.min(0, ...bars.map(bar => bar?.min ?? 0));
  const y = value => height - 4 - (value - bottom) / (top - bottom || 1) * (height - 18);
  const usual = colour(percent ? 'percent' : metric.rate ? 'rate' : 'other'), alarm = colour('gap');
  let previous = null;

  bars.forEach((bar, column) => {
    const level = bar && y(bar.sum / bar.weight);
    if (bar) {
      pen.fillStyle = bar.saturated ? alarm : usual;
      pen.globalAlpha = 0.18;
      pen.fillRect(column, level, 1, y(0) - level);
      pen.fillRect(column, y(bar.max), 1, y(bar.min) - y(bar.max));
      pen.globalAlpha = 1;
      previous ??= level;
      pen.fillRect(column, Math.min(level, previous) - 0.75, 1, Math.abs(level - previous) + 1.5);
    }
    previous = level;
  });
  return top;
}

function drawHoles(plot, {pen, height, x}) {
  const card = colour('card'), alarm = colour('gap');
  for (const hole of plot.unit.timeline.holes) {
    if (hole.end < view.from || hole.start > view.to)
      continue;
    const left = x(hole.start), width = Math.max(x(hole.end) - left, 1);
    pen.save();
    pen.beginPath();
    pen.rect(left, 0, width, height);
    pen.clip();
    pen.fillStyle = card;
    if (!hole.partial)
      pen.fill();
    pen.fillStyle = pen.strokeStyle = alarm;
    pen.globalAlpha = width < 3 ? 0.45 : 0.07;
    pen.fill();
    pen.globalAlpha = 0.35;
    pen.beginPath();
    for (let at = left - height; at < left + width; at += 9) {
      pen.moveTo(at, height);
      pen.lineTo(at + height, 0);
    }
    pen.stroke();
    pen.restore();
  }
}

function drawPlot(plot) {
  const area = surface(plot.canvas), {pen, width, height, x} = area;
  plot.line ??= readJson(plot.id);

  pen.fillStyle = colour('rule');
  for (const time of ticks(width))
    pen.fillRect(Math.round(x(time)), 0, 1, height);
  const top = drawValues(plot, area);
  drawHoles(plot, area);
  pen.fillStyle = colour('marker');
  for (const marker of plot.unit.markers)
    pen.fillRect(Math.min(Math.round(x(marker.time)), marker.time > view.to ? Infinity : width - 2), 0, 2, height);
  pen.fillStyle = colour('dim');
  pen.fillText(quantity(top, plot.metric), 5, 11);
}

// Only what is on the screen is parsed and drawn.
function draw() {
  byId('range').textContent = `${duration(view.to - view.from)} of ${duration(whole.to - whole.from)}`;
  drawAxis();
  const shown = [...plots.values()].filter(plot => {
    const box = plot.canvas.getBoundingClientRect();
    return box.width && box.bottom > -200 && box.top < innerHeight + 200;
  });
  shown.forEach(drawPlot);
}

let pending = 0;

function redraw() {
  cancelAnimationFrame(pending);
  pending = requestAnimationFrame(draw);
}

// The document

function add(parent, tag, text = '', className = '') {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

function addFacts(parent, unit) {
  const list = add(parent, 'dl');
  const facts = [
    ['Set', unit.sets.join(', ')],
    ['Elapsed', duration(unit.elapsed)],
    ['Measured', duration(unit.measured)],
    ...Object.entries(unit.unmeasured).map(([cause, ns]) => ['Not measured: ' + cause, duration(ns), cause !== 'edge']),
    ['Period', unit.period === '0' ? 'unknown' : duration(unit.period)],
    ['Reports', whole64(unit.reports)],
    ['Lost', (unit.estimated === '0' ? '' : 'about ') + whole64(unit.lost), unit.lost !== '0'],
    ['Gaps', whole64(unit.gaps), unit.gaps !== '0'],
  ];
  for (const [name, value, bad] of facts) {
    const fact = add(list, 'div');
    add(fact, 'dt', name);
    add(fact, 'dd', value, bad ? 'bad' : '');
  }
}

function addMetric(table, unit, metric, index) {
  const row = add(table, 'tr', '', 'row'), name = add(row, 'th', metric.symbol);
  add(name, 'small', metric.name);
  name.scope = 'row';
  name.title = metric.description;
  row.dataset.words = [metric.symbol, metric.name, metric.group].join(' ').toLowerCase();

  const {total, state, share} = metric;
  const number = total === null ? '–' : typeof total === 'string' ? whole64(total) : digits(total, 6);
  const remarks = [metric.units, state, total !== null && share < 0.9995 && `${digits(100 * share, 3)}% of time`];
  add(add(row, 'td', number, 'total'), 'small', remarks.filter(Boolean).join(' · '));

  const id = `line-${unit.stream}-${index}`;
  if (byId(id)) {
    const canvas = add(add(row, 'td'), 'canvas');
    plots.set(canvas, {id, canvas, unit, metric});
  }
}

function addUnit(unit) {
  const section = add(document.querySelector('main'), 'section'), bar = add(section, 'div', '', 'bar');
  unit.markers = data.markers.filter(marker => marker.stream === unit.stream);
  add(bar, 'h2', unit.title);
  addFacts(bar, unit);
  if (unit.timeline?.rowsPerCell > 1)
    add(section, 'small', `Each step is the mean and range of ${digits(unit.timeline.rowsPerCell, 21)} ` +
      'intervals. For every report, export a shorter time range.');
  const advice = add(section, 'ul', '', 'notes');
  unit.advice.forEach(text => add(advice, 'li', text));
  const table = add(add(section, 'table'), 'tbody');
  unit.metrics.forEach((metric, index) => addMetric(table, unit, metric, index));
}

// Interaction

function show(from, to) {
  const span = Math.min(Math.max(to - from, MIN_SPAN), Math.max(whole.to - whole.from, MIN_SPAN));
  from = Math.max(whole.from, Math.min(from, whole.to - span));
  view = {from, to: from + span};
  redraw();
}

const zoom = (about, factor) => show(about - (about - view.from) * factor, about + (view.to - about) * factor);
const pan = part => show(view.from + (view.to - view.from) * part, view.to + (view.to - view.from) * part);

function timeAt(clientX) {
  const box = byId('axis').getBoundingClientRect();
  return view.from + Math.min(Math.max((clientX - box.left) / box.width, 0), 1) * (view.to - view.from);
}

function reading(plot, time) {
  const {timeline, markers} = plot.unit, {mean, min, max, saturated} = plot.line ??= readJson(plot.id);
  const slack = 2 * (view.to - view.from) / plot.canvas.clientWidth, i = cellAt(timeline, time);
  const hole = timeline.holes.find(({start, end}) => start - slack <= time && time <= end + slack);
  const inside = hole && !hole.partial && hole.start <= time && time <= hole.end;
  const measured = !inside && timeline.starts[i] <= time && mean[i] !== null;

  return [
    `${plot.metric.symbol} at ${duration(time, 7)}`,
    measured ? quantity(mean[i], plot.metric) : 'not measured',
    measured && min[i] < max[i] && `${quantity(min[i], plot.metric)} to ${quantity(max[i], plot.metric)}`,
    measured && saturated.includes(i) && 'saturated: the true value is higher',
    hole && (hole.partial ? 'in part, ' : '') + hole.text,
    ...markers.filter(marker => Math.abs(marker.time - time) <= 2 * slack).slice(0, 5)
      .map(marker => 'marker: ' + marker.name),
  ].filter(Boolean).join('\n');
}

function place(id, shown, style) {
  byId(id).hidden = !shown;
  for (const [name, pixels] of Object.entries(style))
    byId(id).style[name] = pixels + 'px';
}

let dragFrom = null;

addEventListener('pointerdown', event => {
  if (event.target.tagName === 'CANVAS' && !event.button) {
    dragFrom = event.clientX;
    event.preventDefault();
  }
});

addEventListener('pointermove', ({target, clientX, clientY}) => {
  const plot = plots.get(target);
  if (plot)
    byId('tip').textContent = reading(plot, timeAt(clientX));
  place('tip', plot, {left: Math.min(clientX + 14, innerWidth - 260), top: Math.min(clientY + 14, innerHeight - 100)});
  place('cursor', plot, {left: clientX});
  place('selection', dragFrom !== null, {left: Math.min(dragFrom, clientX), width: Math.abs(clientX - dragFrom)});
});

for (const type of ['pointerup', 'pointercancel']) {
  addEventListener(type, ({clientX}) => {
    if (type === 'pointerup' && dragFrom !== null && Math.abs(clientX - dragFrom) > 3)
      show(timeAt(Math.min(dragFrom, clientX)), timeAt(Math.max(dragFrom, clientX)));
    dragFrom = null;
    byId('selection').hidden = true;
  });
}

addEventListener('wheel', event => {
  if (event.target.tagName !== 'CANVAS' || !(event.ctrlKey || event.shiftKey))
    return;
  event.preventDefault();
  if (event.ctrlKey)
    zoom(timeAt(event.clientX), Math.exp(event.deltaY / 300));
  else
    pan((event.deltaX || event.deltaY) / 800);
}, {passive: false});

addEventListener('keydown', event => {
  const middle = (view.from + view.to) / 2;
  const actions = {
    '+': () => zoom(middle, 0.5), '=': () => zoom(middle, 0.5), '-': () => zoom(middle, 2),
    ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2), Escape: () => show(whole.from, whole.to),
  };
  if (event.target.tagName !== 'INPUT' && !event.ctrlKey && !event.altKey && !event.metaKey)
    actions[event.key]?.();
});

byId('filter').addEventListener('input', ({target}) => {
  for (const row of document.querySelectorAll('tr'))
    row.hidden = !row.dataset.words.includes(target.value.trim().toLowerCase());
  redraw();
});

byId('reset').addEventListener('click', () => show(whole.from, whole.to));
addEventListener('scroll', redraw);
addEventListener('resize', redraw);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);

document.title = data.units.map(unit => unit.title).join(', ');
data.notes.forEach(text => add(byId('notes'), 'li', text));
data.units.forEach(addUnit);
show(whole.from, whole.to);
draw();
