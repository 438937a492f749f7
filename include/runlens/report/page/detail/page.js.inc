R"js(
// Draws the sections of a presentation. Their words and their tables all come with the data.

let capture = null; // The timeline that remarks link to.

function momentLink(key) {
  const moment = data.timeline && data.timeline.moments[key];
  if (!moment) {
    return null;
  }
  const link = element("a", { href: "#timeline" }, "See it on the timeline");
  link.addEventListener("click", (event) => {
    event.preventDefault(); // Following the link would take the focus from the timeline.
    capture.showMoment(moment, key.endsWith("straggler"));
  });
  return [" ", link];
}

function remark({ kind, label, lead, text, evidence, code, outlook, moment }) {
  const body = element(
    "span",
    {},
    lead && [element("strong", {}, lead), " "],
    text,
    momentLink(moment),
    evidence && element("p", {}, evidence),
    code && element("pre", {}, code),
    outlook && element("p", {}, outlook),
  );
  return element("div", { class: `remark ${kind}` }, element("b", {}, label), body);
}

/** By `chart::kind`. Each is given the chart's data. */
const CHARTS = {
  capture() {
    const { pictures, span_ns: span, typical } = data.timeline;
    capture = makeTimeline(pictures.map(groupOfPicture), span, typical);
    return capture.nodes;
  },

  outlines({ rows }) {
    const groups = rows.map(({ title, sketch }) => groupOfSketch(title, sketch));
    return makeTimeline(groups, greatest(rows.map(({ sketch }) => sketch.span_ns))).nodes;
  },

  /** A value is a time and then, if they are known, all its parts but the last. */
  columns({ labels, unit_ns: unit, rows }) {
    const item = (value, i) => {
      const [time, ...busy] = (value || [0]).map((amount) => amount * unit);
      const parts = busy.length > 0 && [...busy, Math.max(time - sum(busy), 0)];
      return { label: labels[i], time, parts };
    };
    const choice = ({ label, values }) => [label, () => stackedColumns(values.map(item))];
    const isDivided = rows[0].values.some((value) => value.length > 1);
    return [isDivided && partsLegend(), chooser("Rank", rows.map(choice))];
  },

  heat_maps({ labels, unit_ns: unit, ranks, rows }) {
    const times = (row) => row.map((amount) => (known(amount) ? amount * unit : null));
    const draw = (map) => () => [note(map.note), heatMap(map.values.map(times), ranks, labels)];
    return chooser(
      "Kind of waiting",
      rows.map((map) => [map.label, draw(map)]),
    );
  },

  curves: ({ rows }) => chartGrid(rows, curve),
  histories: ({ runs, rows }) => chartGrid(rows, (row) => figureHistory(runs, row)),
  memory: memoryOverTime,
  roofline,
};

const BLOCKS = { paragraph: ({ text }) => note(text), remark, table, ...CHARTS };

/** A block whose rows were all cut has only its line about them. */
const drawBlock = (block) => [
  (!block.rows || block.rows.length > 0) && BLOCKS[block.block](block),
  block.more && note(block.more),
];

document.title = `${data.title} · runlens`;
document.querySelector("header").append(element("h1", {}, data.title), ...data.lines.map(note));
const main = document.querySelector("main");
for (const { title, blocks } of data.sections) {
  if (title) {
    const id = title.toLowerCase().replace(/\W+/g, "-");
    main.append(element("section", { id }, element("h2", {}, title)));
    document.querySelector("nav").append(element("a", { href: `#${id}` }, title));
  }
  const holder = main.querySelector("section:last-child") || main;
  holder.append(...blocks.map(drawBlock).flat(Infinity).filter(Boolean));
}
)js"
