// The dialog that shows who has the same wrong output, and gives them a student's marks or comments.

function othersLike(student) {
  const group = page.groups.find((ids) => ids.includes(student.student)) ?? [];
  return group.filter((id) => id !== student.student).map((id) => studentsById.get(id));
}

function choiceRow(onchange, ...content) {
  const box = el("input", { type: "checkbox", onchange });
  return { box, node: el("label.choice", box, content) };
}

/** Makes a student's row. One who would lose something is left out until the marker ticks them. */
function memberRow(student, onchange) {
  const effects = el("span");
  let isLeftOut = false;
  function toggled() {
    isLeftOut = !box.checked;
    onchange();
  }
  const name = el("span", el("b", el("bdi", student.label)), flags(student));
  const { box, node } = choiceRow(toggled, name, effects);

  function plan(gifts) {
    const plans = gifts.map((gift) => gift.planFor(student)).filter(Boolean);
    const lost = plans.flatMap((each) => each.lost);
    box.checked = plans.length > 0 && !lost.length && !isLeftOut;
    const words = [...new Set(plans.map((each) => each.effect))].join("; ");
    fill(
      effects,
      gifts.length > 0 && el("p.quiet", words || "has this already"),
      lost.length > 0 && el("p.loss", `If ticked, replaces ${lost.join(" and ")}`),
    );
  }
  return { student, box, node, plan };
}

function openGroup(student) {
  const others = othersLike(student);
  if (!others.length) return;
  const gifts = giftsOf(student).map((gift, index) => {
    const words = el("span.reason", index < 9 ? keyed(index + 1, gift.words) : gift.words);
    const row = choiceRow(plan, words, gift.note ? el("span.quiet", gift.note) : null);
    row.box.checked = gift.isLikely;
    return { ...gift, ...row };
  });
  const members = others.map((other) => memberRow(other, count));
  const ticked = (rows) => rows.filter(({ box }) => box.checked);
  const code = el("div.sources");
  const confirm = button(null, give, "button.primary");

  function plan() {
    for (const member of members) member.plan(ticked(gifts));
    count();
  }

  function count() {
    const takers = ticked(gifts).length && ticked(members).length;
    fill(confirm, `Give to ${plural(takers, "student")}`).disabled = !takers;
  }

  function give() {
    const takers = ticked(members).map((member) => member.student);
    const takeBack = giveAll(ticked(gifts), takers);
    function undo() {
      takeBack();
      announce("Taken back, except where you have changed it since.");
      redraw();
    }
    announce(`Gave it to ${plural(takers.length, "student")} besides ${student.label}.`, { undo });
    redraw();
  }

  function onkeydown(event) {
    const boxes = [...gifts, ...members].map(({ box }) => box);
    const step = (by) => () => boxes[boxes.indexOf(event.target) + by]?.focus();
    const action = {
      ...Object.fromEntries(gifts.slice(0, 9).map(({ box }, index) => [index + 1, () => box.click()])),
      ...(!event.target.matches("button") && { Enter: () => event.repeat || confirm.click() }),
      ArrowDown: step(1),
      ArrowUp: step(-1),
      PageDown: () => turnPage(code, 1),
      PageUp: () => turnPage(code, -1),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  let inView;
  function showCode(member) {
    if (member === inView) return;
    inView = member;
    fill(code, el("h3", el("bdi", member.label)), sourceView(member).nodes).scrollTo(0, 0);
  }

  for (const { box, node, student } of members) box.onfocus = node.onmousemove = () => showCode(student);
  const findings = student.criteria.filter((each) => each.has_wrong_output).flatMap((each) => each.findings ?? []);
  const nodes = (rows) => rows.map((row) => row.node);
  const noGifts = el("p.empty", "Mark or comment on this student first.");
  const dialog = el(
    "dialog",
    { "aria-labelledby": "group-title", onkeydown, onclose: () => dialog.remove() },
    el(
      "header",
      el("h2", { id: "group-title" }, "The same wrong output as ", el("bdi", student.label)),
      el(
        "p.quiet",
        "They failed the same cases, and printed the same in each. The cause may differ.",
        findings.some((finding) => finding.hidden) && el("span.flag", "includes hidden cases"),
      ),
    ),
    el(
      "div.choices",
      panel("gifts", "Give", null, gifts.length ? nodes(gifts) : noGifts),
      panel("members", "To", null, nodes(members)),
    ),
    code,
    el(
      "div.row",
      el("p.quiet", "↓ ↑ shows each one's code. Space ticks or leaves out. Enter gives, and Esc cancels."),
      button("Cancel", () => dialog.close()),
      confirm,
    ),
  );
  plan();
  document.body.append(dialog);
  dialog.showModal();
  members[0].box.focus();
}
