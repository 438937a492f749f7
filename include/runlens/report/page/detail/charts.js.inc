R"js(
// Bars, the heat map and curves.

/** The colours of `data.parts`. */
const PART_STYLES = ["compute", "communication", "memory", "idle"];

function legend(entries) {
  return element(
    "div",
    { class: "legend" },
    entries.map(({ style, label }) => element("span", {}, element("i", { class: style }), label)),
  );
}

const axis = (...labels) =>
  element(
    "div",
    { class: "axis" },
    labels.map((text) => element("span", {}, text)),
  );

const partsLegend = () => legend(data.parts.map((label, i) => ({ style: PART_STYLES[i], label })));

const describeParts = (parts) =>
  parts
    .map((time, i) => `${data.parts[i]}: ${duration(time)} (${percent(time / sum(parts) || 0)})`)
    .join("\n");

const segment = (part, style) => element("div", { class: PART_STYLES[part], style });

/** Without parts, it is one block of the host's colour. */
function segments(parts) {
  const whole = parts ? sum(parts) : 0;
  return whole > 0
    ? parts.map((part, i) => segment(i, `flex: ${part / whole}`))
    : element("div", { class: "host", style: "flex: 1" });
}

/** `shares` are in thousandths. */
const bar = (shares) =>
  element(
    "div",
    { class: "bar" },
    shares.map((part, i) => segment(i, `width: ${part / 10}%`)),
  );

/** `size` is from -1 to 1: to the right of the middle for more, and to the left for less. */
function changeBar(size) {
  const style = `width: ${50 * Math.abs(size)}%; margin-left: ${50 + 50 * Math.min(size, 0)}%`;
  return element("div", { class: "bar change" }, segment(size > 0 ? 1 : 0, style));
}

/** `items` are `{label, time, parts}`. */
function stackedColumns(items) {
  const tallest = greatest(items.map((item) => item.time));
  const columns = items.map(({ label, time, parts }) =>
    withTip(
      element("div", { style: `height: ${100 * (share(time, tallest) || 0)}%` }, segments(parts)),
      () => `${label}: ${duration(time)}\n${parts ? describeParts(parts) : ""}`,
    ),
  );
  const ends = [...new Set([items[0].label, items[items.length - 1].label])];
  return element(
    "div",
    { style: `max-width: ${Math.max(items.length * 91, 200)}px` },
    axis(`longest ${duration(tallest)}`),
    element("div", { class: "columns" }, columns),
    axis(...ends),
  );
}

/** `values[row][column]` may be null. Where rows outnumber pixels, the most unusual of each band shows. */
function heatMap(values, rowLabels, columnLabels) {
  const band = Math.ceil(values.length / 400);
  const [width, height] = [columnLabels.length, Math.ceil(values.length / band)];
  const means = columnLabels
    .map((_, x) => values.map((row) => row[x]).filter(known))
    .map((all) => sum(all) / all.length);
  const shownRow = (y, x) => {
    const distances = values
      .slice(y * band, (y + 1) * band)
      .map((row) => (known(row[x]) ? Math.abs(row[x] - means[x]) : -1));
    return y * band + distances.indexOf(greatest(distances));
  };
  const top = Math.max(greatest(values.flat().filter(known)), 0);
  const canvas = element("canvas", {
    width,
    height,
    role: "img",
    "aria-label": "Waiting by rank and step",
    style: `height: ${Math.max(Math.min(height * 20, 400), height)}px; background: var(--panel)`,
  });
  function paint() {
    const context = canvas.getContext("2d");
    context.clearRect(0, 0, width, height);
    context.fillStyle = getComputedStyle(document.documentElement).getPropertyValue("--heat");
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        context.globalAlpha = share(values[shownRow(y, x)][x], top) || 0;
        context.fillRect(x, y, 1, 1);
      }
    }
  }
  paint();
  window.matchMedia("(prefers-color-scheme: dark)").onchange = paint;
  withTip(canvas, (event) => {
    const index = (fraction, size) => Math.max(Math.min(Math.floor(fraction * size), size - 1), 0);
    const x = index(event.offsetX / canvas.clientWidth, width);
    const row = shownRow(index(event.offsetY / canvas.clientHeight, height), x);
    return `${rowLabels[row]}, ${columnLabels[x]}: ${known(values[row][x]) ? duration(values[row][x]) : "not known"}`;
  });
  const ends = (labels) => [...new Set([labels[0], labels[labels.length - 1]])];
  const rowAxis = axis(...(rowLabels.length <= 20 ? rowLabels : ends(rowLabels)));
  rowAxis.classList.toggle("each", rowLabels.length <= 20);
  return [
    element(
      "div",
      { class: "heat" },
      rowAxis,
      canvas,
      element("span", {}),
      axis(...ends(columnLabels)),
    ),
    element(
      "div",
      { class: "legend" },
      element("span", {}, "0", element("i", { class: "ramp" }), duration(top)),
    ),
  ];
}

