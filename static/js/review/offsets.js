// The server counts code points and the browser counts UTF-16 units. This is where they meet.
// Highlights never touch the DOM, so each block stays one text node that starts at data-start.

const codePoints = (text) => [...text].length;
const blockStart = (block) => Number(block.dataset.start);

function pointAt(blocks, offset) {
  let [low, high] = [0, blocks.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (blockStart(blocks[middle]) <= offset) low = middle;
    else high = middle - 1;
  }
  const node = blocks[low].firstChild;
  const before = [...node.data].slice(0, Math.max(0, offset - blockStart(blocks[low])));
  return [node, before.join("").length];
}

/** The range of a span written as "start-end". It is collapsed if that text is not loaded yet. */
export function rangeOf(text, span) {
  const [start, end] = span.split("-").map(Number);
  const range = new Range();
  range.setStart(...pointAt(text.children, start));
  range.setEnd(...pointAt(text.children, end));
  return range;
}

/** The part of a selection that lies in the record, less the white space around it. */
export function selectedIn(text, selection) {
  if (!selection.rangeCount) return null;
  const chosen = selection.getRangeAt(0);
  const whole = new Range();
  whole.selectNodeContents(text);
  if (chosen.collapsed || !chosen.intersectsNode(text)) return null;

  const inside = chosen.cloneRange();
  if (inside.compareBoundaryPoints(Range.START_TO_START, whole) < 0) inside.setStart(text, 0);
  if (inside.compareBoundaryPoints(Range.END_TO_END, whole) > 0) {
    inside.setEnd(text, text.childNodes.length);
  }
  whole.setEnd(inside.startContainer, inside.startOffset);
  const raw = inside.toString();
  const quote = raw.trim();
  const skipped = whole.toString() + raw.slice(0, raw.length - raw.trimStart().length);
  const start = blockStart(text.firstElementChild) + codePoints(skipped);
  return quote ? { span: `${start}-${start + codePoints(quote)}`, quote } : null;
}
