R"js(
// The timeline's controls: zooming, panning, selecting and searching.

const TIMELINE_HELP =
  "Drag to pan, and Shift-drag to zoom to a range. The wheel zooms with Ctrl, or after a click. " +
  "Keys: W and S zoom, A and D or the arrows pan, F fits the selection, 0 shows all. " +
  "In the search box, Enter goes to the next match.";

function describeEfficiency(row) {
  const figures = [
    row.tflops > 0 && `${Number(row.tflops.toPrecision(3))} TFLOP/s`,
    known(row.gbps) && `${Number(row.gbps.toPrecision(3))} GB/s`,
    known(row.roofline_share) &&
      `${percent(row.roofline_share)} of the roofline, bound by ${row.bound}`,
  ];
  const calls = `${count(row.calls)} call${row.calls === 1 ? "" : "s"}`;
  const what = [row.dtype, row.name].filter(Boolean).join(" ");
  return `${figures.filter(Boolean).join(", ")}, over ${calls} of ${what} with these shapes`;
}

function sliceDetails({ group, lane, slice }) {
  const { label, launch } = slice;
  const heading = slice.events > 1 ? "longest" : "name";
  const facts = [
    [lane.kind === "idle" ? "main cause" : heading, label.fullName || label.title],
    ["joined", slice.events > 1 && `${count(slice.events)} events, too short to keep apart`],
    ["where", `${group.title}, ${lane.name}`],
    ["time", `${duration(slice.busy)}, from ${instant(slice.start, 1000)}`],
    ["category", label.category],
    [
      "launch",
      launch &&
        `${label.launch}, which took ${duration(launch.end - launch.start)} ` +
          `and began ${duration(slice.start - launch.start)} earlier`,
    ],
    ["operator", label.operator],
    ["shapes", label.shapes],
    ["efficiency", label.efficiency && describeEfficiency(label.efficiency)],
  ];
  return facts
    .filter(([, text]) => text)
    .flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]);
}

function timelineLegend(groups) {
  const used = new Map();
  for (const { slices } of groups.flatMap((group) => group.lanes)) {
    slices.forEach(({ label }) => used.set(label.legendText, label.colour));
  }
  return legend([...used].map(([label, colour]) => ({ style: `slice-${colour}`, label })));
}

/** What is in view and what is selected, with the picture that follows from them. */
class TimelineView {
  constructor(groups, span) {
    this.groups = groups;
    this.whole = { start: 0, end: Math.max(span, 1) };
    this.state = { view: this.whole, scroll: 0, selected: null, launch: null, range: null };
    this.canvas = element("canvas", { tabindex: 0, "aria-label": `Timeline. ${TIMELINE_HELP}` });
    this.spacer = element("div", {}, this.canvas);
    this.scroller = element("div", { class: "lanes" }, this.spacer);
    this.readout = element("output", {});
    this.details = element("dl", { class: "details", "aria-live": "polite" });
    this.scroller.addEventListener("scroll", () => this.update({}));
    new ResizeObserver(() => this.update({})).observe(this.scroller);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.update({}));
  }

  get left() {
    return this.canvas.clientWidth < 600 ? 84 : 136;
  }

  showLanes(isShown) {
    const { rows, height } = layOutRows(this.groups, isShown);
    const shownHeight = Math.min(height, 640);
    this.rows = rows;
    this.spacer.style.height = `${height}px`;
    this.canvas.style.height = this.scroller.style.height = `${shownHeight}px`;
    this.update({});
  }

  update(changes) {
    Object.assign(this.state, changes, { scroll: this.scroller.scrollTop });
    const { start, end } = this.state.view;
    const resolution = (end - start) / 100;
    this.readout.textContent = `${duration(end - start)} from ${instant(start, resolution)}`;
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => {
      if (this.canvas.clientWidth > this.left) {
        drawTimeline(this.canvas, this.rows, this.left, this.state);
      }
    });
  }

  /** The view stays within the capture, and is never shorter than 100 ns. */
  show({ start, end }) {
    const length = Math.min(Math.max(end - start, 100), this.whole.end);
    const from = Math.min(Math.max((start + end - length) / 2, 0), this.whole.end - length);
    this.update({ view: { start: from, end: from + length } });
  }

  zoom(factor, about = (this.state.view.start + this.state.view.end) / 2) {
    const { start, end } = this.state.view;
    const scale = Math.max(factor, 100 / (end - start));
    this.show({ start: about - (about - start) * scale, end: about + (end - about) * scale });
  }

  pan(widths) {
    const { start, end } = this.state.view;
    this.show({ start: start + widths * (end - start), end: end + widths * (end - start) });
  }

  fit({ start, end }) {
    this.show({ start: start - (end - start) / 2, end: end + (end - start) / 2 });
  }

  select(found) {
    const call = found && found.slice.launch;
    const launch = call && findSpan(found.group, call, (lane) => lane.kind === "host");
    this.details.replaceChildren(...(found ? sliceDetails(found) : []));
    this.update({ selected: found, launch });
  }

  reveal({ group, lane }) {
    const row = this.rows.find((r) => r.lane === lane) || this.rows.find((r) => r.group === group);
    const [top, height] = [this.scroller.scrollTop, this.scroller.clientHeight];
    if (row.top < top + AXIS_HEIGHT || row.top + row.height > top + height) {
      this.scroller.scrollTop = row.top - height / 2;
    }
  }

  /** The time under the pointer, and `{group, lane, slice}` if a slice is there. */
  under(event) {
    const box = this.canvas.getBoundingClientRect();
    const { start, end } = this.state.view;
    const pixel = (end - start) / (box.width - this.left);
    const [x, y] = [event.clientX - box.left - this.left, event.clientY - box.top];
    const row = this.rows.find((r) => y + this.state.scroll < r.top + r.height + 1);
    const isOnLane = row && row.lane && x >= 0 && y > AXIS_HEIGHT;
    const slice = isOnLane && sliceAt(row.lane, start + x * pixel, 3 * pixel);
    return { time: start + x * pixel, found: slice ? { ...row, slice } : null };
  }
}

