R"js(
// The report of one run, section by section.

const { record } = data;
const { profile } = record;

/** The timeline of the capture, or else of the record's one step; null if there is neither. */
function runTimeline() {
  if (data.timeline) {
    const { pictures, span_ns: span, typical } = data.timeline;
    return makeTimeline(pictures.map(groupOfPicture), span, typical);
  }
  const sketch = profile && profile.timeline;
  return sketch && sketch.lanes.length > 0
    ? makeTimeline([groupOfSketch(`Rank ${profile.timeline_rank}`, sketch)], sketch.span_ns)
    : null;
}

const timeline = runTimeline();

function momentLink(key) {
  const moment = data.timeline && data.timeline.moments[key];
  if (!moment) {
    return null;
  }
  const link = element("a", { href: "#timeline" }, "See it on the timeline");
  link.addEventListener("click", (event) => {
    event.preventDefault(); // Following the link would take the focus from the timeline.
    timeline.showMoment(moment, key.endsWith("straggler"));
  });
  return [" ", link];
}

function findingsSection() {
  const labels = {
    problem: "Problem",
    advice: "Advice",
    finding: "Finding",
    caveat: "Caveat",
    all_clear: "Checked",
  };
  const tile = (label, text) => element("div", {}, element("strong", {}, text), label);
  const tiles = [];
  if (known(data.mean_step_ns)) {
    tiles.push(tile("mean step time", duration(data.mean_step_ns)));
  }
  if (profile && profile.span_ns > 0) {
    tiles.push(tile("of device time traced", duration(profile.span_ns)));
    tiles.push(
      ...PARTS.map(({ key, label }) => tile(label, percent(profile.parts[key] / profile.span_ns))),
    );
  }
  if (profile && known(profile.peak_share)) {
    tiles.push(tile("of peak operations", percent(profile.peak_share)));
  }
  return (
    data.remarks.length + data.cuts.length + tiles.length > 0 && [
      data.remarks.map(({ kind, text, moment, evidence, remedy }) =>
        remark(kind, labels[kind], [
          evidence || text,
          momentLink(moment),
          remedy && element("pre", {}, remedy),
        ]),
      ),
      cutRemarks(),
      element("div", { class: "tiles" }, tiles),
    ]
  );
}

const partColumns = (whole) =>
  PARTS.map(({ key, label }) =>
    numberColumn(
      label.replace("communication", "comm"),
      (row) => row.parts && share(row.parts[key], whole(row)),
      percent,
    ),
  );

function ranksSection() {
  return (
    profile.ranks.length > 1 &&
    (profile.parts || profile.ranks.some((row) => known(row.collective_wait_ns))) && [
      profile.parts && [note("From each device's first event to its last."), legend(PARTS)],
      table(
        profile.ranks,
        [
          numberColumn("rank", (row) => row.rank, String),
          numberColumn("span", (row) => row.span_ns, duration),
          ...partColumns((row) => row.span_ns),
          numberColumn("collective wait", (row) => row.collective_wait_ns, duration),
          {
            title: "",
            value: (row) => row.parts && row.parts.compute_ns / row.span_ns,
            show: (_, row) => stackedBar(row.parts),
            style: "wide",
          },
        ],
        { pageSize: 16 },
      ),
    ]
  );
}

/** One label for each column of cells. */
function columnLabels() {
  const { steps, steps_per_cell: width } = profile;
  const repeats = new Set(steps.map((row) => row.step)).size < steps.length;
  const name = (row) => (repeats ? `${row.step} of capture ${row.capture}` : row.step);
  return steps
    .filter((_, i) => i % width === 0)
    .map((row, i) =>
      width === 1
        ? `step ${name(row)}`
        : `steps ${name(row)}–${name(steps[Math.min((i + 1) * width, steps.length) - 1])}`,
    );
}

/** A cell's step time, which a record made by hand may leave at 0. */
const cellTime = (cell) => cell[5] || cell[0];

function cellParts(cell) {
  const [, compute, communication, memory] = cell;
  return {
    compute_ns: compute,
    exposed_communication_ns: communication,
    exposed_memory_ns: memory,
    idle_ns: cellTime(cell) - compute - communication - memory,
  };
}

