// SPDX-License-Identifier: MIT
// The canvases: the axis, a metric's timeline, a lane and the markers.

// A value above zero is lifted at least so many pixels, so that it does not look like zero.
const LEAST_LIFT = 3;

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

// Call visit() with each pixel column that a stretch of time touches, and how much of it.
function eachColumn({width, x}, start, end, visit) {
  const left = Math.max(x(start), 0), right = Math.min(x(end), width);
  for (let column = Math.floor(left); column < right; column++)
    visit(column, Math.min(right, column + 1) - Math.max(left, column) || 1e-9);
}

// One bar for each pixel column; null where nothing in it was measured.
function barsOf({section, line}, area) {
  const {starts, ends} = section.timeline, {mean, min, max, saturated} = line;
  const bars = new Array(area.width).fill(null), flagged = new Set(saturated);
  const to = Math.min(view.to, section.end);
  for (let i = firstAfter(ends, Math.max(view.from, section.start)); starts[i] < to; i++) {
    if (mean[i] === null)
      continue;
    eachColumn(area, starts[i], ends[i], (column, weight) => {
      const bar = bars[column] ??= {sum: 0, weight: 0, min: Infinity, max: -Infinity};
      bar.sum += mean[i] * weight;
      bar.weight += weight;
      bar.min = Math.min(bar.min, min[i] ?? mean[i]);
      bar.max = Math.max(bar.max, max[i] ?? mean[i]);
      bar.saturated ||= flagged.has(i);
    });
  }
  return bars;
}

// Percentages share a scale, unless they are too small to be seen on it.
const percentScale = peak => peak && [1, 5, 20].find(top => peak <= top) || Math.max(100, peak);

// Returns the value at the top of the plot, or null if nothing in view was measured.
function drawValues(plot, area) {
  const {pen, height} = area, {metric} = plot, percent = metric.units === 'percent';
  const bars = barsOf(plot, area), peak = Math.max(0, ...bars.map(bar => bar?.max ?? 0));
  const top = percent ? percentScale(peak) : peak, bottom = Math.min(0, ...bars.map(bar => bar?.min ?? 0));
  const exactY = value => height - 4 - (value - bottom) / (top - bottom || 1) * (height - 18);
  const y = value => value > 0 ? Math.min(exactY(value), exactY(0) - LEAST_LIFT) : exactY(value);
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
  return bars.some(Boolean) ? top : null;
}

function drawHoles({section}, {pen, height, x}) {
  const card = colour('card'), alarm = colour('gap'), planned = colour('dim');
  for (const hole of section.timeline.holes) {
    if (hole.end < Math.max(view.from, section.start) || hole.start > Math.min(view.to, section.end))
      continue;
    const left = x(hole.start), width = Math.max(x(hole.end) - left, 1);
    if (hole.planned) {
      pen.fillStyle = planned;
      pen.fillRect(left, height - 2, width, 2);
      continue;
    }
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

function paintTimeline(plot, area) {
  plot.line ??= readJson(plot.lineId);
  const top = drawValues(plot, area);
  drawHoles(plot, area);
  area.pen.fillStyle = colour('dim');
  area.pen.fillText(top === null ? 'not measured' : quantity(top, plot.metric), 5, 11);
}

// A lane's height is the share of the time in which it was active.
function paintLane({lane}, area) {
  const {pen, width, height} = area, shares = new Array(width).fill(0);
  for (const [start, end, active] of lane.spans)
    eachColumn(area, start, Math.max(end, start + 1), (column, weight) => {
      shares[column] += weight * (end > start ? active / (end - start) : 1);
    });
  pen.fillStyle = colour(lane.kind);
  shares.forEach((share, column) => {
    const lift = share && Math.max(Math.min(share, 1) * (height - 6), LEAST_LIFT);
    pen.fillRect(column, height - 3 - lift, 1, lift);
  });
}

// A name goes after its marker, or before it at the right edge, and never over another.
function paintMarkerNames({section}, {pen, width, height, x}) {
  let free = 0;
  pen.fillStyle = colour('text');
  for (const {time, name} of section.markers.filter(({time}) => view.from <= time && time <= view.to)) {
    const size = pen.measureText(name).width;
    const left = x(time) + 5 + size > width && x(time) > width / 2 ? x(time) - size - 5 : x(time) + 5;
    if (left >= free) {
      pen.fillText(name, left, height / 2 + 3);
      free = left + size + 5;
    }
  }
}

function drawPlot(plot) {
  const area = surface(plot.canvas), {pen, width, height, x} = area;
  pen.fillStyle = colour('rule');
  for (const time of ticks(width))
    pen.fillRect(Math.round(x(time)), 0, 1, height);
  plot.paint(plot, area);
  pen.fillStyle = colour('marker');
  for (const {time} of plot.section.markers)
    pen.fillRect(Math.min(Math.round(x(time)), time > view.to ? Infinity : width - 2), 0, 2, height);
}

// Only what is on the screen is parsed and drawn.
function drawPlots() {
  drawAxis();
  [...plots.values()].filter(plot => {
    const box = plot.canvas.getBoundingClientRect();
    return box.width && box.bottom > -200 && box.top < innerHeight + 200;
  }).forEach(drawPlot);
}