function followPointer(view) {
  const { canvas } = view;
  let drag = null;
  canvas.addEventListener("pointerdown", (event) => {
    drag = { last: event, from: view.under(event).time, chooses: event.shiftKey, distance: 0 };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!drag) {
      return;
    }
    const [dx, dy] = [event.clientX - drag.last.clientX, event.clientY - drag.last.clientY];
    Object.assign(drag, { last: event, distance: drag.distance + Math.abs(dx) + Math.abs(dy) });
    if (drag.chooses) {
      const [start, end] = [drag.from, view.under(event).time].sort((a, b) => a - b);
      view.update({ range: { start, end } });
    } else {
      view.scroller.scrollTop -= dy;
      view.pan(-dx / (canvas.clientWidth - view.left));
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (drag && drag.distance < 4) {
      view.select(view.under(event).found);
    } else if (view.state.range) {
      view.show(view.state.range);
    }
  });
  canvas.addEventListener("lostpointercapture", () => {
    drag = null;
    view.update({ range: null });
  });
  canvas.addEventListener("dblclick", () => {
    if (view.state.selected) {
      view.fit(view.state.selected.slice);
    }
  });
  // A wheel that only passes over the picture still scrolls the page.
  canvas.addEventListener("wheel", (event) => {
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      event.preventDefault();
      view.pan(event.deltaX / canvas.clientWidth);
    } else if (event.ctrlKey || event.metaKey || document.activeElement === canvas) {
      event.preventDefault();
      view.zoom(Math.exp(event.deltaY / 300), view.under(event).time);
    }
  });
  withTip(canvas, (event) => {
    const { slice } = (!drag && view.under(event).found) || {};
    const others = slice && slice.events > 1 ? ` and ${count(slice.events - 1)} more` : "";
    return slice && `${slice.label.title}${others}\n${duration(slice.busy)}`;
  });
}

function followKeys(view) {
  const actions = [
    [["w", "+", "="], () => view.zoom(0.5)],
    [["s", "-"], () => view.zoom(2)],
    [["a", "arrowleft"], () => view.pan(-0.25)],
    [["d", "arrowright"], () => view.pan(0.25)],
    [["0", "home"], () => view.show(view.whole)],
    [["f"], () => view.state.selected && view.fit(view.state.selected.slice)],
    [["escape"], () => view.select(null)],
  ];
  view.canvas.addEventListener("keydown", (event) => {
    const action = actions.find(([keys]) => keys.includes(event.key.toLowerCase()));
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action[1]();
    }
  });
}