/** The job's steps, in the same groups as the cells. */
function jobColumns() {
  const width = profile.steps_per_cell;
  return columnLabels().map((label, i) => {
    const steps = profile.steps.slice(i * width, (i + 1) * width);
    const mean = (value) => sum(steps.map(value)) / steps.length;
    const parts =
      steps.every((step) => step.parts) &&
      Object.fromEntries(PARTS.map(({ key }) => [key, mean((step) => step.parts[key])]));
    return { label, time: mean((step) => step.time_ns), parts };
  });
}

function rankColumns({ cells, parts }) {
  return columnLabels().map((label, i) => ({
    label,
    time: cells[i] ? cellTime(cells[i]) : 0,
    parts: parts && cells[i] && cellParts(cells[i]),
  }));
}

/** A menu of `[label, draw]`, above the picture that is chosen. */
function chooser(label, choices) {
  const menu = element(
    "select",
    { "aria-label": label },
    choices.map(([text]) => element("option", {}, text)),
  );
  const picture = element("div", {});
  const draw = () => picture.replaceChildren(element("div", {}, choices[menu.selectedIndex][1]()));
  menu.addEventListener("change", draw);
  draw();
  return element("div", {}, choices.length > 1 && element("p", {}, menu), picture);
}

function stepsSection() {
  const eachRank = profile.ranks.map((row) => [
    `rank ${row.rank}`,
    () => stackedColumns(rankColumns(row)),
  ]);
  return (
    profile.steps.length > 1 && [
      note(
        `The longest ${profile.steps_are_host_ranges ? "host range" : "time"} of each step` +
          (profile.parts ? ", by what the mean device did meanwhile." : "."),
      ),
      profile.parts && legend(PARTS),
      chooser("Rank", [
        ["all ranks", () => stackedColumns(jobColumns())],
        ...(eachRank.length > 1 ? eachRank : []),
      ]),
      element(
        "details",
        {},
        element("summary", {}, "As a table"),
        table(profile.steps, [
          numberColumn(
            "capture",
            (row) => (profile.steps[profile.steps.length - 1].capture > 0 ? row.capture : null),
            String,
          ),
          numberColumn("step", (row) => row.step, String),
          numberColumn("time", (row) => row.time_ns, duration),
          numberColumn("host range", (row) => row.host_ns, duration),
          ...partColumns((row) => row.time_ns),
          textColumn("phase", (row) => row.phase),
          textColumn("note", (row) => (row.cut_short ? "cut short" : null)),
        ]),
      ),
    ]
  );
}

function waitingSection() {
  const measure = (value, explanation) => () => [
    note(explanation),
    heatMap(
      profile.ranks.map((row) => row.cells.map((cell) => cell && value(cell, row))),
      profile.ranks.map((row) => `rank ${row.rank}`),
      columnLabels(),
    ),
  ];
  const choices = [];
  if (profile.ranks.some((row) => row.cells.some((cell) => cell && known(cell[4])))) {
    choices.push([
      "in collectives, for other ranks",
      measure(
        (cell) => cell[4],
        "Time in collectives beyond the quickest member's. The rank that others wait for is the one that waits least.",
      ),
    ]);
  }
  if (profile.parts) {
    choices.push([
      "not computing",
      measure(
        (cell, row) => row.parts && cellTime(cell) - cell[1],
        "Time in each step with no computation on the device.",
      ),
    ]);
    choices.push([
      "idle",
      measure(
        (cell, row) => row.parts && cellParts(cell).idle_ns,
        "Time in each step with nothing on the device.",
      ),
    ]);
  }
  const compares = profile.steps.length > 0 && profile.ranks.length > 1;
  return compares && choices.length > 0 && chooser("Kind of waiting", choices);
}

const perDevice = (time) => time / Math.max(profile.device_captures, 1);

