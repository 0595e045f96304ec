// Draws the list or the pair that the hash names, and listens to the keyboard.

const listRoot = document.getElementById("list");
const pairRoot = document.getElementById("pair");
const list = listPage(listRoot);
let shown = {};

function neighbours(pair) {
  const pairs = list.matching();
  const at = pairs.indexOf(pair);
  return { previous: pairs[at - 1], next: pairs[at + 1] };
}

function draw() {
  const pair = report.pairs.find(({ hash }) => hash === location.hash);
  if (pair && pair === shown.pair) return;
  const left = shown.pair;
  shown = { pair, page: pair && pairPage(pair, neighbours(pair)) };
  listRoot.hidden = Boolean(pair);
  pairRoot.hidden = !pair;
  document.title = pair ? `${pair.a.label} and ${pair.b.label} · ${report.title}` : report.title;
  fill(pairRoot, shown.page?.nodes);
  if (!pair) return list.focus(left);
  pairRoot.querySelector("h1").focus();
  shown.page.start();
}

function go(hash) {
  location.hash = hash;
  draw();
}

function step(to) {
  const pair = neighbours(shown.pair ?? list.focused())[to];
  if (!shown.pair) list.focus(pair);
  else if (pair) go(pair.hash);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  const inTable = target.closest("#rows");
  if (target === list.search) {
    if (key === "Enter" || key === "ArrowDown") step("next");
    else if (key === "Escape") target.blur();
    else return;
  } else if (key === "j" || (inTable && key === "ArrowDown")) step("next");
  else if (key === "k" || (inTable && key === "ArrowUp")) step("previous");
  else if (key === "n" || key === "p") shown.page?.step(key === "n" ? 1 : -1);
  else if (key === "Escape" && shown.pair) go("");
  else if (key === "/") {
    if (shown.pair) go("");
    list.search.focus();
    list.search.select();
  } else return;
  event.preventDefault();
}

addEventListener("hashchange", draw);
addEventListener("keydown", onKey);
draw();
