// One card for each thing to decide. A card has its `node`, `update()`, `isOpen()`, and `keys`.

const pressed = (node, on) => node.setAttribute("aria-pressed", Boolean(on));

/** Shows a value in a field, unless that field is being typed in. */
function showValue(field, value) {
  if (field !== document.activeElement || !document.hasFocus()) field.value = value;
}

function cardFrame(title, summary, figure, ...content) {
  const sign = el("span.sign", { role: "img" });
  const head = el("button.mark", sign, el("b", title), el("span.quiet", summary), figure);
  const node = el("section.card", el("h3", head), content);
  function showStatus(status) {
    node.classList.remove(...Object.keys(STATUS_WORDS));
    node.classList.add(status);
    sign.setAttribute("aria-label", STATUS_WORDS[status]);
  }
  return { node, head, showStatus };
}

function criterionCard(student, criterion, sources) {
  const { most } = criterion;
  const current = () => markOf(student, criterion);
  const own = () => ownMark(student, criterion);
  const known = (mark) => criterion.items.map(([name]) => name).filter((name) => mark?.items?.includes(name));
  const give = (score, items) => write({ score, items, comment: own().comment });
  const isHidden = () => isForStaff(student, criterion);

  function write(edit) {
    fill(wrong);
    writeMark(student, criterion, edit);
  }

  function toggle(item) {
    const had = known(current());
    const items = had.includes(item) ? had.filter((name) => name !== item) : [...had, item];
    const wasFull = current()?.score === most && !had.length;
    const score = wasFull ? null : current()?.score;
    give(score ?? (!items.length && criterion.theirs ? startOf(criterion) : null), items);
  }

  function accept() {
    const mark = current();
    if (!mark) return criterion.manual || give(criterion.automatic, []);
    const items = known(mark);
    const unscored = items.length ? null : startOf(criterion);
    const score = isPresent(mark.score) ? Math.min(mark.score, most) : unscored;
    write({ score, items, comment: own().comment || (mark.hidden && !isHidden() ? "" : mark.comment) });
  }

  const score = el("input.points", { inputmode: "decimal", autocomplete: "off" });
  const wrong = el("p.wrong", { role: "alert" });
  let before;
  score.onfocus = () => (before = own());
  score.onblur = () => update();
  score.oninput = () => {
    const text = score.value.trim().replace(",", ".");
    const fits = /^\d*\.?\d*$/.test(text) && Number(text.replace(/^\.$/, "")) <= most;
    // The 1 of a mistyped 12 must not stay behind as the mark.
    if (fits) give(/\d/.test(text) ? Number(text) : null, known(current()));
    else write(restated(before));
    fill(wrong, !fits && `${score.value} was not taken: give a number from 0 to ${criterion.max}.`);
  };

  const comment = el("textarea", { rows: 1, maxlength: MOST_CHARACTERS });
  comment.oninput = () => write({ ...restated(own()), comment: comment.value });
  offerPhrases(comment, `mark:${criterion.name}`, isHidden);

  const items = criterion.items.map(([name, value, sentence], index) =>
    el(
      "button.item",
      { onclick: () => toggle(name) },
      keyed(index < 9 ? index + 1 : "", el("span", sentence)),
      el("b", signedPoints(value)),
    ),
  );
  const full = button(keyed("f", "Full marks"), () => give(most, []));
  const keep = button(null, accept);
  const clear = button("Clear", () => give(null, []), "link");
  const [figure, staffMarks, reader] = [el("span.figure"), el("div.staff-marks"), el("span")];
  const { node, head, showStatus } = cardFrame(
    criterion.extra ? `${criterion.id} (extra credit)` : criterion.id,
    criterion.manual ? "by hand" : criterion.summary ?? (criterion.status === "skipped" && "skipped"),
    figure,
    staffMarks,
    el(
      "div.controls",
      items.length > 0 && el("div.items", { role: "group", "aria-label": "Items" }, items),
      el("div.row", el("label", items.length ? "Starting score" : "Score", score), full, keep, clear),
      wrong,
      el("label", reader, comment),
    ),
    findingCards(criterion.findings, sources),
  );

  function update() {
    const [mark, open, { theirs }] = [current(), isOpen(student, criterion), criterion];
    const value = scoreOf(criterion, mark);
    const doubt = mark ? doubtOf(student, criterion, mark) : criterion.doubt;
    const isBlank = !mark && (criterion.manual || !isPresent(criterion.score));
    const status = open ? "review" : !mark ? criterion.status : value >= most ? "passed" : "failed";
    showStatus(shownStatus({ status, extra: criterion.extra }));
    const isTouched = isMark(own()) || Boolean(own().comment);
    node.classList.toggle("asks", criterion.manual || criterion.review || open || isTouched);
    fill(figure, el("b", isBlank ? "–" : points(value)), ` / ${criterion.max}`);
    fill(
      staffMarks,
      Boolean(doubt) && el("p.doubt", `To look at again: ${doubt}.`),
      theirs && [
        el("p", el("b", theirs.author), ` gave ${markWords(criterion, theirs)}.`),
        theirs.comment !== "" && el("p.reason", theirs.comment),
      ],
      mark && !criterion.manual && el("p.quiet", `The grader gave ${criterion.score ?? "no score"}.`),
    );
    criterion.items.forEach(([name], index) => pressed(items[index], mark?.items?.includes(name)));
    pressed(full, mark && !open && value >= most);
    fill(keep, keyed("a", `Accept ${points(value)}`)).hidden = !open || isBlank;
    clear.hidden = !isMark(own());
    score.placeholder = items.length ? points(startOf(criterion)) : "";
    showValue(score, isPresent(mark?.score) ? points(mark.score) : "");
    fill(reader, `Comment, which the student will ${isHidden() ? "not see" : "see"}`);
    showValue(comment, own().comment ?? "");
  }

  const keys = {
    ...Object.fromEntries(items.slice(0, 9).map((item, index) => [index + 1, () => item.click()])),
    f: () => full.click(),
    a: () => keep.hidden || keep.click(),
    s: () => (score.focus(), score.select()),
    c: () => comment.focus(),
  };
  return { node, head, update, keys, isOpen: () => isOpen(student, criterion) };
}

