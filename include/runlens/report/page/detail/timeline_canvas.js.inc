R"js(
// Draws the timeline. A frame costs no more than the pixels that it has, however many events.

const AXIS_HEIGHT = 22;
const LEAST_TITLED_WIDTH = 27;
const ROW_HEIGHTS = { title: 22, host: 16, path: 16, idle: 16, stream: 20 };

/** `{top, height, group, lane}` for each row; a group's title has no lane. */
function layOutRows(groups, isShown) {
  const rows = [];
  let top = AXIS_HEIGHT;
  for (const group of groups) {
    for (const lane of [null, ...group.lanes.filter(isShown)]) {
      const height = ROW_HEIGHTS[lane ? lane.kind : "title"];
      rows.push({ top, height, group, lane });
      top += height + 1;
    }
  }
  return { rows, height: top + 4 };
}

/** A time with enough digits to tell it from one that is `resolution` away. */
function instant(ns, resolution) {
  const [size, unit] = ns >= 1e9 && resolution >= 1e6 ? [1e9, "s"] : [1e6, "ms"];
  const decimals = Math.min(Math.max(Math.ceil(Math.log10(size / resolution) - 1e-9), 0), 6);
  return `${(ns / size).toFixed(decimals)} ${unit}`;
}

function drawAxis({ context, colour, view, left, width, xOf }) {
  const least = ((view.end - view.start) * 110) / (width - left);
  const power = 10 ** Math.floor(Math.log10(least));
  const tick = [1, 2, 5, 10].map((n) => n * power).find((size) => size >= least);
  context.fillStyle = colour("page");
  context.fillRect(0, 0, width, AXIS_HEIGHT);
  context.fillStyle = colour("muted");
  for (let i = Math.ceil(view.start / tick); i * tick <= view.end; i++) {
    context.fillRect(xOf(i * tick), 2, 1, AXIS_HEIGHT - 4);
    context.fillText(instant(i * tick, tick), xOf(i * tick) + 4, AXIS_HEIGHT / 2);
  }
}

/** Calls `draw(slice, x, width)` for at most one slice in each pixel, preferring a match. */
function forEachVisible({ view, left, width, xOf }, lane, draw) {
  const pixel = (view.end - view.start) / (width - left);
  const { slices } = lane;
  for (let i = firstReaching(lane, view.start); i < slices.length && slices[i].start <= view.end; ) {
    const exact = Math.max(xOf(slices[i].start), left);
    const length = Math.min(xOf(slices[i].end), width) - exact;
    const x = length >= 1 ? exact : Math.floor(exact); // Between two pixels it would be blurred.
    const nextPixel = view.start + (x + 1 - left) * pixel;
    const next = length >= 1 ? i + 1 : firstReaching(lane, nextPixel, i + 1);
    const hidden = slices[i].label.matches ? [] : slices.slice(i, Math.min(next, i + 50));
    draw(hidden.find((slice) => slice.label.matches) || slices[i], x, length);
    i = next;
  }
}

function drawSliceTitle({ context, colour }, title, x, y, length) {
  const room = Math.floor((length - 6) / 6.7);
  context.fillStyle = colour("on-slice");
  context.fillText(title.length > room ? `${title.slice(0, room - 1)}…` : title, x + 3, y);
}

/** A run of joined events is as tall as it is dense. */
function drawLane(frame, { lane, height }, top) {
  const { context, colour } = frame;
  // Neighbouring pixels that look alike are filled in one go, which is several times as quick.
  let box = null;
  const fill = () => {
    if (box) {
      context.globalAlpha = box.alpha;
      context.fillStyle = colour(`slice-${box.colour}`);
      context.fillRect(box.x, top + height - box.tall, box.width, box.tall);
    }
    box = null;
  };
  forEachVisible(frame, lane, ({ label, events, busy, start, end }, x, length) => {
    const density = events > 1 ? Math.min(busy / (end - start), 1) : 1;
    const tall = Math.round(height * Math.max(density || 0, 0.25));
    // Gaps too short to see would otherwise fill the lane of a device that is hardly ever idle.
    const faint = lane.kind === "idle" ? Math.min(Math.ceil(length * 10 + 0.01) / 10, 1) : 1;
    const alpha = label.matches ? faint : 0.15 * faint;
    const width = Math.max(length - (length > 3 ? 1 : 0), 1);
    const isAlike = box && box.colour === label.colour && box.tall === tall && box.alpha === alpha;
    if (isAlike && x <= box.x + box.width) {
      box.width = Math.max(box.width, x + width - box.x);
    } else {
      fill();
      box = { x, width, tall, alpha, colour: label.colour };
    }
    if (events === 1 && length >= LEAST_TITLED_WIDTH) {
      fill();
      drawSliceTitle(frame, label.title, x, top + height / 2 + 1, length);
    }
  });
  fill();
  context.globalAlpha = 1;
}

