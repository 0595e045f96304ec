// The source, and comments at its lines. Every keystroke is kept, so there are no drafts to lose.

const MOST_CHARACTERS = 10_000;

const button = (words, onclick, kind = "button") => el(`button.${kind}`, { onclick }, words);
const keyed = (key, words) => [el("kbd", { "aria-hidden": "true" }, key), words];

/** Lets a marker comment on the lines of `listings[n]`, which shows `files[n]`, and in general. */
function commentary(student, files, listings) {
  const lines = new Map();
  const loose = el("div");
  let boxes = [];

  listings.forEach((listing, index) => {
    if (listing.matches(".source")) listing.firstChild.append(el("span.quiet.aside", "Click a line to comment"));
    for (const row of listing.querySelectorAll(".line")) {
      const place = { file: files[index].path, line: Number(row.dataset.number) };
      lines.set(`${place.line}:${place.file}`, row);
      row.tabIndex = lines.size === 1 ? 0 : -1;
      row.setAttribute("role", "button");
      row.setAttribute("aria-description", `Comment on line ${place.line}`);
      // A drag selects code to copy.
      row.onclick = (event) => (!event.detail || getSelection().isCollapsed) && add(place);
    }
  });

  const isCurrent = (edit) => !edit.digest || edit.digest === student.digest;
  const lineOf = (edit) => lines.get(`${edit.line}:${edit.file}`);

  /** Adds an empty box where an edit belongs. */
  function boxFor(edit) {
    const box = el("div.said.note");
    const line = isCurrent(edit) && lineOf(edit);
    if (line) putUnder(line, box);
    else loose.append(box);
    boxes.push(box);
    return box;
  }

  function show(box, edit, slot) {
    const { file, line, comment, now_at = line } = edit;
    const where = !(isCurrent(edit) && lineOf(edit)) && (file ? `${file} line ${line}` : edit.about);
    const change = (fields) => {
      say(student, slot, { file, line, ...fields });
      draw();
    };
    const mayStay = !isCurrent(edit) && (!file || lineOf({ file, line: now_at }));
    fill(
      box,
      el(
        "p.by",
        el("b", slot ? "You" : edit.author),
        where && el("span.quiet", where),
        !isCurrent(edit) && el("span.flag", "on an earlier source"),
        slot && [
          mayStay && button("It still applies", () => change({ comment, line: now_at }), "link"),
          button("Edit", () => write(box, edit, slot), "link"),
          button("Delete", () => change({}), "link"),
        ],
      ),
      !isCurrent(edit) && Boolean(edit.quote) && el("p", el("code.quoted", edit.quote)),
      el("p.reason", comment),
    );
  }

  function write(box, { file, line, comment = "", digest = student.digest }, slot) {
    const label = file ? `Comment on line ${line}` : "General comment";
    const field = el("textarea", { rows: 2, maxlength: MOST_CHARACTERS }, comment);
    function close() {
      const edit = said(student, slot);
      if (edit.comment?.trim()) show(box, edit, slot);
      else box.remove();
      (lineOf({ file, line }) ?? more).focus({ preventScroll: true });
    }
    field.oninput = () => say(student, slot, { file, line, digest, comment: field.value });
    offerPhrases(field, file ? "line" : "whole", () => false);
    field.onkeydown = (event) => {
      const ends = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
      if (!ends || event.isComposing) return;
      event.preventDefault();
      event.stopPropagation();
      close();
    };
    fill(
      box,
      el("label", `${label}, which the student will see`, field),
      el(
        "p.by",
        el("span.quiet", "Enter ends it. Shift+Enter starts a new line."),
        button("Done", close, "link"),
      ),
    );
    field.focus();
    field.setSelectionRange(comment.length, comment.length);
  }

  function add(place) {
    for (const box of boxes) if (box.querySelector("textarea")?.value === "") box.remove();
    const name = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
    write(boxFor(place), place, `comment:${Date.now().toString(36)}${name}`);
  }

  function draw() {
    for (const box of boxes) box.remove();
    boxes = [];
    for (const edit of student.comments) show(boxFor(edit), edit);
    for (const slot of commentSlots(student)) show(boxFor(said(student, slot)), said(student, slot), slot);
  }

  const more = button("Add a general comment", () => add({}), "more");
  draw();
  return { panel: panel("general", "Comments", null, loose, more), draw, addOnTheWhole: () => add({}) };
}
