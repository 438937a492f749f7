R"js(
// The comparison of two runs.

const { diff } = data;
const signed = (format) => (value) => (value > 0 ? "+" : "") + format(value);
const CERTAINTY = {
  beyond_noise: "beyond noise",
  within_noise: "within noise",
  too_few_steps: "too few steps to tell",
  no_steps: "",
};

function summarySection() {
  const gateKinds = {
    passed: ["all_clear", "Passed"],
    failed: ["problem", "Failed"],
    not_judged: ["problem", "Not judged"],
  };
  return [
    diff.gates.map(({ gate, verdict, reason }) =>
      remark(...gateKinds[verdict], `${gate}: ${reason}`),
    ),
    !diff.differs && remark("all_clear", "Same", "No differences."),
    diff.summary.map((sentence) => remark("finding", "Change", sentence)),
    diff.warnings.map((warning) => remark("problem", "Unlike", warning)),
    cutRemarks(),
  ];
}

/** A bar to the right of the middle for more time, and to the left for less. */
function changeBarColumn(rows) {
  const scale = greatest(rows.map((row) => Math.abs(row.change_ns))) || 1;
  const show = (change) => {
    const width = (50 * Math.abs(change)) / scale;
    return element(
      "div",
      { class: "bar", style: "min-width: 160px" },
      element("div", {
        class: change > 0 ? "communication" : "compute",
        style: `width: ${width}%; margin-left: ${change > 0 ? 50 : 50 - width}%`,
      }),
    );
  };
  const value = (row) => (rows.length > 1 ? row.change_ns : null);
  return { title: "", value, show, style: "" };
}

const timeColumns = (rows) => [
  numberColumn("before", (row) => row.before_ns, duration),
  numberColumn("after", (row) => row.after_ns, duration),
  numberColumn("change", (row) => row.change_ns, signed(duration)),
  changeBarColumn(rows),
];

function timesSection() {
  const rows = [diff.step_time || diff.span, ...diff.parts].filter(Boolean);
  return (
    rows.some((row) => row.change_ns !== 0) &&
    table(rows, [
      textColumn("part", (row) => spaced(row.name)),
      ...timeColumns(rows),
      numberColumn("relative", (row) => row.relative, signed(percent)),
      numberColumn(
        "95% margin",
        (row) => row.margin_ns,
        (margin) => `±${duration(margin)}`,
      ),
      textColumn("", (row) => (row.change_ns === 0 ? "" : CERTAINTY[row.certainty])),
    ])
  );
}

function workSection(rows) {
  const calls = (_, row) =>
    [...new Set([row.before_calls, row.after_calls].map(number))].join(" → ");
  return (
    rows.length > 0 && [
      note(`Per device and ${diff.basis}.`),
      table(
        rows,
        [
          ...timeColumns(rows),
          numberColumn("calls", (row) => row.after_calls - row.before_calls, calls),
          textColumn("kind", (row) => spaced(row.kind)),
          nameColumn("name"),
        ],
        { searchable: true },
      ),
    ]
  );
}

function stepsSection() {
  const runs = Object.entries({ Before: data.steps.before, After: data.steps.after });
  if (!diff.differs || runs.some(([, run]) => !run || run.sketch.lanes.length === 0)) {
    return null;
  }
  const groups = runs.map(([name, { rank, sketch }]) => {
    const what = known(sketch.step) ? `step ${sketch.step}` : "the whole trace";
    return groupOfSketch(`${name}: rank ${rank}, ${what}, ${duration(sketch.span_ns)}`, sketch);
  });
  return [
    note("Each run's step of median time, on one scale. Events too short to draw are joined."),
    makeTimeline(groups, greatest(runs.map(([, run]) => run.sketch.span_ns))).nodes,
  ];
}

function metricsSection() {
  const judgement = (row) =>
    [
      spaced(row.direction),
      known(row.is_better) &&
        row.certainty !== "within_noise" &&
        (row.is_better ? "better" : "worse"),
      known(row.change) && CERTAINTY[row.certainty],
    ]
      .filter(Boolean)
      .join(", ");
  return table(
    diff.metrics,
    [
      nameColumn(`name (${diff.aggregate} value)`),
      numberColumn("before", (row) => row.before, number),
      numberColumn("after", (row) => row.after, number),
      numberColumn("change", (row) => row.change, signed(number)),
      numberColumn("relative", (row) => row.relative, signed(percent)),
      textColumn("direction", judgement),
    ],
    { searchable: true },
  );
}

function changesSection(changes) {
  return table(
    changes,
    [
      textColumn("name", (row) => row.path, "name"),
      textColumn(
        "before",
        (row) => (row.kind === "added" ? "–" : JSON.stringify(row.before)),
        "name",
      ),
      textColumn(
        "after",
        (row) => (row.kind === "removed" ? "–" : JSON.stringify(row.after)),
        "name",
      ),
    ],
    { searchable: changes.length > 15 },
  );
}

function phasesSection() {
  return table(diff.phases, [
    numberColumn("before", (row) => row.time.before_ns, duration),
    numberColumn("after", (row) => row.time.after_ns, duration),
    numberColumn("tokens a second, before", (row) => row.before_tokens_per_second, number),
    numberColumn("tokens a second, after", (row) => row.after_tokens_per_second, number),
    textColumn("phase", (row) => row.phase),
    textColumn("change", (row) => spaced(row.time.certainty)),
  ]);
}

setHeader("Run comparison", `Before: ${data.before}`, `After: ${data.after}`);
addSection("Summary", summarySection());
addSection(`Time per ${diff.basis}`, timesSection());
addSection("Typical steps", stepsSection());
addSection("Phases", phasesSection());
addSection("Categories", workSection(diff.categories));
addSection("Kernels", workSection(diff.kernels));
addSection("Operators", workSection(diff.operators));
addSection("Host ranges", workSection(diff.host_ranges));
addSection("Metrics", metricsSection());
addSection("Setup", changesSection(diff.setup));
addSection("Config", changesSection(diff.config));
addSection("Logged settings", changesSection(diff.dimensions));
addSection("Diagnostics", diagnosticsTable(diff.diagnostics));
)js"
