R"js(
// The roofline plot: each operator's rate against its operations for each byte that it moves.

const PLOT = { width: 760, height: 340, left: 58, right: 12, top: 18, bottom: 42 };

/** A logarithmic scale over whole powers of ten, from `from` to `to` in the picture. */
function logScale(values, from, to) {
  const low = Math.floor(Math.log10(-greatest(values.map((value) => -value))));
  const high = Math.max(Math.ceil(Math.log10(greatest(values))), low + 1);
  const stride = Math.ceil((high - low) / 8);
  return {
    least: 10 ** low,
    most: 10 ** high,
    ticks: Array.from({ length: Math.floor((high - low) / stride) + 1 }, (_, i) => low + i * stride),
    at: (value) => from + ((Math.log10(value) - low) / (high - low)) * (to - from),
  };
}

function rooflineAxes(x, y) {
  const { width, height, left, right, top, bottom } = PLOT;
  const label = (text, attributes) => element("text", attributes, text);
  const grid = (x1, y1, x2, y2) => element("line", { x1, y1, x2, y2 });
  const tickText = (power) => number(10 ** power);
  return [
    x.ticks.map((power) => [
      grid(x.at(10 ** power), top, x.at(10 ** power), height - bottom),
      label(tickText(power), { x: x.at(10 ** power), y: height - bottom + 15, class: "end" }),
    ]),
    y.ticks.map((power) => [
      grid(left, y.at(10 ** power), width - right, y.at(10 ** power)),
      label(tickText(power), { x: left - 5, y: y.at(10 ** power) + 4, class: "end" }),
    ]),
    label("operations for each byte", { x: width - right, y: height - 6, class: "end" }),
    label("TFLOP/s", { x: left + 6, y: top + 14 }),
  ];
}

/** A roof rises with the memory's bandwidth until it meets the peak of its number format. */
function roof(x, y, bandwidth, [formats, peak]) {
  const slope = bandwidth / 1000;
  const corners = [Math.max(x.least, y.least / slope), peak / slope, x.most].map(
    (ratio) => `${x.at(ratio)},${y.at(Math.min(ratio * slope, peak))}`,
  );
  const place = { x: x.at(x.most) - 4, y: y.at(peak) - 4, class: "end" };
  return [
    element("polyline", { points: corners.join(" ") }),
    element("text", place, `${formats} peak, ${number(peak)}`),
  ];
}

/** `peaks` has those of the number formats that the rows use. */
function roofline({ rows, peaks, bandwidth }) {
  const intensity = (row) => (1000 * row.tflops) / row.gbps;
  const used = Object.keys(peaks);
  const roofs = [...new Set(Object.values(peaks))].map(
    (peak) => [used.filter((format) => peaks[format] === peak).join(", "), peak],
  );
  const ridges = roofs.map(([, peak]) => (1000 * peak) / bandwidth);
  const x = logScale([...rows.map(intensity), ...ridges], PLOT.left, PLOT.width - PLOT.right);
  const rates = [...rows.map((row) => row.tflops), ...roofs.map(([, peak]) => peak)];
  const y = logScale(rates, PLOT.height - PLOT.bottom, PLOT.top);
  const longest = greatest(rows.map((row) => row.total_ns));
  const dots = [...rows]
    .sort((a, b) => b.total_ns - a.total_ns)
    .map((row) => {
      const r = 2.5 + 11 * Math.sqrt(row.total_ns / longest);
      return withTip(
        element("circle", { cx: x.at(intensity(row)), cy: y.at(row.tflops), r }),
        () => `${row.name} ${row.shapes}\n${duration(row.total_ns)}: ${describeEfficiency(row)}`,
      );
    });
  const plot = element(
    "svg",
    { class: "roofline", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img" },
    rooflineAxes(x, y),
    roofs.map((one) => roof(x, y, bandwidth, one)),
    dots,
  );
  plot.setAttribute("aria-label", "Roofline plot; runlens trace --show efficiency has its figures");
  return element("div", { class: "scroll" }, plot);
}
)js"
