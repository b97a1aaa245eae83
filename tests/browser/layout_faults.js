// What is wrong with a board's layout. The first match of each selector must be wholly in sight.
(board, selectors) => {
  const root = board.getRootNode();
  const faults = [];
  const meet = (a, b, by) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > by &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > by;
  const shows = (node) => node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const drawer = board.querySelector(".drawer:not([hidden])");

  // Each line of text and each control, but for cards, which overlap on purpose.
  const boxes = [];
  const walker = document.createTreeWalker(board, NodeFilter.SHOW_TEXT);
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    const node = text.parentElement;
    if (!text.data.trim() || !shows(node) || node.closest(".card, .unseen, select, .name, .pile")) continue;
    const range = document.createRange();
    range.selectNode(text);
    for (const box of range.getClientRects()) boxes.push({ node, name: text.data, box });
  }
  for (const node of board.querySelectorAll("select, input, .name, .pile span, .spot b")) {
    if (shows(node)) boxes.push({ node, name: node.outerHTML, box: node.getBoundingClientRect() });
  }

  // A box that a scroller hides can be reached, and overlaps nothing.
  const seen = boxes.filter(({ node, name, box }) => {
    for (let outer = node.parentElement; outer; outer = outer.parentElement) {
      const { overflowY } = getComputedStyle(outer);
      if (overflowY === "visible" || outer instanceof SVGElement) continue;
      const room = outer.getBoundingClientRect();
      const beside = box.left < room.left - 1 || box.right > room.right + 1;
      const beyond = box.top < room.top - 2 || box.bottom > room.bottom + 2;
      if (beside || (beyond && overflowY === "hidden")) faults.push(`"${name}" is cut off`);
      if (beside || beyond) return false;
    }
    const covers = [drawer, board.querySelector(".new-game:not([hidden]) .foot")];
    return !covers.some((c) => c && !c.contains(node) && meet(box, c.getBoundingClientRect(), 0) &&
      (c === drawer || drawer?.contains(node)));
  });
  seen.forEach((a, i) => {
    for (const b of seen.slice(0, i)) {
      if (a.node !== b.node && meet(a.box, b.box, a.node.closest(".pile") ? 0.5 : 3)) faults.push(`"${a.name}" overlaps "${b.name}"`);
    }
  });

  for (const selector of selectors) {
    const node = [...board.querySelectorAll(selector)].find(shows);
    const { left, right, top, bottom } = node?.getBoundingClientRect() ?? {};
    const [x, inset] = [(left + right) / 2, 5];
    const hits = node && [top + inset, bottom - inset].map((y) => root.elementFromPoint(x, y));
    // A drawer may lie over the header, and must lie over nothing else that is asked for.
    const fine = (hit) => node.contains(hit) || (selector === ".header" && drawer?.contains(hit));
    if (!hits?.every(fine)) faults.push(`${selector} is out of sight`);
  }
  return faults;
};