function idleSection() {
  const total = sum(profile.idle.map((row) => row.idle_ns));
  return (
    total > 0 && [
      note("Every idle nanosecond, charged once to what held the device up."),
      table(
        profile.idle,
        [
          numberColumn("share", (row) => row.idle_ns / total, percent),
          numberColumn("per device", (row) => perDevice(row.idle_ns), duration),
          textColumn("class", (row) => spaced(row.type)),
          textColumn("cause", (row) => spaced(row.cause)),
          textColumn("where", (row) => row.name, "wide"),
        ],
        { searchable: true, pageSize: 10 },
      ),
    ]
  );
}

function workSection(rows, explanation) {
  const total = sum(rows.map((row) => row.total_ns));
  return (
    rows.length > 0 && [
      note(explanation),
      table(
        rows,
        [
          numberColumn("share", (row) => share(row.total_ns, total), percent),
          numberColumn("total", (row) => row.total_ns, duration),
          numberColumn("calls", (row) => row.calls, count),
          numberColumn("mean", (row) => share(row.total_ns, row.calls), duration),
          textColumn("type", (row) => row.type),
          nameColumn("name"),
        ],
        { searchable: true },
      ),
    ]
  );
}

function hostPhasesSection() {
  return table(profile.host_phases, [
    numberColumn("share", (row) => row.share, percent),
    numberColumn("total", (row) => row.total_ns, duration),
    textColumn("phase", (row) => row.phase),
  ]);
}

function collectivesSection() {
  return table(
    profile.collectives,
    [
      numberColumn("total", (row) => row.total_ns, duration),
      numberColumn("exposed", (row) => row.exposed_ns, duration),
      numberColumn("waiting", (row) => row.wait_ns, duration),
      numberColumn("calls", (row) => row.calls, count),
      numberColumn("size", (row) => row.bytes, bytes),
      numberColumn(
        "bus GB/s",
        (row) => row.bus_gbps,
        (rate) => rate.toFixed(1),
      ),
      numberColumn("ranks", (row) => row.group_size, String),
      textColumn("kind", (row) => row.kind, "wide"),
    ],
    { pageSize: 8 },
  );
}

/** What the timeline of the capture leaves out or joins. */
function timelineCaveats({ pictures, is_aligned: isAligned }) {
  const most = (key) => greatest(pictures.map((picture) => Number(picture[key])));
  const traced = profile.ranks.length;
  return [
    pictures.length < traced && `It shows ${pictures.length} of the ${count(traced)} ranks.`,
    pictures.length > 1 &&
      (isAligned
        ? "The ranks are on one clock, which their collectives set."
        : "No collectives set the ranks' clocks, so they may be out of line."),
    most("grain_ns") > 0 &&
      `Events shorter than ${duration(most("grain_ns"))} are joined to keep the page small, except ` +
        "around the middle of the typical step and of each linked moment.",
    most("threads_left_out") > 0 && `Up to ${most("threads_left_out")} quiet threads are left out.`,
    most("streams_left_out") > 0 && `Up to ${most("streams_left_out")} quiet streams are left out.`,
    most("has_deeper_levels") > 0 && "Host ranges below the sixteenth level are left out.",
    most("has_python_frames") > 0 && "Python frames are left out.",
    !pictures[0].lanes.some((lane) => lane.kind === "path") &&
      "The job could not be replayed here, so there is no critical path.",
  ];
}

function sketchCaveats({ step, lanes_left_out: leftOut }) {
  return [
    `A record holds only an outline of ${known(step) ? `its typical step, ${step}` : "one trace"}.`,
    leftOut > 0 && `The ${leftOut} least busy lanes are left out.`,
    "For every event, make the page from the run's trace files.",
  ];
}

function timelineSection() {
  if (!timeline) {
    return null;
  }
  const caveats = data.timeline ? timelineCaveats(data.timeline) : sketchCaveats(profile.timeline);
  return [note(caveats.filter(Boolean).join(" ")), timeline.nodes];
}

function rooflineSection() {
  const pictures = data.timeline ? data.timeline.pictures : [];
  const typical = pictures.find((picture) => picture.role !== "straggler") || pictures[0];
  return typical && roofline(typical);
}

function categoriesSection() {
  const items = profile.categories
    .filter((row) => row.total_ns > 0)
    .map((row) => ({ label: row.name, time: row.total_ns }));
  return (
    items.length > 1 && [
      note("Device time by the sort of work, summed over all devices."),
      barChart(items),
    ]
  );
}

