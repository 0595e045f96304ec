// A student's source files, with each finding under the line it points at.

const KEYWORDS = `alignas auto bool break case catch char class const constexpr continue default
  delete do double else enum explicit extern false float for friend goto if inline int long
  namespace new nullptr operator private protected public return short signed sizeof static struct
  switch template this throw true try typedef typename union unsigned using virtual void while`;

// Colour is only a reading aid, so this need not be a lexer. Every branch ends at the latest
// with its line or the text, which keeps it linear on any input.
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`,
    String.raw`(?<literal>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\b\d[\w.']*)`,
    String.raw`(?<keyword>#[a-z]+|\b(?:${KEYWORDS.split(/\s+/).join("|")})\b)`,
  ].join("|"),
  "g",
);

/** Highlights `text`, and returns the nodes of each of its lines. */
function colouredLines(text) {
  const lines = [[]];
  function add(piece, kind) {
    piece.split("\n").forEach((part, index) => {
      if (index) lines.push([]);
      if (part) lines.at(-1).push(kind ? el(`span.${kind}`, part) : part);
    });
  }
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    add(text.slice(end, match.index));
    add(match[0], Object.keys(match.groups).find((kind) => match.groups[kind]));
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return lines;
}

/** Draws a line whose number comes from the style sheet, so that copied code is without it. */
function numberedLine(at, content, marked) {
  return el(marked ? "div.line.marked" : "div.line", { "data-number": at }, el("span", content));
}

/** Draws a file's lines, whose contents `linesOf` makes from a run of text. */
function listingRows(file, findings, linesOf) {
  const here = findings.filter((finding) => finding.file === file.name);
  const remark = ({ code, message }) => el("div.remark", el("code", code), " ", withCode(message));
  // Every case that meets a bug has a finding in the same words.
  const distinct = (found) => [...new Map(found.map((each) => [each.code + each.message, each])).values()];
  const rows = [];
  let next = 1;
  function gapBefore(line) {
    if (line > next) rows.push(el("div.gap", `${plural(line - next, "line")} not shown`));
  }
  for (const [first, text] of file.runs) {
    gapBefore(first);
    next = first;
    for (const content of linesOf(text)) {
      const found = here.filter((finding) => finding.line === next);
      const line = numberedLine(next++, content, found.length > 0);
      if (found.length) line.tabIndex = -1;
      rows.push(line, distinct(found).map(remark));
    }
  }
  gapBefore(file.lines + 1);
  return rows;
}

function sourceListing(file, findings) {
  const size = plural(file.lines, "line") + (file.clipped ? ", shortened for this report" : "");
  return el(
    "section.panel.source",
    el("header", el("h2", el("code", file.name)), el("span.quiet", size)),
    el("div.listing", listingRows(file, findings, colouredLines)),
  );
}

/** Draws a student's files. `lineAt` finds the element of a finding's line, if that is shown. */
function sourceView({ files, findings, filesLeftOut }) {
  const listings = files.map((file) => sourceListing(file, findings));
  function lineAt({ file, line }) {
    const listing = listings[files.findIndex(({ name }) => name === file)];
    return listing?.querySelector(`[data-number="${line}"]`);
  }
  const nodes = [
    files.length ? listings : el("p.panel.empty", "There is no source to show."),
    filesLeftOut > 0 && el("p.panel.empty", `${plural(filesLeftOut, "more file")} not shown.`),
  ];
  return { nodes, listings, lineAt };
}

/** Puts a comment under a line of source, below the findings and comments that are there. */
function putUnder(line, comment) {
  let last = line;
  while (last.nextSibling?.matches(".remark, .said")) last = last.nextSibling;
  last.after(comment);
}
