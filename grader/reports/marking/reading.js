// The pane in which a student's files are read, and the ways to move about it by keyboard.

const turnPage = (pane, by) => pane.scrollBy(0, by * 0.9 * pane.clientHeight);

/** Makes the pane for some panels. Those with a heading are files, and are named in a strip. */
function readingPane(panels) {
  const pane = el("div.sources", { onscroll: update }, panels);
  const files = [...pane.children].filter((file) => file.querySelector("h2"));
  const nameOn = (file) => el("code", file.querySelector("h2").textContent);
  const tabs = files.map((file) => el("button", { onclick: () => show(file) }, nameOn(file)));
  const linesOf = (node) => [...node.querySelectorAll(".line")];
  for (const frame of pane.querySelectorAll("iframe")) {
    frame.src += "&toolbar=0"; // or else each of its buttons is a stop on the way in and out
    const keys = [el("kbd", "p"), el("kbd", "Tab"), " to scroll it, ", el("kbd", "Shift Tab"), " to leave"];
    frame.parentNode.querySelector("header a").before(el("span.quiet.aside", keys));
  }

  /** Focuses the link before the next PDF. Only a real Tab can take the keys into its viewer. */
  function toPdf() {
    const file = [...files.slice(current()), ...files].find((each) => each.querySelector("iframe"));
    show(file);
    file?.querySelector("header a").focus({ preventScroll: true });
  }

  /** Returns the index of the file at the top of the pane. */
  function current() {
    return Math.max(0, files.findLastIndex((file) => file.offsetTop <= pane.scrollTop + 1));
  }

  function update() {
    tabs.forEach((tab, index) => tab.setAttribute("aria-current", index === current()));
  }

  function show(file) {
    if (file) pane.scrollTo(0, file.offsetTop);
    update();
  }

  function isInView(node) {
    const [box, frame] = [node.getBoundingClientRect(), pane.getBoundingClientRect()];
    return box.top >= frame.top && box.bottom <= frame.bottom;
  }

  /** Focuses the first line in view. Returns a function that takes a line's number digit by digit. */
  function enterLines() {
    const inView = linesOf(pane).filter(isInView);
    const rest = files.slice(current()).flatMap(linesOf);
    const first = inView[0] ?? rest[0] ?? linesOf(pane)[0];
    const candidates = first ? [...inView, ...linesOf(first.closest(".panel"))] : [];
    const top = pane.scrollTop;
    let typed = "";
    first?.focus({ preventScroll: inView.length > 0 });
    return (digit) => {
      typed += digit;
      pane.scrollTop = top; // line 1 and line 12 were only on the way to line 123
      const line = candidates.find(({ dataset }) => dataset.number === typed) ?? first;
      line?.focus({ preventScroll: inView.includes(line) });
    };
  }

  function stepLine(from, by) {
    const lines = linesOf(pane);
    lines[lines.indexOf(from) + by]?.focus();
  }

  return {
    node: el("div.reading", el("p.files", tabs.length > 1 && tabs), pane),
    pane,
    update,
    enterLines,
    stepLine,
    toPdf,
    stepFile: (by) => show(files[Math.max(0, current() + by)]),
  };
}
