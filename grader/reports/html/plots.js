// Steps against size for the class. Both axes are logarithmic, so a line's slope is its exponent.

const PLOT = { width: 480, height: 240, left: 64, right: 36, top: 10, bottom: 24 };
const PLOT_WORDS = { passed: "within the bound", review: "undecided", failed: "too slow" };

/** Builds an element of a drawing. The page's empty drawing knows the namespace. */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS(document.getElementById("drawing").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

function growthPlots() {
  if (!report.plots.length) return null;
  const aside = "a steeper line grows faster; a dot is a run stopped by its budget";
  return panel("plots", "Steps against size", aside, report.plots.map(growthPlot));
}

function growthPlot({ id, solution, lines }) {
  const all = [...solution, ...lines.flatMap((line) => line.points)];
  const logs = (axis) => all.map((point) => Math.log10(point[axis]));
  const [least, most] = [Math.min(...logs(0)), Math.max(...logs(0))];
  const [low, high] = [Math.floor(Math.min(...logs(1))), Math.floor(Math.max(...logs(1))) + 1];
  const [right, bottom] = [PLOT.width - PLOT.right, PLOT.height - PLOT.bottom];
  const x = (size) => PLOT.left + ((Math.log10(size) - least) / (most - least || 1)) * (right - PLOT.left);
  const y = (steps) => bottom - ((Math.log10(steps) - low) / (high - low)) * (bottom - PLOT.top);
  const through = (points) => points.map(([size, steps]) => `${x(size)},${y(steps)}`).join(" ");
  const compact = (count) => count.toLocaleString("en", { notation: "compact" });

  const grid = Array.from({ length: high - low + 1 }, (_, at) => 10 ** (low + at)).map((steps) => [
    shape("line", { x1: PLOT.left, x2: right, y1: y(steps), y2: y(steps) }),
    shape("text", { x: PLOT.left - 6, y: y(steps) + 4, "text-anchor": "end" }, compact(steps)),
  ]);
  const sizes = solution.map(([size]) =>
    shape("text", { x: x(size), y: PLOT.height - 6, "text-anchor": "middle" }, number(size)),
  );
  const students = lines.map(({ student: index, status, points, stopped }) => {
    const [student, [size, steps]] = [report.students[index], points.at(-1)];
    return shape(
      "a",
      { href: linkTo({ student: student.key }), class: status, tabindex: -1 },
      shape("title", {}, `${student.label}: ${number(steps)} steps at size ${number(size)}`),
      shape("polyline", { points: through(points) }),
      stopped && shape("circle", { cx: x(size), cy: y(steps), r: 3 }),
    );
  });
  const legend = Object.entries(PLOT_WORDS).map(([status, words]) => {
    const count = lines.filter((line) => line.status === status).length;
    return count > 0 && el(`span.${status}`, `${number(count)} ${words}`);
  });
  return el(
    "figure",
    shape(
      "svg",
      { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, "aria-label": `Steps against size in ${id}` },
      grid,
      sizes,
      students,
      shape("polyline", { class: "solution", points: through(solution) }),
    ),
    el("figcaption", el("strong", id), legend, el("span.quiet", "dashed: your solution")),
  );
}