/** Makes the card for the notes of one code that ask for review. */
function questionCard(student, code, sources) {
  const slot = `accept:${code}`;
  const accepted = () => acceptanceOf(student, code);
  const toggle = () => say(student, slot, { accept: !accepted() });
  const accept = button(keyed("a", "Accept the score despite this"), toggle);
  const by = el("span.figure.quiet");
  const notes = student.notes.filter((note) => note.review && note.code === code);
  const controls = el("div.controls", el("div.row", accept));
  const { node, head, showStatus } = cardFrame(code, null, by, controls, findingCards(notes, sources));
  node.classList.add("asks");

  function update() {
    const isTheirs = accepted() && accepted() !== said(student, slot);
    showStatus(accepted() ? "passed" : "review");
    pressed(accept, accepted());
    accept.disabled = isTheirs;
    fill(by, accepted() && `accepted by ${isTheirs ? accepted().author : "you"}`);
  }
  return { node, head, update, keys: { a: () => accept.click() }, isOpen: () => !accepted() };
}

/** Tells whether a criterion is worth nothing, passed, and has nothing to read or decide. */
function isIdle(student, criterion) {
  const hasContent = criterion.manual || criterion.findings?.length || criterion.items.length;
  const isTouched = markOf(student, criterion) || ownMark(student, criterion).comment;
  return !criterion.most && criterion.status === "passed" && !(hasContent || isTouched || isOpen(student, criterion));
}

/** Lists a student's cards: first what is in review, then what is marked by hand, then what failed. */
function cardsOf(student, sources) {
  function rank(criterion) {
    if (criterion.manual) return 1;
    if (criterion.review || isOpen(student, criterion)) return 0;
    return criterion.status === "failed" ? 2 : 3;
  }
  const shown = student.criteria.filter((criterion) => !isIdle(student, criterion));
  const criteria = (shown.length ? shown : [...student.criteria]).sort((a, b) => rank(a) - rank(b));
  return [
    ...questionsOf(student).map((code) => questionCard(student, code, sources)),
    ...criteria.map((criterion) => criterionCard(student, criterion, sources)),
  ];
}
