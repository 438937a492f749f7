R"css(
/* The hues are Okabe and Ito's, which stay apart under the common kinds of colour blindness.
   Communication and memory are hatched as well, and the heat map varies in lightness. */
:root {
  color-scheme: light dark;
  --page: #fff;
  --panel: #f4f6f8;
  --ink: #1a1f26;
  --muted: #56606c;
  --line: #d8dde3;
  --compute: #0072b2;
  --communication: #e69f00;
  --memory: #cc79a7;
  --idle: #c9cfd6;
  --host: #00845f;
  --alert: #b34700;
  --heat: #7a2e00;
  /* The timeline's slices are light in both schemes, so that their names can be read. */
  --on-slice: #101418;
  --slice-step: #c9cfd6;
  --slice-annotation: #c3dfa8;
  --slice-host: #5fc7a5;
  --slice-call: #a9e5dc;
  --slice-compute: #6dbdec;
  --slice-communication: #f0b030;
  --slice-memory: #dc9bc0;
  --slice-path: #ff9d7a;
  --slice-loader: #f26d6d;
  --slice-sync: #b094f0;
  --slice-stall: #e6d84a;
  --slice-queued: #9aa5b1;
}

@media (prefers-color-scheme: dark) {
  :root {
    --page: #14181d;
    --panel: #1e242b;
    --ink: #e7ebef;
    --muted: #a0aab5;
    --line: #343c46;
    --compute: #56b4e9;
    --idle: #49525d;
    --host: #1fb68a;
    --alert: #ff9352;
    --heat: #ffc861;
  }
}

* {
  box-sizing: border-box;
}

body {
  max-width: 1120px;
  margin: 0 auto;
  padding: 24px 20px 64px;
  background: var(--page);
  color: var(--ink);
  font:
    14px / 1.45 system-ui,
    sans-serif;
  overflow-wrap: anywhere;
}

h1 {
  margin: 0;
  font-size: 22px;
}
h2 {
  margin: 34px 0 4px;
  font-size: 17px;
}
p {
  margin: 4px 0 10px;
}
.note {
  color: var(--muted);
}
nav {
  display: flex;
  flex-wrap: wrap;
  gap: 2px 16px;
  padding: 8px 0;
  border-bottom: 1px solid var(--line);
}
a {
  color: var(--compute);
}
summary {
  word-break: break-all;
  cursor: pointer;
}

input,
select,
button {
  font: inherit;
  color: inherit;
}
input,
select,
.more {
  padding: 3px 8px;
  border: 1px solid var(--line);
  border-radius: 4px;
  background: var(--panel);
}
input[type="search"] {
  width: min(320px, 100%);
  margin: 4px 0;
}
.more {
  margin-top: 6px;
  cursor: pointer;
}

.remark {
  display: flex;
  gap: 12px;
  margin: 6px 0;
  padding: 8px 12px;
  border-left: 4px solid var(--muted);
  background: var(--panel);
}
.remark b {
  flex: none;
  width: 96px;
  text-transform: capitalize;
}
.remark p {
  margin: 4px 0 0;
}
.remark pre {
  margin: 4px 0 0;
  font-size: 12.5px;
  white-space: pre-wrap;
}
.remark.problem {
  border-color: var(--alert);
}
.remark.problem b {
  color: var(--alert);
}
.remark.advice,
.remark.finding {
  border-color: var(--compute);
}
.remark.all_clear {
  border-color: var(--host);
}

.scroll {
  overflow-x: auto;
}
table {
  width: 100%;
  border-collapse: collapse;
  font-variant-numeric: tabular-nums;
}
th,
td {
  padding: 3px 10px 3px 0;
  border-bottom: 1px solid var(--line);
  text-align: left;
  vertical-align: top;
  white-space: nowrap;
}
th button {
  padding: 0;
  border: 0;
  background: none;
  font-weight: 600;
  cursor: pointer;
}
th[aria-sort="ascending"] button::after {
  content: " ▲";
}
th[aria-sort="descending"] button::after {
  content: " ▼";
}
.number {
  text-align: right;
}
td.wide {
  width: 100%;
  min-width: 200px;
  white-space: normal;
  vertical-align: middle;
}
td.name {
  min-width: 220px;
  white-space: normal;
}
/* On a phone the figures scroll sideways, and the names stay in sight. */
@media (max-width: 600px) {
  td.wide:last-child {
    position: sticky;
    right: 0;
    min-width: 150px;
    padding-left: 6px;
    background: var(--page);
  }
  .remark {
    flex-direction: column;
    gap: 0;
  }
}
.name,
td.wide,
dd {
  font-family: ui-monospace, monospace;
  font-size: 12.5px;
}

