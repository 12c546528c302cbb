// A balance over time, as a stepped line. The scale always takes in zero, so a dip looks as deep as it is.

import { el, shape } from "./dom.js";

const ROOM_FOR_A_LABEL = 15; // percent of the height

export function steppedLine(points) {
  const [first, last] = [points[0], points.at(-1)];
  const highest = points.reduce((best, point) => (point.y > best.y ? point : best));
  const marked = points.filter((point) => point.note);
  const scale = scaleOf(points);

  const levels = [{ y: 0, value: "0" }];
  if (scale.down(0) - scale.down(highest.y) >= ROOM_FOR_A_LABEL) levels.push(highest);
  const spoken = [...new Set([first, ...marked, last])].map(({ label, value }) => `${label}: ${value}`).join("; ");
  const picture = el(
    "div.picture",
    { role: "img", "aria-label": spoken },
    el("div.levels", levels.map((level) => levelLabel(level, scale))),
    shape("svg", { class: "plot", "aria-hidden": "true" }, ...levels.map((level) => rule(level, scale)), line(points, scale), ...marked.map((point) => ring(point, scale))),
    el("div.days", el("span", first.label), last.x > first.x && el("span", last.label)),
  );
  return el("div.stepped", picture, marked.map(legend));
}

/** Positions, in percent of the plot. */
function scaleOf(points) {
  const amounts = points.map((point) => point.y);
  const [top, bottom] = [Math.max(1, ...amounts), Math.min(0, ...amounts)];
  const days = points.at(-1).x + 1; // the last day has a width too, so that its step shows
  return { across: (x) => (100 * x) / days, down: (y) => (100 * (top - y)) / (top - bottom) };
}

/** It stretches to the plot, while the rings and the labels keep their shape. */
function line(points, { across, down }) {
  const steps = (held) => `${points.map(({ x, y }) => `H${across(x)}V${down(held(y))}`).join("")}H100`;
  const area = (name, held) => shape("path", { class: name, d: `M0 ${down(0)}${steps(held)}V${down(0)}Z` });
  return shape(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", width: "100%", height: "100%" },
    area("above", (y) => Math.max(y, 0)),
    area("below", (y) => Math.min(y, 0)),
    shape("path", { class: "line", d: `M0 ${down(points[0].y)}${steps((y) => y)}` }),
  );
}

function rule({ y }, { down }) {
  return shape("line", { class: y ? "rule" : "rule zero", x2: "100%", y1: `${down(y)}%`, y2: `${down(y)}%` });
}

function ring({ x, y }, { across, down }) {
  return shape("circle", { class: y < 0 ? "ring bad" : "ring", cx: `${across(x)}%`, cy: `${down(y)}%`, r: 5 });
}

function levelLabel({ y, value }, { down }) {
  const label = el("span", value);
  label.style.top = `${down(y)}%`;
  return label;
}

function legend({ y, note, value, label }) {
  return el(y < 0 ? "p.legend.bad" : "p.legend", el("span", note, " ", el("strong", value), " ", el("span.muted", label)));
}