function metricsSection() {
  const grid = element("div", { class: "curves" });
  const series = record.metrics.filter((metric) => metric.curve.length > 1);
  const { search, more } = browse(series, {
    pageSize: 12,
    text: (metric) => metric.name,
    show: (shown) => grid.replaceChildren(...shown.map(curve)),
  });
  return (
    record.metrics.length > 0 && [
      series.length > 12 && search,
      grid,
      more,
      table(
        record.metrics.filter((metric) => metric.curve.length <= 1),
        [
          numberColumn("value", (row) => row.last, number),
          numberColumn("at step", (row) => row.last_step, String),
          nameColumn("name"),
        ],
        { searchable: record.metrics.length - series.length > 15 },
      ),
    ]
  );
}

/** `[path, text]` for each leaf. A list of scalars is one leaf. */
function leaves(value, path = "") {
  const isBranch =
    known(value) &&
    typeof value === "object" &&
    (Array.isArray(value)
      ? value.some((item) => known(item) && typeof item === "object")
      : Object.keys(value).length > 0);
  return isBranch
    ? Object.entries(value).flatMap(([key, item]) => leaves(item, path ? `${path}.${key}` : key))
    : [[path, valueText(value)]];
}

function settingsTable(tree, { keepEmpty = false } = {}) {
  const rows = leaves(tree).filter(
    ([path, text]) => path && (keepEmpty || !["null", "{}", "[]"].includes(text)),
  );
  return table(
    rows,
    [textColumn("name", (row) => row[0], "name"), textColumn("value", (row) => row[1], "wide")],
    { searchable: rows.length > 15 },
  );
}

function setupSection() {
  const hardware = table(profile ? profile.hardware : [], [
    numberColumn("traced", (row) => row.count, count),
    numberColumn("memory", (row) => row.device.memory_bytes, bytes),
    numberColumn("multiprocessors", (row) => row.device.multiprocessors, String),
    textColumn(
      "capability",
      (row) => row.device.compute_capability && row.device.compute_capability.join("."),
    ),
    textColumn("model", (row) => row.device.name || "not named", "wide"),
  ]);
  const description = {
    ...record.description,
    schema: null,
    world_size: record.world_size,
    rank_table: record.rank_table,
  };
  const parts = [
    titled("Hardware", hardware),
    titled("Run", settingsTable(description)),
    titled("Parallel layout", settingsTable(record.layout)),
    titled("Config", settingsTable(record.config, { keepEmpty: true })),
    titled("Logged settings", settingsTable(record.dimensions)),
  ];
  return parts.some(Boolean) && parts;
}

function filesSection() {
  const names = (row) => row.paths.join(", ") + (row.count > row.paths.length ? ", …" : "");
  return [
    table(record.files, [
      textColumn("read as", (row) => spaced(row.role)),
      numberColumn("files", (row) => row.count, count),
      textColumn("paths", (row) => names(row) + (row.reason ? ` (${row.reason})` : ""), "wide"),
    ]),
    titled("Diagnostics", diagnosticsTable(record.diagnostics)),
  ];
}

setHeader(record.source, data.headline);
addSection("Findings", findingsSection());
if (profile) {
  addSection("Timeline", timelineSection());
  addSection("Ranks", ranksSection());
  addSection("Steps", stepsSection());
  addSection("Waiting", waitingSection());
  addSection("Idle ledger", idleSection());
  addSection("Categories", categoriesSection());
  addSection("Roofline", rooflineSection());
  addSection(
    "Kernels",
    workSection(
      profile.kernels,
      "Summed over all devices. Kernels that overlap each count in full.",
    ),
  );
  addSection(
    "Operators",
    workSection(
      profile.operators,
      "The device time that each launched itself, not through another operator.",
    ),
  );
  addSection("Host phases", hostPhasesSection());
  addSection(
    "Host ranges",
    workSection(profile.host_ranges, "The time of each, less that of the ranges inside it."),
  );
  addSection("Collectives", collectivesSection());
}
addSection("Metrics", metricsSection());
addSection("Hardware and config", setupSection());
addSection("Files", filesSection());
)js"