.compute {
  background: var(--compute);
}
.communication {
  background: repeating-linear-gradient(135deg, transparent 0 4px, #0003 4px 6px)
    var(--communication);
}
.memory {
  background: repeating-linear-gradient(0deg, transparent 0 3px, #0004 3px 4px) var(--memory);
}
.idle {
  background: var(--idle);
}
.host {
  background: var(--host);
}
.legend {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 16px;
  align-items: center;
  margin: 6px 0;
  color: var(--muted);
}
.legend i,
th i {
  display: inline-block;
  width: 14px;
  height: 14px;
  margin-right: 5px;
  vertical-align: -2px;
}
.legend .ramp {
  width: 120px;
  margin: 0 6px;
  background: linear-gradient(90deg, var(--panel), var(--heat));
}

.bar {
  display: flex;
  height: 13px;
}
.bar.change {
  display: inline-flex;
  width: 140px;
  margin-left: 8px;
  vertical-align: middle;
}
.columns {
  display: flex;
  height: 150px;
  align-items: flex-end;
  gap: 1px;
  border-bottom: 1px solid var(--muted);
}
.columns > div {
  display: flex;
  flex: 1;
  max-width: 90px;
  flex-direction: column-reverse;
}
.axis {
  display: flex;
  justify-content: space-between;
  color: var(--muted);
  font-size: 12px;
}
.heat {
  display: grid;
  grid-template-columns: max-content 1fr;
  gap: 0 8px;
}
.heat > :first-child {
  flex-direction: column;
  justify-content: space-between;
  text-align: right;
}
.heat > .each {
  justify-content: space-around;
}
.heat canvas {
  width: 100%;
  border: 1px solid var(--line);
  image-rendering: pixelated;
}

.toolbar {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 8px;
  align-items: center;
  margin: 6px 0;
}
.toolbar .more,
.toolbar input[type="search"] {
  max-width: 220px;
  margin: 0;
}
.toolbar output {
  margin-left: auto;
  color: var(--muted);
}
.lanes {
  box-sizing: content-box;
  overflow: hidden auto;
  border: 1px solid var(--line);
}
.lanes:focus-within {
  border-color: var(--compute);
}
.lanes canvas {
  position: sticky;
  top: 0;
  display: block;
  width: 100%;
  outline: none;
  cursor: grab;
  touch-action: pan-y;
}
.details {
  display: grid;
  grid-template-columns: max-content 1fr;
  gap: 0 12px;
  margin: 0;
  padding: 6px 10px;
  background: var(--panel);
}
.details:empty {
  display: none;
}
dt {
  color: var(--muted);
}
dd {
  margin: 0;
}
.slice-step {
  background: var(--slice-step);
}
.slice-annotation {
  background: var(--slice-annotation);
}
.slice-host {
  background: var(--slice-host);
}
.slice-call {
  background: var(--slice-call);
}
.slice-compute {
  background: var(--slice-compute);
}
.slice-communication {
  background: var(--slice-communication);
}
.slice-memory {
  background: var(--slice-memory);
}
.slice-path {
  background: var(--slice-path);
}
.slice-loader {
  background: var(--slice-loader);
}
.slice-sync {
  background: var(--slice-sync);
}
.slice-stall {
  background: var(--slice-stall);
}
.slice-queued {
  background: var(--slice-queued);
}

svg.roofline {
  min-width: 560px;
  max-width: 860px;
  height: auto;
}
.roofline line {
  stroke: var(--line);
}
.roofline polyline {
  stroke: var(--alert);
}
.roofline circle {
  fill: var(--compute);
  fill-opacity: 0.55;
  stroke: var(--page);
}
.roofline text {
  fill: var(--muted);
  font-size: 11px;
}
.roofline .end {
  text-anchor: end;
}

.curves {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(250px, 1fr));
  gap: 10px;
}
figure {
  margin: 0;
  padding: 8px 10px;
  border: 1px solid var(--line);
  border-radius: 6px;
}
figcaption {
  display: flex;
  justify-content: space-between;
  gap: 8px;
}
figcaption b {
  flex: none;
}
svg {
  display: block;
  width: 100%;
  height: 80px;
  overflow: visible;
}
polyline {
  fill: none;
  stroke: var(--compute);
  stroke-width: 1.6;
  vector-effect: non-scaling-stroke;
}
polyline.level {
  stroke: var(--alert);
}
svg.tall {
  height: 220px;
}
svg.tall polyline {
  stroke: var(--ink);
}
svg.tall .held {
  fill: var(--held);
  stroke: none;
}
i.held {
  background: var(--held);
}
i.reserved {
  background: linear-gradient(transparent 42%, var(--ink) 42% 58%, transparent 58%);
}
.parameters {
  --held: var(--compute);
}
.gradients {
  --held: var(--host);
}
.optimizer {
  --held: var(--memory);
}
.activations {
  --held: var(--communication);
}
.temporaries {
  --held: var(--alert);
}
.unknown {
  --held: var(--idle);
}

#tip {
  position: fixed;
  z-index: 1;
  max-width: 520px;
  padding: 6px 9px;
  border-radius: 4px;
  background: var(--ink);
  color: var(--page);
  font-size: 12.5px;
  white-space: pre-line;
  pointer-events: none;
}
)css"