/** Typing dims what does not match. Enter goes to the next match, and Shift-Enter goes back. */
function timelineSearch(view) {
  const hint = "Find by name";
  const input = element("input", { type: "search", placeholder: hint, "aria-label": hint });
  const status = element("span", { class: "matches note", "aria-live": "polite" });
  let [found, place] = [[], null];
  input.addEventListener("input", () => {
    [found, place] = [markMatches(view.groups, input.value), null];
    status.textContent = input.value.trim() && `${count(found.length)} found`;
    view.update({});
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && found.length > 0) {
      const inView = found.findIndex(({ slice }) => slice.start >= view.state.view.start);
      const next = known(place) ? place + (event.shiftKey ? -1 : 1) : Math.max(inView, 0);
      place = (next + found.length) % found.length;
      status.textContent = `${count(place + 1)} of ${count(found.length)}`;
      view.select(found[place]);
      view.fit(found[place].slice);
      view.reveal(found[place]);
    }
  });
  return [input, status];
}

/** Host ranges below the third level start folded away if there are several ranks to fit in. */
function laneSwitches(view) {
  const lanes = view.groups.flatMap((group) => group.lanes);
  const switches = [
    ["host", (lane) => lane.kind === "host", true],
    ["all host levels", (lane) => lane.depth >= 3, view.groups.length === 1],
    ["critical path", (lane) => lane.kind === "path", true],
    ["idle gaps", (lane) => lane.kind === "idle", true],
  ]
    .filter(([, governs]) => lanes.some(governs))
    .map(([text, governs, checked]) => {
      const box = Object.assign(element("input", { type: "checkbox" }), { checked });
      return { text, governs, box, node: element("label", {}, box, text) };
    });
  const apply = () =>
    view.showLanes((lane) => switches.every(({ governs, box }) => box.checked || !governs(lane)));
  switches.forEach(({ box }) => box.addEventListener("change", apply));
  apply();
  return switches;
}

/**
 * Gives the timeline's `nodes`, and `showMoment`, which takes one of the page's moments. It opens on
 * the `typical` step, if there is one.
 */
function makeTimeline(groups, span, typical) {
  const view = new TimelineView(groups, span);
  followPointer(view);
  followKeys(view);
  const [search, matches] = timelineSearch(view);
  const switches = laneSwitches(view);
  const controls = [
    button("Whole", () => view.show(view.whole)),
    typical && button(`Typical step (${typical.step})`, () => view.show(typical.span)),
    button("Zoom in", () => view.zoom(0.5)),
    button("Zoom out", () => view.zoom(2)),
    [search, matches, switches.map(({ node }) => node), view.readout],
  ];
  view.show(typical ? typical.span : view.whole);

  /** `withFirstRank` keeps the straggler in view too, if need be by hiding the host's lanes. */
  function showMoment(moment, withFirstRank) {
    const group = groups[moment.picture];
    const found = findSpan(group, moment.span, (lane) => lane.kind !== "path");
    const switchFor = (text) => (switches.find((one) => one.text === text) || {}).box;
    const isFar = ({ lane, top }) => lane === found.lane && top > view.scroller.clientHeight - 20;
    if (found && withFirstRank && found.lane.kind !== "host" && view.rows.some(isFar)) {
      const host = switchFor("host");
      if (host && host.checked) {
        host.click();
      }
    }
    for (const { governs, box } of switches) {
      if (found && governs(found.lane) && !box.checked) {
        box.click();
      }
    }
    search.value = "";
    search.dispatchEvent(new Event("input"));
    view.show(moment.view);
    view.select(found);
    view.scroller.scrollTop = 0;
    view.reveal(found || { group });
    view.canvas.focus({ preventScroll: true });
    view.scroller.closest("section").scrollIntoView();
  }

  const toolbar = element("div", { class: "toolbar" }, controls);
  const nodes = [toolbar, view.scroller, view.details, timelineLegend(groups), note(TIMELINE_HELP)];
  return { nodes, showMoment };
}
)js"
