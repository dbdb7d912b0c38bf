// SPDX-License-Identifier: MIT
// What a row says at a time, as lines. Marks within "slack" of the time count too.

function readTimeline(plot, time, slack) {
  const {section, metric} = plot, {starts, ends, holes} = section.timeline;
  const {mean, min, max, saturated} = plot.line ??= readJson(plot.lineId), i = firstAfter(ends, time);
  const hole = holes.find(({start, end}) => start - slack <= time && time <= end + slack);
  const inside = hole && !hole.partial && hole.start <= time && time <= hole.end;
  const measured = !inside && section.start <= time && time <= section.end && starts[i] <= time && mean[i] !== null;

  return [
    measured ? quantity(mean[i], metric) : 'not measured',
    measured && min[i] < max[i] && `${quantity(min[i], metric)} to ${quantity(max[i], metric)}`,
    measured && saturated.includes(i) && 'saturated: the true value is higher',
    hole && (hole.partial ? 'in part, ' : '') + hole.text,
  ];
}

function readLane({lane}, time, slack) {
  const near = margin => lane.spans.find(([start, end]) => start - margin <= time && time <= end + margin);
  const [start, end, active, count] = near(0) ?? near(slack) ?? [];
  if (!count)
    return ['not active'];
  return [
    `${duration(start, 7)} to ${duration(end, 7)}`,
    active === end - start ? duration(active) : `active for ${duration(active)}, ${digits(100 * active / (end - start), 3)} %`,
    count > 1 && lane.kind !== 'process' && `${count} times`,
  ];
}

function readingOf(plot, time) {
  const slack = 2 * (view.to - view.from) / plot.canvas.clientWidth;
  return [
    `${plot.name} at ${duration(time, 7)}`,
    ...plot.read(plot, time, slack),
    ...plot.section.markers.filter(marker => Math.abs(marker.time - time) <= 2 * slack).slice(0, 5)
      .map(marker => 'marker: ' + marker.name),
  ].filter(Boolean).join('\n');
}
