// In the managed server's Browser: marks A, B and each LCS in the picture of a pair, and rounds scores.
//
// Browser's own style can tell nodes apart only by label, and giving them labels would be a write.
// So this reads the result behind each picture: `route` leads from A to B, through any `lcs`.
// Nor can a style round, so a score would be shown with 16 digits.
// It relies on how the pinned version of Browser is built. With another, it would mark nothing.
(() => {
  const COLOURS = { A: "#1f5fbf", B: "#b4500a", LCS: "#17694a" };
  const CAPTION_PADDING = 6;

  /** The records of the frame that holds an element, from the React components above it. */
  function recordsBehind(element) {
    const key = Object.keys(element).find((name) => /^__react(Fiber|InternalInstance)/.test(name));
    for (let fiber = element[key]; fiber; fiber = fiber.return) {
      const records = fiber.memoizedProps?.result?.records;
      if (records) return records;
    }
    return [];
  }

  /** Pairs of a role and a node. */
  function rolesIn(records) {
    return records
      .filter((record) => record.has("route"))
      .flatMap((record) => {
        const route = record.get("route");
        return [["A", route?.[0]], ["B", route?.at?.(-1)], ["LCS", record.has("lcs") && record.get("lcs")]];
      });
  }

  function mark(group) {
    const roles = rolesIn(recordsBehind(group.ownerSVGElement));
    const id = group.__data__?.id;
    const held = Object.keys(COLOURS).filter((name) =>
      roles.some(([role, node]) => role === name && node?.identity?.toString() === id),
    );
    group.dataset.roles = held.join(" ");
    if (!held.length) return;
    const tag = document.createElementNS(group.namespaceURI, "text");
    tag.setAttribute("class", "umlsim-role");
    tag.setAttribute("y", -group.__data__.radius - 8);
    tag.textContent = held.join(" · ");
    group.style.setProperty("--role", COLOURS[held[0]]);
    group.append(tag);
  }

  /** Three significant digits, or as many more as keep a fraction from looking whole. */
  function rounded(score) {
    for (let digits = 3; digits < 17; digits++) {
      const shown = Number(score.toPrecision(digits));
      if (!Number.isInteger(shown)) return shown;
    }
    return score;
  }

  /** Only the caption changes. The side panel reads another list, and keeps every digit. */
  function caption(group) {
    group.dataset.captioned = "";
    const edge = group.__data__;
    const { score, measure, rel, rela } = edge?.propertyMap ?? {};
    const replace = (property, text) => {
      const element = group.querySelector("text");
      element.textContent = edge.propertyMap[property] = edge.caption = text;
      edge.captionLength = element.getComputedTextLength() + CAPTION_PADDING;
    };
    if (edge?.type === "RELATED_TO" && rela && edge.caption === rel) replace("rel", rela);
    if (edge?.type !== "SIMILAR_TO" || !measure || edge.caption !== score || Number.isNaN(Number(score))) return;
    replace("score", `${measure.replace(/:\w+=[^:]*/g, "")} ${rounded(Number(score))}`);
  }

  const style = document.createElement("style");
  style.textContent = `
    g.node:has(.umlsim-role) circle.b-outline { fill: var(--role); stroke: #10263a; }
    g.node:has(.umlsim-role) text { fill: #fff; font-weight: bold; }
    g.node:has(.umlsim-role) text.umlsim-role {
      fill: var(--role); stroke: #fff; stroke-width: 5px; paint-order: stroke;
      font-size: 26px; text-anchor: middle; pointer-events: none;
    }`;
  document.head.append(style);

  function markNew() {
    document.querySelectorAll("g.node:not([data-roles])").forEach(mark);
    document.querySelectorAll("g.relationship:not([data-captioned])").forEach(caption);
  }
  new MutationObserver(markNew).observe(document.body, { childList: true, subtree: true });
})();
