// Scrolls the conversation and nothing else. `scrollIntoView` would also move the bank's page around an embedded chat.

/** `edge` is "start", "end" or "nearest". A node that is not in the conversation on screen moves nothing. */
export function scrollTo(node, edge = "start") {
  const scroller = node?.closest("#scroller");
  if (!scroller) return;
  const [inner, outer] = [node.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const style = getComputedStyle(node);
  const start = Math.floor(inner.top - parseFloat(style.scrollMarginTop) - outer.top);
  const end = Math.ceil(inner.bottom + parseFloat(style.scrollMarginBottom) - outer.bottom);
  const nearest = [start, 0, end].sort((a, b) => a - b)[1];
  scroller.scrollTop += { start, end, nearest }[edge];
}

/** From its question, unless that would hide part of a proposal, its result, or the first button after a phone number. The number stays in view. */
export function scrollToTurn(node) {
  scrollTo(node);
  const urgent = node?.querySelector(".call ~ * .button:not([hidden])");
  if (urgent) for (const each of [urgent, node.querySelector(".call")]) scrollTo(each, "nearest");
  else scrollTo(node?.querySelector('[data-state="pending"], .proposal .outcome:not(:empty)'), "nearest");
}