function curve({ name, last, points }) {
  const values = points.map((point) => point[1]);
  const [low, high] = [-greatest(values.map((value) => -value)), greatest(values)];
  const [first, final] = [points[0][0], points[points.length - 1][0]];
  const xs = points.map(([step], i) =>
    final > first ? (step - first) / (final - first) : i / (points.length - 1),
  );
  // Halved, so that the range of two huge values stays finite.
  const y = (value) => (high > low ? (high / 2 - value / 2) / (high / 2 - low / 2) : 0.5);
  const line = element("polyline", { points: xs.map((x, i) => `${x},${y(values[i])}`).join(" ") });
  const plot = element("svg", { viewBox: "0 -0.06 1 1.12", preserveAspectRatio: "none" }, line);
  withTip(plot, (event) => {
    const box = plot.getBoundingClientRect();
    const distances = xs.map((x) => -Math.abs(x - (event.clientX - box.left) / box.width));
    const [step, value] = points[distances.indexOf(greatest(distances))];
    return `step ${step}: ${number(value)}`;
  });
  return element(
    "figure",
    {},
    element(
      "figcaption",
      {},
      element("span", { class: "name" }, name),
      element("b", {}, last),
    ),
    plot,
    axis(
      `steps ${first} to ${final}`,
      `${Number(low.toPrecision(3))} to ${Number(high.toPrecision(3))}`,
    ),
  );
}

/** Allocated bytes by kind as stacked areas, under a line for the reserved bytes. */
function memoryOverTime({ kinds, samples }) {
  const top = greatest(samples.map((one) => Math.max(one.reserved_bytes, sum(one.by_kind)))) || 1;
  const edge = (height) =>
    samples.map((one, i) => `${i / (samples.length - 1)},${1 - height(one) / top}`);
  const upTo = (kind) => edge((one) => sum(one.by_kind.slice(0, kind)));
  const areas = kinds.map((kind, i) =>
    element("polyline", {
      class: `held ${kind}`,
      points: [...upTo(i), ...upTo(i + 1).reverse()].join(" "),
    }),
  );
  const reserved = element("polyline", { points: edge((one) => one.reserved_bytes).join(" ") });
  const plot = element(
    "svg",
    { class: "tall", viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img" },
    areas,
    reserved,
  );
  plot.setAttribute("aria-label", "Memory over time, by kind");
  withTip(plot, (event) => {
    const box = plot.getBoundingClientRect();
    const one = samples[Math.round(((event.clientX - box.left) / box.width) * (samples.length - 1))];
    const parts = kinds.map((kind, i) => one && `${kind}: ${bytes(one.by_kind[i] || 0)}`);
    return one && [`reserved: ${bytes(one.reserved_bytes)}`, ...parts].join("\n");
  });
  const entries = kinds.map((kind) => ({ style: `held ${kind}`, label: kind }));
  return [
    legend([...entries, { style: "reserved", label: "reserved" }]),
    axis(`up to ${bytes(top)}`),
    plot,
    axis("first event", "last event"),
  ];
}

/** One figure over the runs, with a line for its levels. A value or a level may be null. */
function figureHistory(runs, { name, unit, values, levels }) {
  const sized = { time: duration, bytes }[unit] || number;
  const seen = values.filter(known);
  const [low, high] = [-greatest(seen.map((value) => -value)), greatest(seen)];
  const y = (value) => (high > low ? (high - value) / (high - low) : 0.5);
  const line = (series, offsets, style) =>
    element("polyline", {
      class: style,
      points: series
        .flatMap((value, i) => (known(value) ? offsets.map((x) => `${i + x},${y(value)}`) : []))
        .join(" "),
    });
  const plot = element(
    "svg",
    { viewBox: `0 -0.06 ${runs.length} 1.12`, preserveAspectRatio: "none" },
    line(levels, [0, 1], "level"),
    line(values, [0.5], ""),
  );
  withTip(plot, (event) => {
    const box = plot.getBoundingClientRect();
    const i = Math.floor(((event.clientX - box.left) / box.width) * runs.length);
    return runs[i] && `${runs[i]}: ${known(values[i]) ? sized(values[i]) : "not known"}`;
  });
  const caption = element(
    "figcaption",
    {},
    element("span", { class: "name" }, name),
    element("b", {}, `${sized(low)} to ${sized(high)}`),
  );
  return element("figure", {}, caption, plot, axis(runs[0], runs[runs.length - 1]));
}

/** A grid of small charts, with a search box if there are many. */
function chartGrid(rows, draw) {
  const pageSize = 12;
  const grid = element("div", { class: "curves" });
  const { search, more } = browse(rows, {
    pageSize,
    text: (row) => row.name,
    show: (shown) => grid.replaceChildren(...shown.map(draw)),
  });
  return [rows.length > pageSize && search, grid, more];
}
)js"
