// A gift is one of the marker's marks or comments on a student, ready to be repeated for others.
// Its `planFor(other)` gives the `effect` there in words, what would be `lost`, and `apply()`.

const quoted = (comment) => `“${comment.trim()}”`;

function markGift(student, from) {
  const [slot, given] = [`mark:${from.name}`, ownMark(student, from)];
  const { score, items } = given;
  const comment = given.comment?.trim() && given.comment;
  const hidden = isForStaff(student, from);

  function planFor(other) {
    const criterion = criterionIn(other, slot);
    const [own, mark] = [ownMark(other, criterion), markOf(other, criterion)];
    const worded = (edit) => markWords(criterion, { ...edit, items: [...(edit.items ?? [])].sort() });
    const movesMark = isMark(given) && !(mark && worded(mark) === worded(given) && !isOpen(other, criterion));
    const movesComment = comment && comment !== own.comment;
    const lost = [
      movesMark && mark && `${mark === own ? "your" : `${mark.author}'s`} mark of ${worded(mark)} for ${from.id}`,
      movesComment && own.comment?.trim() && `your comment ${quoted(own.comment)}`,
    ];
    const now = !mark && criterion.manual ? "–" : points(scoreOf(criterion, mark));
    const change = movesMark ? `${now} → ${points(scoreOf(criterion, given))}` : "gets the comment";
    const edit = {
      ...(isMark(given) ? { score, items } : restated(own)),
      ...(comment ? { comment, hidden: hidden || Boolean(criterion.hidden) } : { comment: own.comment }),
    };
    const apply = () => writeMark(other, criterion, edit);
    return (movesMark || movesComment) && { effect: `${from.id} ${change}`, lost: lost.filter(Boolean), apply };
  }

  const words = [isMark(given) && markWords(from, given), comment && quoted(comment)].filter(Boolean);
  return {
    slot,
    words: `${from.id}: ${words.join(", ")}`,
    note: comment && `Students will ${hidden ? "not see" : "see"} the comment`,
    isLikely: from.has_wrong_output,
    planFor,
  };
}

/** The others' code is not this student's, so a comment at a line becomes a general one. */
function commentGift(student, slot) {
  const { comment, file, line } = said(student, slot);

  function planFor(other) {
    if (commentSlots(other).some((each) => said(other, each).comment === comment)) return null;
    const earlier = said(other, slot).comment?.trim();
    const lost = earlier ? [`your comment ${quoted(earlier)}`] : [];
    return { effect: "gets the comment", lost, apply: () => say(other, slot, { comment }) };
  }

  const note = `Students will see it${file ? ` as a general comment, not at ${file} line ${line}` : ""}`;
  return { slot, words: quoted(comment), note, isLikely: false, planFor }; // it may be personal
}

/** Lists a student's gifts, leaving out whatever has to be confirmed first. */
function giftsOf(student) {
  function isReady(criterion) {
    const own = ownMark(student, criterion);
    return isMark(own) ? !doubtOf(student, criterion, own) : own.comment?.trim();
  }
  const isCurrent = (slot) => [student.digest, ""].includes(said(student, slot).digest);
  return [
    ...student.criteria.filter(isReady).map((criterion) => markGift(student, criterion)),
    ...commentSlots(student).filter(isCurrent).map((slot) => commentGift(student, slot)),
  ];
}

/** Gives gifts to students. Returns a function that takes back those not edited since. */
function giveAll(gifts, students) {
  const undoings = [];
  for (const student of students) {
    for (const { slot, planFor } of gifts) {
      const [plan, before] = [planFor(student), said(student, slot)];
      if (!plan) continue;
      plan.apply();
      const stamp = stampOf(student, slot);
      const { file, line, hidden, digest = student.digest, seen = criterionIn(student, slot)?.seen } = before;
      const restored = { ...restated(before), file, line, hidden, digest, seen };
      undoings.push(() => stampOf(student, slot) === stamp && say(student, slot, restored));
    }
  }
  return () => undoings.forEach((undo) => undo());
}
