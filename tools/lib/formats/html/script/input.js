// SPDX-License-Identifier: MIT
// The pointer, the keys and the address.

const MIN_SPAN = 1000;
const DRAG_PIXELS = 3;

let pinned = new Set(), pendingFrame = 0, pendingAddress = 0, totalled = null, dragFrom = null;

// Where the value is read: under the mouse, as {x, y}, or else on a canvas, as {canvas, part}.
let probe = null;

const timeAtPart = part => view.from + Math.min(Math.max(part, 0), 1) * (view.to - view.from);

function partAt(clientX) {
  const box = byId('axis').getBoundingClientRect();
  return (clientX - box.left) / box.width;
}

function place(id, shown, style = {}) {
  byId(id).hidden = !shown;
  for (const [name, pixels] of Object.entries(style))
    byId(id).style[name] = pixels + 'px';
}

function showReading(target = probe && (probe.canvas ?? document.elementFromPoint(probe.x, probe.y))) {
  const plot = plots.get(target), tip = byId('tip'), box = plot?.canvas.getBoundingClientRect();
  const shown = box?.width > 0 && box.bottom > 0 && box.top < innerHeight;
  place('tip', shown, {left: 0});
  place('cursor', shown);
  if (!shown)
    return;

  const x = probe.x ?? box.left + probe.part * box.width, y = probe.y ?? box.bottom - 10;
  tip.textContent = readingOf(plot, timeAtPart(partAt(x)));
  place('cursor', true, {left: x});
  place('tip', true, {
    left: Math.max(Math.min(x + 14, innerWidth - tip.offsetWidth - 8), 0),
    top: y + 14 + tip.offsetHeight < innerHeight ? y + 14 : box.top - tip.offsetHeight,
  });
}

const isWhole = () => view.from <= whole.from && view.to >= whole.to;

function draw() {
  if (totalled !== view) {
    totalled = view;
    byId('range').textContent = `${duration(view.to - view.from)} of ${duration(whole.to - whole.from)}`;
    byId('scope').textContent = !isWhole() ? 'Selected range' : data.from || data.to ? 'Exported part' : 'Whole recording';
    data.sections.forEach(showTotals);
  }
  drawPlots();
  showReading();
}

function redraw() {
  cancelAnimationFrame(pendingFrame);
  pendingFrame = requestAnimationFrame(draw);
}

function saveAddress() {
  const state = {
    time: isWhole() ? '' : `${Math.round(view.from)},${Math.round(view.to)}`,
    filter: byId('filter').value,
    pin: [...pinned].join(),
  };
  const fields = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  history.replaceState(null, '', '#' + fields.toString().replaceAll('%2C', ','));
}

// Browsers refuse to change the address many times a second.
function changed() {
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(saveAddress, 150);
  redraw();
}

function show(from, to) {
  const span = Math.min(Math.max(to - from, MIN_SPAN), Math.max(whole.to - whole.from, MIN_SPAN));
  from = Math.max(whole.from, Math.min(from, whole.to - span));
  view = {from, to: from + span};
  changed();
}

function loadAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [from, to] = (fields.get('time') ?? '').split(',').map(Number);
  byId('filter').value = fields.get('filter') ?? '';
  pinned = new Set(fields.get('pin')?.split(',').filter(key => rows.has(key)));
  arrangeRows(byId('filter').value, pinned);
  if (from < to)
    show(from, to);
  else
    show(whole.from, whole.to);
}

const zoom = (about, factor) => show(about - (about - view.from) * factor, about + (view.to - about) * factor);
const pan = part => show(view.from + (view.to - view.from) * part, view.to + (view.to - view.from) * part);

// A dragged edge is only as exact as a pixel, so it goes to a round time: 1 ms times a power of two.
function roundTimeAt(clientX) {
  const step = 1e6 * 2 ** Math.floor(Math.log2((view.to - view.from) / byId('axis').clientWidth / 1e6));
  const part = partAt(clientX);
  return part <= 0 || part >= 1 ? timeAtPart(part) : Math.round(timeAtPart(part) / step) * step;
}

