R"js(
// Elements and tables, and the units of charts. Data reaches the page only through text nodes and
// attribute values.

const data = JSON.parse(document.getElementById("data").textContent);
const known = (value) => value !== null && value !== undefined;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const greatest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
const spaced = (name) => name.replace(/_/g, " ");

/** `children` are nodes, strings or lists of them. What is falsy is left out. */
function element(tag, attributes, ...children) {
  const node = ["svg", "polyline", "line", "circle", "text"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  children
    .flat(Infinity)
    .filter(Boolean)
    .forEach((child) => node.append(child));
  return node;
}

function inBestUnit(amount, units) {
  let unit = 0;
  for (; Math.abs(amount) >= 999.5 && unit + 1 < units.length; unit++) {
    amount /= 1000;
  }
  const size = Math.abs(amount);
  const decimals = unit === 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return `${amount.toFixed(decimals)} ${units[unit]}`;
}

const duration = (ns) => inBestUnit(ns, ["ns", "µs", "ms", "s"]);
const bytes = (amount) => inBestUnit(amount, ["B", "kB", "MB", "GB", "TB"]);
const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(1)}%`);
const count = (whole) => whole.toLocaleString("en-US");
const number = (value) => String(Number(value.toPrecision(6)));
const share = (part, whole) => (known(part) && whole > 0 ? part / whole : null);
const note = (text) => element("p", { class: "note" }, text);

function button(text, act) {
  const node = element("button", { class: "more" }, text);
  node.addEventListener("click", act);
  return node;
}

/** Shows `describe(event)` beside the pointer while it is over `node`. */
function withTip(node, describe) {
  const tip = document.getElementById("tip");
  node.addEventListener("pointermove", (event) => {
    tip.textContent = describe(event) || "";
    tip.hidden = !tip.textContent;
    const left = Math.min(event.clientX + 14, window.innerWidth - tip.offsetWidth - 20);
    tip.style.left = `${Math.max(left, 0)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  });
  node.addEventListener("pointerleave", () => (tip.hidden = true));
  return node;
}

/** Calls `show` with the first of the items that match a search box, and more on request. */
function browse(items, { text, pageSize, show }) {
  const search = element("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
  });
  const more = element("button", { class: "more" });
  let limit = pageSize;
  function refresh() {
    const wanted = search.value.toLowerCase();
    const found = items.filter((item) => !wanted || text(item).toLowerCase().includes(wanted));
    show(found.slice(0, limit));
    more.hidden = found.length <= limit;
    more.textContent = `Show more of ${count(found.length)}`;
  }
  search.addEventListener("input", refresh);
  more.addEventListener("click", () => {
    limit *= 5;
    refresh();
  });
  refresh();
  return { search, more, refresh };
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

/** A long text shows its start, or its `brief` form, and opens to the whole. */
function folded(text, brief = text) {
  const most = 110;
  const summary = brief.length > most ? `${brief.slice(0, most - 1)}…` : brief;
  return summary === text ? text : element("details", {}, element("summary", {}, summary), text);
}

// A cell is its text, `[text, value]` for a figure, `[text, whole]` for a short form, or a bar's
// shares. Text in a column of figures, such as a dash, has no value.
function sortKey(cell, { kind }) {
  if (typeof cell === "string") {
    return kind === "figure" || kind === "bar" ? null : cell;
  }
  return cell[kind === "bar" ? 0 : 1];
}

function cellContent(cell, { kind }) {
  if (typeof cell === "string") {
    return folded(cell);
  }
  if (kind === "bar") {
    return bar(cell);
  }
  return typeof cell[1] === "string" ? folded(cell[1], cell[0]) : cell[0];
}

function sortRows(rows, keyOf, descending) {
  rows.sort((a, b) => {
    const [x, y] = [keyOf(a), keyOf(b)];
    if (!known(x) || !known(y)) {
      return known(y) - known(x);
    }
    return (x < y ? -1 : x > y ? 1 : 0) * (descending ? -1 : 1);
  });
}

/** Sortable, and searchable if it has many names. */
function table({ columns, rows }) {
  const styles = columns.map(({ kind }, i) =>
    kind === "figure" ? "number" : kind === "words" ? "" : i + 1 < columns.length ? kind : "wide",
  );
  const scales = columns.map(
    (column, i) => column.is_change && greatest(rows.map((row) => Math.abs(row[i][1]))),
  );
  const dataCell = (cell, i) =>
    element(
      "td",
      { class: styles[i] },
      cellContent(cell, columns[i]),
      scales[i] > 0 && changeBar(cell[1] / scales[i]),
    );
  const line = (row) => element("tr", {}, row.map(dataCell));
  const body = element("tbody", {});
  const { search, more, refresh } = browse(rows, {
    pageSize: 16,
    text: (row) =>
      row
        .map((cell, i) => sortKey(cell, columns[i]))
        .filter((key) => typeof key === "string")
        .join(" "),
    show: (shown) => body.replaceChildren(...shown.map(line)),
  });
  const headers = columns.map((column, i) => {
    const isFigure = column.kind === "figure";
    const header = element(
      "th",
      { class: isFigure ? "number" : "" },
      known(column.part) && element("i", { class: PART_STYLES[column.part] }),
      column.title && element("button", {}, column.title),
    );
    header.addEventListener("click", () => {
      const order = header.getAttribute("aria-sort");
      const descending = order ? order === "ascending" : isFigure;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      sortRows(rows, (row) => sortKey(row[i], column), descending);
      refresh();
    });
    return header;
  });
  const head = columns.some(({ title }) => title) && element("tr", {}, headers);
  const whole = element("table", {}, element("thead", {}, head), body);
  const isSearchable = rows.length > 8 && columns.some(({ kind }) => kind === "name");
  const scroller = element("div", { class: "scroll" }, whole);
  return element("div", {}, isSearchable && search, scroller, more);
}
)js"