/** A device's idle gaps are tinted across its streams, and the path underlines what it runs on. */
function drawOverlay(frame, rows, index) {
  const { context, colour, scroll } = frame;
  const row = rows[index];
  if (row.lane.kind === "idle") {
    const isStream = (other) => other && other.lane && other.lane.kind === "stream";
    let last = index;
    while (isStream(rows[last + 1])) {
      last++;
    }
    const [top, bottom] = [row.top + row.height, rows[last].top + rows[last].height];
    context.globalAlpha = 0.3;
    forEachVisible(frame, row.lane, (gap, x, length) => {
      if (gap.events === 1 && length >= 1) {
        context.fillStyle = colour(`slice-${gap.label.colour}`);
        context.fillRect(x, top - scroll, length, bottom - top);
      }
    });
    context.globalAlpha = 1;
  } else if (row.lane.kind === "path") {
    const streams = rows.filter((r) => r.group === row.group && r.lane && r.lane.kind === "stream");
    context.fillStyle = colour("alert");
    forEachVisible(frame, row.lane, (stretch, x, length) => {
      const runs = ({ lane }) => {
        const slice = lane.slices[firstReaching(lane, stretch.end - 1)];
        return slice && slice.end - stretch.end <= 1 && slice.start < stretch.end;
      };
      const isOnDevice = stretch.events === 1 && /^(kernel|copy|transfer):/.test(stretch.label.title);
      const stream = isOnDevice && length >= 1 && streams.find(runs);
      if (stream) {
        context.fillRect(x, stream.top + stream.height - 3 - scroll, length, 3);
      }
    });
  }
}

/** Outlines the selected slice and its launch, and joins the two. */
function drawSelection({ context, colour, scroll, left, width, xOf }, rows, { selected, launch }) {
  const within = (x) => Math.min(Math.max(x, left - 3), width + 3);
  const outline = ({ lane, slice }) => {
    const row = rows.find((other) => other.lane === lane);
    const [x, end] = [within(xOf(slice.start)), within(xOf(slice.end))];
    if (row) {
      context.strokeRect(x, row.top - scroll, Math.max(end - x, 1), row.height);
    }
    return row && [xOf(slice.start), row.top - scroll + row.height / 2];
  };
  context.strokeStyle = colour("ink");
  context.lineWidth = 2;
  const [to, from] = [selected && outline(selected), launch && outline(launch)];
  if (from && to) {
    context.lineWidth = 1;
    context.beginPath();
    context.moveTo(...from);
    context.lineTo(...to);
    context.stroke();
  }
}

function drawRowName({ context, colour, left, width }, { group, lane, height }, top) {
  context.fillStyle = colour(lane ? "page" : "panel");
  context.fillRect(0, top - 1, lane ? left : width, height + 2);
  context.fillStyle = colour(lane ? "muted" : "ink");
  if (!lane || lane.depth === 0) {
    const [text, room] = lane ? [lane.name, left - 8] : [group.title, width - 8];
    context.fillText(text, 4, top + height / 2 + 1, room);
  }
}

/** `state` has the `view`, the `scroll`, the `selected` slice, its `launch` and a dragged `range`. */
function drawTimeline(canvas, rows, left, state) {
  const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  [canvas.width, canvas.height] = [Math.round(width * ratio), Math.round(height * ratio)];
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  context.font = "11px ui-monospace, monospace";
  context.textBaseline = "middle";
  const [style, colours] = [getComputedStyle(canvas), {}];
  const colour = (name) => colours[name] || (colours[name] = style.getPropertyValue(`--${name}`));
  const { view, scroll, range } = state;
  const xOf = (time) => left + ((time - view.start) / (view.end - view.start)) * (width - left);
  const frame = { context, colour, view, scroll, left, width, xOf };

  const visible = rows.filter((row) => row.top + row.height > scroll && row.top < scroll + height);
  visible.filter((row) => row.lane).forEach((row) => drawLane(frame, row, row.top - scroll));
  rows.forEach((row, index) => {
    if (row.lane && visible.some((other) => other.group === row.group)) {
      drawOverlay(frame, rows, index);
    }
  });
  drawSelection(frame, rows, state);
  visible.forEach((row) => drawRowName(frame, row, row.top - scroll));
  drawAxis(frame);
  if (range) {
    context.globalAlpha = 0.2;
    context.fillRect(xOf(range.start), 0, xOf(range.end) - xOf(range.start), height);
  }
}
)js"