addEventListener('pointerdown', event => {
  if (event.target.tagName === 'CANVAS' && !event.button) {
    dragFrom = event.clientX;
    event.preventDefault();
    document.activeElement?.blur();
    event.target.focus({preventScroll: true});
  }
  // A finger lifts again, so its reading stays with the row.
  probe = event.pointerType === 'touch' ? {canvas: event.target, part: partAt(event.clientX)} :
    {x: event.clientX, y: event.clientY};
  showReading(event.target);
});

addEventListener('pointermove', ({target, clientX, clientY, pointerType}) => {
  if (pointerType !== 'touch') {
    probe = {x: clientX, y: clientY};
    showReading(target);
  }
  place('selection', dragFrom !== null, {left: Math.min(dragFrom, clientX), width: Math.abs(clientX - dragFrom)});
});

for (const type of ['pointerup', 'pointercancel']) {
  addEventListener(type, ({clientX, pointerType}) => {
    const least = pointerType === 'touch' ? 4 * DRAG_PIXELS : DRAG_PIXELS;
    if (type === 'pointerup' && dragFrom !== null && Math.abs(clientX - dragFrom) > least)
      show(roundTimeAt(Math.min(dragFrom, clientX)), roundTimeAt(Math.max(dragFrom, clientX)));
    dragFrom = null;
    byId('selection').hidden = true;
  });
}

addEventListener('wheel', event => {
  if (event.target.tagName !== 'CANVAS' || !(event.ctrlKey || event.shiftKey))
    return;
  event.preventDefault();
  if (event.ctrlKey)
    zoom(timeAtPart(partAt(event.clientX)), Math.exp(event.deltaY / 300));
  else
    pan((event.deltaX || event.deltaY) / 800);
}, {passive: false});

const probedPart = () => probe?.part ?? (probe ? Math.min(Math.max(partAt(probe.x), 0), 1) : 0.5);

addEventListener('focusin', ({target}) => {
  if (dragFrom === null) {
    probe = plots.has(target) ? {canvas: target, part: probedPart()} : null;
    showReading();
  }
});

function moveReading(rowsDown, partRight) {
  const canvases = [...document.querySelectorAll('tr:not([hidden]) canvas')];
  const at = canvases.indexOf(document.activeElement), canvas = canvases[at < 0 ? 0 : at + rowsDown];
  const part = Math.min(Math.max(probedPart() + partRight, 0), 1);
  if (canvas) {
    canvas.focus();
    probe = {canvas, part};
    showReading();
  }
}

addEventListener('keydown', event => {
  const about = timeAtPart(probe?.part ?? 0.5), pixel = 1 / byId('axis').clientWidth;
  const action = {
    '+': () => zoom(about, 0.5), '=': () => zoom(about, 0.5), '-': () => zoom(about, 2),
    ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2), Escape: () => show(whole.from, whole.to),
    ',': () => moveReading(0, -pixel), '.': () => moveReading(0, pixel),
    '<': () => moveReading(0, -0.05), '>': () => moveReading(0, 0.05),
    ...plots.has(event.target) && {ArrowUp: () => moveReading(-1, 0), ArrowDown: () => moveReading(1, 0)},
  }[event.key];
  if (action && event.target.tagName !== 'INPUT' && !event.ctrlKey && !event.altKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
});

function rearrange() {
  arrangeRows(byId('filter').value, pinned);
  changed();
}

addEventListener('click', ({target}) => {
  if (!target.classList.contains('pin'))
    return;
  if (!pinned.delete(target.value))
    pinned.add(target.value);
  rearrange();
});

byId('filter').addEventListener('input', rearrange);
byId('reset').addEventListener('click', () => show(whole.from, whole.to));
addEventListener('hashchange', loadAddress);
addEventListener('scroll', redraw);
addEventListener('resize', redraw);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);

document.title = [...new Set(data.sections.map(section => section.title))].join(', ');
data.sections.forEach(addSection);
addNotices();
addContents();
loadAddress();
draw();
