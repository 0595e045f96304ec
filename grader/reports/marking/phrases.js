// Offers a marker's earlier comments under the field that they are typing in.

const MOST_PHRASES = 6;

/** Lists the comments in use: first those of this kind, then the commonest, then the latest. */
function phrasesFor(kind, withHidden) {
  const phrases = new Map();
  for (const student of page.students) {
    for (const slot of slotsOf(student)) {
      const edit = said(student, slot);
      const text = edit.comment?.trim();
      if (!text || (!withHidden && (edit.hidden || criterionIn(student, slot)?.hidden))) continue;
      const itsKind = slot.startsWith("comment:") ? (edit.file ? "line" : "whole") : slot;
      const phrase = phrases.get(text) ?? { text, fits: false, uses: 0, stamp: 0 };
      phrase.fits ||= itsKind === kind;
      phrase.uses++;
      phrase.stamp = Math.max(phrase.stamp, stampOf(student, slot));
      phrases.set(text, phrase);
    }
  }
  const sorted = [...phrases.values()].sort((a, b) => b.fits - a.fits || b.uses - a.uses || b.stamp - a.stamp);
  return sorted.map(({ text }) => text);
}

/** Offers comments for a field. What was written for staff is offered only where `isHidden()`. */
function offerPhrases(field, kind, isHidden) {
  const list = document.querySelector("#phrases");
  let [phrases, offered, at] = [[], [], -1];

  function take(text) {
    field.value = text;
    field.dispatchEvent(new Event("input"));
  }

  function place() {
    const { top, bottom, left, width } = field.getBoundingClientRect();
    const fitsBelow = bottom + list.offsetHeight < innerHeight;
    const from = fitsBelow ? bottom + 3 : top - list.offsetHeight - 3;
    Object.assign(list.style, { top: `${from}px`, left: `${left}px`, width: `${width}px` });
  }

  function select(index) {
    at = index;
    function option(text, index) {
      const state = { id: `phrase-${index}`, role: "option", "aria-selected": String(index === at) };
      return el("li", { ...state, onclick: () => take(text) }, text);
    }
    const help = el("li.quiet", { role: "presentation" }, "↓ picks one. Enter uses it, and Tab edits it.");
    fill(list, offered.map(option), help).hidden = !offered.length;
    field.setAttribute("aria-activedescendant", at < 0 ? "" : `phrase-${at}`);
    place();
  }

  function narrow() {
    const words = field.value.toLowerCase().split(/\s+/);
    const fits = (text) => text !== field.value && words.every((word) => text.toLowerCase().includes(word));
    offered = phrases.filter(fits).slice(0, MOST_PHRASES);
    select(-1);
  }

  field.setAttribute("aria-controls", "phrases");
  field.addEventListener("focus", () => {
    phrases = phrasesFor(kind, isHidden());
    addEventListener("scroll", place, true);
    narrow();
  });
  field.addEventListener("blur", () => {
    removeEventListener("scroll", place, true);
    list.hidden = true;
  });
  field.addEventListener("input", narrow);
  // An Enter goes on to the field's own handler, which ends the comment.
  field.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.isComposing || event.shiftKey || !offered.length) return;
    if (key === "ArrowDown" && field.selectionStart === field.value.length) {
      select(Math.min(at + 1, offered.length - 1));
    } else if (key === "ArrowUp" && at >= 0) select(at - 1);
    else if ((key === "Enter" || key === "Tab") && at >= 0) take(offered[at]);
    else return;
    event.preventDefault();
  });
  list.onmousedown = (event) => event.preventDefault(); // the field keeps the focus
}
