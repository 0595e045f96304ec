// What each key does.

const REPEATING = /^(Arrow.*|Page.*|j|k| )$/;
/** Straight after `l`, this takes the digits of a line's number. */
let takeDigit = null;

/** Lists the keys that work outside a field. */
function deskKeys({ target, shiftKey }) {
  const { active, cards, comments, index, reading, student } = desk;
  const line = target.matches(".sources .line") && target;
  const step = (by) => (line ? reading.stepLine(line, by) : focusCard(cards[cards.indexOf(active) + by]));
  const settle = (key) => () => {
    active.keys[key]?.();
    if (!active.isOpen()) focusCard(cards.find((card) => card.isOpen()));
  };
  return {
    ...active.keys,
    ...(line && { Enter: () => line.click(), c: () => line.click() }),
    // Even on a button: an item that was clicked must not be taken back by reading on.
    " ": () => turnPage(reading.pane, shiftKey ? -1 : 1),
    f: settle("f"),
    a: settle("a"),
    p: reading.toPdf,
    w: comments.addOnTheWhole,
    g: () => openGroup(student),
    u: () => one("#said:not([hidden]) .undo")?.click(),
    j: () => open(index + 1),
    k: () => open(index - 1),
    n: openUnmarked,
    l: () => (takeDigit = reading.enterLines()),
    Escape: () => focusCard(active),
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    ArrowRight: () => reading.stepFile(1),
    ArrowLeft: () => reading.stepFile(-1),
    PageDown: () => turnPage(one(".side"), 1),
    PageUp: () => turnPage(one(".side"), -1),
  };
}

function actionFor(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return key === "s" && !event.altKey && save;
  if (!desk.active || event.isComposing || key === "Shift" || one("dialog[open]")) return null;
  if (takeDigit && /^\d$/.test(key) && target.matches(".sources .line")) return () => takeDigit(key);
  takeDigit = null;
  if (!target.matches("input, textarea")) return deskKeys(event)[key];
  return (key === "Escape" || (key === "Enter" && !event.shiftKey)) && (() => focusCard(desk.active));
}

function onKey(event) {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A held key must not hand out marks.
  if (!event.repeat || REPEATING.test(event.key)) action();
}
