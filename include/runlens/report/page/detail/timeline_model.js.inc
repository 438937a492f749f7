R"js(
// The timeline's data as groups of lanes, one group for each rank, and the searches in them.

/** By a slice's style: its colour in the style sheet, and its name in the legend. */
const SLICE_STYLES = {
  step: ["step", "step"],
  annotation: ["annotation", "annotation"],
  host: ["host", "host"],
  host_operator: ["host", "operator"],
  runtime_call: ["call", "runtime call"],
  computation: ["compute", "computation"],
  communication: ["communication", "communication"],
  memory: ["memory", "copy or set"],
  path: ["path", "critical path"],
};

/** The same for an idle gap, by its greatest cause. */
function idleStyle(cause) {
  if (cause === "data_loader") {
    return ["loader", "idle: data loader"];
  }
  if (cause === "synchronizing_call") {
    return ["sync", "idle: synchronising"];
  }
  return /_call$|operator|annotation|frame|code/.test(cause)
    ? ["stall", "idle: other host work"]
    : ["queued", "idle: already launched"];
}

function makeLabel(kind, style, name, more = {}) {
  const [colour, legendText] = kind === "idle" ? idleStyle(style) : SLICE_STYLES[style];
  const title = kind === "idle" ? `idle: ${spaced(style)}${name && ` in ${name}`}` : name;
  const searched = [title, more.fullName, more.operator].join("\n").toLowerCase();
  return { ...more, title, colour, legendText, searched, matches: true };
}

/** Slices are by start, and may overlap. `reach` is the latest end so far, for searching. */
function makeLane(kind, name, depth, slices) {
  let latest = -Infinity;
  const reach = Float64Array.from(slices, (slice) => (latest = Math.max(latest, slice.end)));
  return { kind, name, depth, slices, reach };
}

/** rank_picture.hpp gives the form of a picture. */
function groupOfPicture(picture) {
  // An idle gap and a host range may share their words, and are not drawn alike.
  const labelsByKind = { host: [], stream: [], idle: [], path: [] };
  const labelAt = (kind, index) => {
    const labels = labelsByKind[kind];
    if (!labels[index]) {
      const fields = picture.labels[index];
      const [style, name, fullName, category, launch, operator, shapes] = fields
        .slice(0, 7)
        .map((place) => picture.texts[place]);
      const efficiency = picture.efficiency[fields[7]];
      const more = { fullName, category, launch, operator, shapes, efficiency };
      labels[index] = makeLabel(kind, style, name, more);
    }
    return labels[index];
  };
  const lanes = picture.lanes.map(({ kind, name, depth, slices }) => {
    let start = 0;
    const sliceOf = ([advance, length, label, events = 1, figure, launchLength]) => {
      start += advance;
      const hasLaunch = known(launchLength);
      return {
        start,
        end: start + length,
        label: labelAt(kind, label),
        events,
        busy: events > 1 ? figure : length,
        launch: hasLaunch ? { start: start - figure, end: start - figure + launchLength } : null,
      };
    };
    return makeLane(kind, name, depth, JSON.parse(slices).map(sliceOf));
  });
  const title = `Rank ${picture.rank}${picture.role === "other" ? "" : ` (${picture.role})`}`;
  return { title, lanes };
}

/** A sketch is the one step that a record holds. */
function groupOfSketch(title, sketch) {
  const lanes = sketch.lanes.map(({ name, slices }) => {
    const kind = slices.some((fields) => fields[4] === "host") ? "host" : "stream";
    const sliceOf = ([start, length, busy, events, style, text]) => {
      const label = makeLabel(kind, style, text);
      return { start, end: start + length, label, events, busy, launch: null };
    };
    return makeLane(kind, name, 0, slices.map(sliceOf));
  });
  return { title, lanes };
}

/** The place of the first slice, from `from` on, that reaches `time`. */
function firstReaching(lane, time, from = 0) {
  let low = from;
  let high = lane.slices.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lane.reach[middle] < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/** The slice at `time`, or else the nearest within `tolerance`; null if there is none. */
function sliceAt(lane, time, tolerance) {
  let [best, least] = [null, tolerance];
  for (let i = firstReaching(lane, time - tolerance); i < lane.slices.length; i++) {
    const slice = lane.slices[i];
    const distance = Math.max(slice.start - time, time - slice.end, 0);
    if (slice.start > time + tolerance) {
      break;
    }
    if (distance <= least) {
      [best, least] = [slice, distance];
    }
  }
  return best;
}

/** `{group, lane, slice}` for the slice of `group` that has exactly this span, or null. */
function findSpan(group, { start, end }, accepts = () => true) {
  for (const lane of group.lanes.filter(accepts).reverse()) {
    for (let i = firstReaching(lane, end); i < lane.slices.length; i++) {
      const slice = lane.slices[i];
      if (slice.start === start && slice.end === end) {
        return { group, lane, slice };
      }
      if (slice.start > start) {
        break;
      }
    }
  }
  return null;
}

/** Marks each label by whether it has `text`, and gives the slices that do, by start. */
function markMatches(groups, text) {
  const wanted = text.trim().toLowerCase();
  const found = [];
  for (const group of groups) {
    for (const lane of group.lanes) {
      for (const slice of lane.slices) {
        slice.label.matches = slice.label.searched.includes(wanted);
        if (wanted && slice.label.matches && lane.kind !== "path") {
          found.push({ group, lane, slice });
        }
      }
    }
  }
  return found.sort((a, b) => a.slice.start - b.slice.start);
}
)js"
