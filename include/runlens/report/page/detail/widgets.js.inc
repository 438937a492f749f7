R"js(
// Elements, units and tables. Data reaches the page only through text nodes and attribute values.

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
const bytes = (count) => inBestUnit(count, ["B", "kB", "MB", "GB", "TB"]);
const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(1)}%`);
const count = (whole) => whole.toLocaleString("en-US");
const number = (value) => String(Number(value.toPrecision(6)));
const share = (part, whole) => (known(part) && whole > 0 ? part / whole : null);
const valueText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const note = (text) => element("p", { class: "note" }, text);

function remark(kind, label, ...content) {
  const body = element("span", {}, content);
  return element("div", { class: `remark ${kind}` }, element("b", {}, label), body);
}

function button(text, act) {
  const node = element("button", { class: "more" }, text);
  node.addEventListener("click", act);
  return node;
}

/** Says what was left out to keep the page small. */
const cutRemarks = () =>
  data.cuts.map(([name, kept, all]) => {
    const part = kept > 0 ? `only the first ${count(kept)} of ${count(all)} rows` : "none";
    const text = `To stay under 5 MB, this page has ${part} of “${spaced(name)}”.`;
    return remark("caveat", "Caveat", `${text} The JSON has all.`);
  });

/** A section with no content is left out. */
function addSection(title, content) {
  if (content) {
    const id = title.toLowerCase().replace(/\W+/g, "-");
    const heading = element("h2", {}, title);
    document.querySelector("main").append(element("section", { id }, heading, content));
    document.querySelector("nav").append(element("a", { href: `#${id}` }, title));
  }
}

function setHeader(title, ...lines) {
  document.title = `${title} · runlens`;
  document.querySelector("header").append(element("h1", {}, title), ...lines.map(note));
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

// A column has a title and `value(row)`, which it is sorted by; `show(value, row)` makes its cell.
const numberColumn = (title, value, show) => ({ title, value, show, style: "number" });
const textColumn = (title, value, style = "") => ({
  title,
  value,
  show: (text) => folded(text),
  style,
});

/** A long text shows its start, or its `brief` form, and opens to the whole. */
function folded(text, brief = text) {
  const most = 110;
  const summary = brief.length > most ? `${brief.slice(0, most - 1)}…` : brief;
  return summary === text ? text : element("details", {}, element("summary", {}, summary), text);
}

function nameColumn(title) {
  const show = (name, row) => folded(name, row.short_name || name);
  return { title, value: (row) => row.name, show, style: "wide" };
}

function sortRows(rows, column, descending) {
  rows.sort((a, b) => {
    const [x, y] = [column.value(a), column.value(b)];
    if (!known(x) || !known(y)) {
      return known(y) - known(x);
    }
    return (x < y ? -1 : x > y ? 1 : 0) * (descending ? -1 : 1);
  });
}

/** Sortable, and searchable if asked. Columns with no value are left out; no rows give null. */
function table(allRows, allColumns, { searchable = false, pageSize = 15 } = {}) {
  if (allRows.length === 0) {
    return null;
  }
  const rows = [...allRows];
  const columns = allColumns.filter((column) => rows.some((row) => known(column.value(row))));
  const cell = (row) => (column) => {
    const value = column.value(row);
    return element("td", { class: column.style }, known(value) ? column.show(value, row) : "–");
  };
  const body = element("tbody", {});
  const { search, more, refresh } = browse(rows, {
    pageSize,
    text: (row) =>
      columns
        .map((column) => column.value(row))
        .filter((v) => typeof v === "string")
        .join(" "),
    show: (shown) =>
      body.replaceChildren(...shown.map((row) => element("tr", {}, columns.map(cell(row))))),
  });
  const headers = columns.map((column) => {
    const header = element(
      "th",
      { class: column.style === "number" ? "number" : "" },
      column.title && element("button", {}, column.title),
    );
    header.addEventListener("click", () => {
      const order = header.getAttribute("aria-sort");
      const descending = order ? order === "ascending" : column.style === "number";
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      sortRows(rows, column, descending);
      refresh();
    });
    return header;
  });
  const whole = element("table", {}, element("thead", {}, element("tr", {}, headers)), body);
  return element("div", {}, searchable && search, element("div", { class: "scroll" }, whole), more);
}

function diagnosticsTable(diagnostics) {
  return table(diagnostics, [
    textColumn("code", (row) => row.code),
    numberColumn("count", (row) => row.count, count),
    textColumn("message", (row) => row.message, "wide"),
  ]);
}

/** `[title, content]`, or nothing if there is no content. */
const titled = (title, content) => content && [element("h3", {}, title), content];
)js"
