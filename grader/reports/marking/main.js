// Draws one student at a time, and listens to other tabs.

const one = (selector) => document.querySelector(selector);
/** A finding's code links to the class in the report. Here there is no class. */
const linkTo = () => null;

let desk = { index: -1, cards: [] };

const roster = page.students.map((student, index) =>
  el(
    "button.pupil",
    { onclick: () => open(index), title: student.label },
    el("span.sign", { role: "img" }),
    el("bdi", student.label),
    el("span.figure"),
  ),
);

function open(index) {
  const student = page.students[index];
  if (!student) return;
  const sources = sourceView(student);
  const documents = documentView(student);
  const files = [...documents.files, ...student.files];
  const comments = commentary(student, files, [...documents.listings, ...sources.listings]);
  const cards = cardsOf(student, sources);
  const reading = readingPane([documents.nodes, sources.nodes]);
  const alike = othersLike(student).length;
  const notice = (kind, words) => el(`p.notice.${kind}`, words);
  roster[desk.index]?.removeAttribute("aria-current");
  desk = { index, student, cards, comments, reading };
  fill(
    one("main"),
    el(
      "header",
      el("h1", { tabindex: -1 }, el("bdi", student.label)),
      el("p.quiet", student.name && student.id, flags(student)),
      alike > 0 &&
        button(keyed("g", `Same wrong output as ${plural(alike, "other")}`), () => openGroup(student)),
      el(
        "p.moves",
        button("Previous", () => open(index - 1)),
        button("Next", () => open(index + 1)),
        button("Next unmarked", openUnmarked),
      ),
      el(
        "p.score",
        { "aria-live": "polite" },
        el("span", { id: "total" }),
        el("small", ` / ${student.max}`),
      ),
    ),
    reading.node,
    el(
      "div.side",
      student.error &&
        notice("ungraded", "The grader failed on this. Marks count once it is graded again."),
      student.override &&
        notice("review", `The total is overridden, whatever you mark: ${student.override.reason}`),
      student.facts.map((fact) => notice("fact", fact)),
      el("section.panel", { "aria-label": "Rubric" }, cards.map((card) => card.node)),
      comments.panel,
      notesPanel(student.notes.filter((note) => !note.review), sources),
    ),
  );
  for (const code of document.querySelectorAll(".where a")) code.removeAttribute("title");
  for (const card of cards) {
    // Not as the mouse goes down: cards open and close, and the click would land elsewhere.
    card.node.onclick = () => activate(card);
    card.node.addEventListener("focusin", ({ target }) => {
      if (target.matches(":focus-visible")) activate(card);
    });
  }
  activate(cards.find((card) => card.isOpen()) ?? cards[0]);
  roster[index].setAttribute("aria-current", "true");
  roster[index].scrollIntoView({ block: "nearest" });
  document.title = `${student.label} · ${page.title}`;
  store("at", student.student);
  one("h1").focus();
  reading.update();
  update([student]);
}

function openUnmarked() {
  const count = page.students.length;
  const onwards = page.students.map((_, step) => (desk.index + 1 + step) % count);
  const index = onwards.find((index) => openCount(page.students[index]));
  if (index === undefined) announce("Everything is marked. Save to a file, and send it to your instructor.");
  else open(index);
}

function activate(chosen) {
  desk.active = chosen;
  for (const card of desk.cards) card.node.classList.toggle("active", card === chosen);
}

function focusCard(card) {
  if (!card) return;
  activate(card);
  card.head.focus({ preventScroll: true });
  card.node.scrollIntoView({ block: "nearest" });
}

function update(students = page.students) {
  for (const student of students) {
    const row = roster[page.students.indexOf(student)];
    const [sign, , figure] = row.children;
    const waits = openCount(student) > 0;
    row.classList.toggle("review", waits);
    row.classList.toggle("passed", !waits);
    sign.setAttribute("aria-label", waits ? "To mark:" : "Done:");
    fill(figure, !waits && totalOf(student));
  }
  for (const card of desk.cards) card.update();
  if (desk.student) one("#total").textContent = totalOf(desk.student);
  const done = roster.filter((row) => row.matches(".passed")).length;
  Object.assign(one("#done progress"), { max: roster.length || 1, value: done });
  fill(one("#done span"), `${number(done)} of ${number(roster.length)} done`);
  const waiting = unsaved().length;
  const state = waiting ? `${plural(waiting, "change")} not saved to a file` : "Nothing to save";
  if (one("#state").textContent !== state) fill(one("#state"), state);
  one("#state").className = `status ${waiting ? "review" : "passed"}`;
  one("#refused").hidden = !storageRefused;
}

function announce(words, { isFault = false, undo } = {}) {
  const dismiss = button("Dismiss", () => announce(""), "link");
  const back = undo && button(keyed("u", "Undo"), undo, "link.undo");
  fill(one("#said"), words, back, dismiss).hidden = !words;
  one("#said").classList.toggle("failed", isFault);
}

function redraw() {
  one("dialog[open]")?.close(); // what it says of each student may no longer hold
  desk.comments?.draw();
  update();
}

function save() {
  announce(`Saving ${saveFile()}, which holds all your work. Send your instructor the latest.`);
  update();
}

async function load({ target }) {
  try {
    const [file] = target.files;
    const news = plural(await loadFile(file), "change");
    announce(`Loaded ${file.name}: ${news} that this browser did not have.`);
  } catch (error) {
    announce(error.message, { isFault: true });
  }
  target.value = "";
  redraw();
}

addEventListener("keydown", onKey);
addEventListener("edited", () => update([desk.student]));
addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(KEY_PREFIX) || key === `${KEY_PREFIX}at`) return;
  readKey(key);
  if (key.startsWith(`${KEY_PREFIX}filed`)) update([]);
  else redraw();
});
addEventListener("beforeunload", (event) => {
  if (storageRefused && unsaved().length) event.preventDefault();
});
one("#save").onclick = save;
one("#load").onclick = () => one("#file").click();
one("#file").onchange = load;

fill(one("#marker"), page.marker);
fill(one("#roster"), roster.map((row) => el("li", row)));
fill(one("main"), el("p.empty", "You have no students yet."));
readStorage();
const last = studentsById.get(parsed(withStorage((storage) => storage.getItem(`${KEY_PREFIX}at`))));
open(Math.max(0, page.students.indexOf(last ?? page.students.find(openCount))));
update();
