// Building elements. Text only ever enters the page as a text node, so it is never markup.

/** Builds `el("a.chip", {href}, "text", child)`, skipping absent attributes and children. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    // The Content-Security-Policy forbids style attributes, but allows this.
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (isPresent(child)) node.append(child);
  return node;
}

const isPresent = (value) => value !== undefined && value !== null && value !== false;
const number = (count) => count.toLocaleString("en");
const plural = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
/** Puts text in lower case without accents, so that "zoe" finds "Zoë". */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
/** Formats points to two decimals, rounded down as in every report. */
const points = (value) => String(Math.floor(value * 100 + 1e-6) / 100);

/** Sets what stands between backticks as code. Backticks in a quotation are the student's, and stay. */
function withCode(text = "") {
  const parts = text.split(/(`[^`]+`|"[^"]*"|\B'[^']*')/);
  return parts.map((part, index) => (index % 2 && part[0] === "`" ? el("code", part.slice(1, -1)) : part));
}

function panel(name, title, aside, ...content) {
  return el(
    `section.panel.${name}`,
    { "aria-labelledby": `${name}-title` },
    el("header", el("h2", { id: `${name}-title` }, title), aside && el("span.quiet", aside)),
    content,
  );
}

const STATUS_WORDS = {
  passed: "Full marks",
  failed: "Points lost",
  review: "Review",
  ungraded: "Ungraded",
  skipped: "Skipped",
  unearned: "Extra credit, not earned",
};

/** Gives the status that a criterion is drawn with. To miss extra credit is no failure. */
const shownStatus = ({ status, extra }) => (extra && status === "failed" ? "unearned" : status);

const statusBadge = (status) => el(`span.status.${status}`, STATUS_WORDS[status]);

function flags(student) {
  return [
    student.late && el("span.flag", "late"),
    student.override && el("span.flag", student.override.stale ? "stale override" : "overridden"),
  ];
}

/** Draws a long list a page at a time. `reveal(index)` draws as far as that item. */
function pagedRows(body, more, items, drawRow, pageSize) {
  let drawn = 0;
  function reveal(index) {
    const stop = Math.min(items.length, Math.ceil((index + 1) / pageSize) * pageSize);
    for (; drawn < stop; drawn++) body.append(drawRow(items[drawn]));
    more.hidden = drawn === items.length;
    more.textContent = `Show the other ${number(items.length - drawn)}`;
  }
  more.onclick = () => {
    const next = drawn;
    reveal(items.length - 1);
    body.children[next].querySelector("a")?.focus();
  };
  fill(body);
  reveal(0);
  return reveal;
}
