// One finding: what, where, the evidence, and what to try.

const LARGEST_LABELLED_BOARD = 12;
const CASES_AT_ONCE = 3;

/** Draws findings. Where many cases have one code, all but the first few wait behind a button. */
function findingCards(findings = [], sources) {
  const card = (finding) => findingCard(finding, sources.lineAt(finding));
  const cases = new Map();
  function isRepeat({ code, case: name, review, file, line }) {
    if (!name || review) return false;
    const kind = JSON.stringify([code, file, file && line]);
    cases.set(kind, (cases.get(kind) ?? new Set()).add(name));
    return cases.get(kind).size > CASES_AT_ONCE;
  }
  const later = new Set(findings.filter(isRepeat));
  const onclick = () => more.replaceWith(...[...later].map(card));
  const more = el("button.link.others", { onclick }, `Show ${number(later.size)} more like these`);
  return [findings.filter((finding) => !later.has(finding)).map(card), later.size > 0 && more];
}

const notesPanel = (notes, sources) =>
  notes.length > 0 && panel("notes", "Notes", "these cost nothing", findingCards(notes, sources));

/** Draws a finding. `sourceLine` is the element of the line it points at, if that is shown. */
function findingCard(finding, sourceLine) {
  return el(
    "article.finding",
    el("h4", withCode(finding.message)),
    el(
      "p.where",
      el("a", { href: linkTo({ fault: finding.code }), title: "Who else has this?" }, finding.code),
      finding.case && el("span", "case ", el("i", finding.case)),
      place(finding, sourceLine),
      finding.within && el("span", finding.within),
      finding.review && statusBadge("review"),
      finding.hidden && el("span.flag", "hidden from the student"),
    ),
    finding.excerpt && excerptBlock(finding),
    finding.detail && el("pre.detail", finding.detail),
    finding.regions && el("div.regions", finding.regions.map(regionBlock)),
    (finding.diagram || finding.context) &&
      el(
        "div.evidence",
        finding.diagram && chessboard(finding.diagram),
        finding.context && outputAround(finding),
      ),
    finding.hint && el("p.hint", el("b", "Hint"), " ", withCode(finding.hint)),
    finding.caseHint && el("p.hint", el("b", "Hint for this case"), " ", withCode(finding.caseHint)),
    finding.command && rerunBlock(finding),
    finding.private && el("p.private", el("b", "For instructors only"), " ", withCode(finding.private)),
  );
}

function place({ file, stream, line, column }, sourceLine) {
  if (!line) return file && el("span", file);
  const name = file ?? stream ?? "output";
  const words = `${name} line ${number(line)}${column ? `, column ${column}` : ""}`;
  if (!sourceLine) return el("span", words);
  function onclick() {
    sourceLine.focus({ preventScroll: true });
    sourceLine.scrollIntoView({ block: "center" });
  }
  return el("button.link", { onclick }, words);
}

function excerptBlock({ excerpt: [before, under, after], expected }) {
  const labelled = expected !== undefined;
  const carets = "^".repeat(Math.max(1, [...under].length));
  return el(
    "div.excerpt",
    el("span.label", labelled && "found"),
    el("pre", before, el("mark", under || " "), after),
    el("span.label"),
    // An unseen copy of the text keeps the caret in place under characters of any width.
    el("pre.caret", { "aria-hidden": "true" }, el("span", before), carets),
    labelled && [el("span.label", "expected"), el("pre.expected", expected)],
  );
}

function regionBlock([where, sides]) {
  const side = ([label, text]) => [
    el("span.label", label === "yours" ? "found" : label),
    el(`pre.${label}`, text),
  ];
  return [el("p.quiet", where), sides.length > 0 && el("div.excerpt", sides.map(side))];
}

function rerunBlock({ command, inputs = [] }) {
  const input = ([words, text]) => [el("p.quiet", words), text !== "" && el("pre.detail", text)];
  return el("div.rerun", el("p.quiet", "to repeat it, run"), el("pre.detail", command), inputs.map(input));
}

function outputAround({ context, line, file, stream = "output" }) {
  const rows = context.map(([at, text]) => {
    const shown = text.replace(/ +$/, (blanks) => "·".repeat(blanks.length));
    return numberedLine(at, shown, !file && at === line);
  });
  return el("figure.output", el("div.listing", rows), el("figcaption", `${stream} around the fault`));
}

function chessboard({ size, pieces, marked, caption, piece }) {
  const at = ([row, column]) => ({ "--row": row, "--column": column });
  const onBoard = (square) => square.every((index) => index >= 0 && index < size);
  const spoken = (squares) =>
    squares.map(([row, column]) => `row ${row + 1} column ${column + 1}`).join(", ") || "none";
  const labels = Array.from({ length: size <= LARGEST_LABELLED_BOARD ? size : 0 }, (_, index) => [
    el("span.coordinate", at([index, -1]), index + 1),
    el("span.coordinate", at([-1, index]), index + 1),
  ]);
  const description = `${size} by ${size} board. Pieces: ${spoken(pieces)}. Marked: ${spoken(marked)}.`;
  return el(
    "figure.diagram",
    el(
      "div.board",
      { role: "img", "aria-label": description, "--size": size },
      labels,
      marked.filter(onBoard).map((square) => el("span.spot", at(square))),
      pieces.filter(onBoard).map((square) => el("span.piece", at(square), piece)),
    ),
    caption !== "" && el("figcaption", caption),
  );
}
