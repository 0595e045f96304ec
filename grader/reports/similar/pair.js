// One pair: the two sources side by side, with their matching passages.

/** Draws one side of a pair. `lines[n]` holds the elements of passage n, as far as it is shown. */
function side(work, places, onPick) {
  const names = [...new Set(places.map(([name]) => name))];
  const files = names.map((name) => work.files.find((file) => file.name === name)).filter(Boolean);
  const listings = new Map(files.map((file) => [file.name, sourceListing(file, [])]));
  const byNumber = (listing) => new Map([...listing.querySelectorAll(".line")].map((line) => [+line.dataset.number, line]));
  const drawn = new Map([...listings].map(([name, listing]) => [name, byNumber(listing)]));
  const lines = places.map(([name, first, last], at) => {
    const own = [...(drawn.get(name) ?? [])].filter(([n]) => first <= n && n <= last).map(([, line]) => line);
    for (const line of own) {
      line.classList.add("match");
      line.onclick = () => getSelection().isCollapsed && onPick(at, line);
    }
    if (own.length) own[0].dataset.passage ??= at + 1;
    return own;
  });
  const others = work.fileCount - files.length;
  const pane = el(
    "div.pane",
    { tabindex: 0, role: "region", "aria-label": `The code of ${work.label}` },
    [...listings.values()],
    others > 0 && el("p.empty", `${plural(others, "other file")} not shown.`),
  );
  return { node: el("section.panel.side", el("header", el("h2", who(work))), pane), pane, lines };
}

function equalWords(title, { count, first }) {
  if (!count) return null;
  const more = count > first.length && el("span.quiet", `and ${number(count - first.length)} more`);
  return el("details.equal", el("summary", el("b", `${title} (${number(count)})`), first.map((word) => el("code", word)), more));
}

function rarity(others) {
  if (others === null) return "";
  return others ? ` Up to ${plural(others, "other submission has", "other submissions have")} it too.` : " No other submission has it.";
}

/** Draws a pair. `step(by)` moves both sides to another passage, and `start()` to the longest. */
function pairPage(pair, { previous, next }) {
  const { passages } = pair;
  const sides = ["a", "b"].map((key) => side(pair[key], passages.map((each) => each[key]), pick));
  const status = el("span", { role: "status" }, "No passage matches line for line.");
  let current = 0;

  /** Brings passage `at` level on both sides, without moving a line that was `clicked`. */
  function pick(at, clicked) {
    const topOf = ({ pane, lines }) => lines[at][0].getBoundingClientRect().top - pane.getBoundingClientRect().top;
    const held = sides.find(({ pane }) => pane.contains(clicked ?? null));
    const level = held ? topOf(held) : 80;
    for (const each of sides) {
      for (const line of each.lines[current]) line.classList.remove("current");
      for (const line of each.lines[at]) line.classList.add("current");
      if (each.lines[at].length) each.pane.scrollTop += topOf(each) - level;
    }
    current = at;
    const span = ([name, first, last]) => `${name}:${first}${last > first ? `–${last}` : ""}`;
    const { a, b, others } = passages[at];
    fill(status, el("b", `Passage ${at + 1} of ${passages.length}`), ` ${span(a)} and ${span(b)}.`, rarity(others));
  }

  const step = (by) => passages.length && pick((current + by + passages.length) % passages.length);
  const lengths = passages.map(({ a: [, first, last] }) => last - first);
  const third = pair.through && el("p.quiet.third", "Their score is raised because both are closer to ", el("bdi", pair.through), ".");
  const nodes = [
    el(
      "nav",
      el("a", { href: "#" }, "← All pairs"),
      el("span", el("a", { href: previous?.hash }, "Previous"), el("a", { href: next?.hash }, "Next")),
    ),
    el(
      "header.masthead",
      el("div", el("h1", { tabindex: -1 }, el("bdi", pair.a.label), " and ", el("bdi", pair.b.label)), sameIdFlag(pair), third),
      el("dl.figures", figure("Code in common", `${pair.code}%`), figure("Names in common", `${pair.names}%`), figure("Score", pair.score)),
    ),
    equalWords("Unusual names and strings in both", pair.equalNames),
    equalWords("Unusual comments in both", pair.equalComments),
    el(
      "div.toolbar",
      status,
      passages.length > 1 && [
        el("button", { onclick: () => step(-1) }, "↑ Previous passage"),
        el("button", { onclick: () => step(1) }, "↓ Next passage"),
      ],
    ),
    el("div.both", sides.map(({ node }) => node)),
  ];
  return { nodes, step, start: () => step(lengths.indexOf(Math.max(...lengths))) };
}
