// The drawings. Faces are 100 by 140, with rank and suit in the band that is never covered.
import type { Card } from "./protocol";
import { RANKS, rankLabel } from "./words";

const GOLD = "#dcae3c";
const LAPIS = "#1d3f85";
const TEAL = "#2a9691";
const SKIN = "#c98a54";
const KOHL = "#211a16";

const fill = (d: string, color: string) => `<path d="${d}" fill="${color}"/>`;
const line = (d: string, color: string, width: number, more = "") =>
  `<path d="${d}" fill="none" stroke="${color}" stroke-width="${width}" ${more}/>`;
const sun = (y: number, r: number) =>
  `<circle cx="50" cy="${y}" r="${r}" fill="#c03a26" stroke="${GOLD}" stroke-width="1.5"/>`;
/** A half, and its mirror image about the vertical line at x. */
const mirrored = (half: string, x: number) =>
  `${half}<g transform="matrix(-1 0 0 1 ${2 * x} 0)">${half}</g>`;

const SUITS = {
  h: "M50 92C20 65 4 49 4 30 4 16 15 7 28 7c10 0 18 6 22 15C54 13 62 7 72 7c13 0 24 9 24 23 0 19-16 35-46 62z",
  d: "M50 1Q68 28 90 50 68 72 50 99 32 72 10 50 32 28 50 1z",
  s: "M50 2C30 27 6 40 6 59c0 12 9 20 21 20 8 0 14-4 18-10-1 12-5 20-12 28h34c-7-8-11-16-12-28 4 6 10 10 18 10 12 0 21-8 21-20C94 40 70 27 50 2z",
  c: "M50 3a21 21 0 0 0-16 35A21.5 21.5 0 1 0 45 68c-1 13-5 21-12 29h34c-7-8-11-16-12-29A21.5 21.5 0 1 0 66 38 21 21 0 0 0 50 3z",
};

const COLLAR =
  fill("M6 88q2-19 24-23h24q22 4 24 23z", SKIN) +
  line("M24 67a19 14 0 0 0 36 0", GOLD, 18) +
  line("M27 66a16 11 0 0 0 30 0", TEAL, 3) +
  line("M22 68a21 15 0 0 0 40 0", "currentColor", 4, 'stroke-dasharray="3 1.2"');

const PROFILE =
  fill("M30 28l-2 10-5 9 5 2-1 3 2 1-1 2 2 1q-1 6 5 5l4-1-2 9q7 5 15-1l-2-16 5-22z", SKIN) +
  fill("M31 40q5-5 10 0-5 3-10 0z", "#fff") +
  line("M31 40q5-5 10 0h5m-5 0q-5 3-10 0m0-5q6-3 13 0", KOHL, 1.3) +
  `<circle cx="35.5" cy="39.3" r="1.9" fill="${KOHL}"/>` +
  line("M27.5 53h5", "#8c2f1f", 1.6);

const FIGURES = {
  // A pharaoh in the striped headcloth.
  K:
    COLLAR +
    mirrored(
      fill("M42.3 7Q28 7 23 17L10 52l13 8 1 21h10l1-21h7.300z", GOLD) +
        line(
          "M21 23l8 4M18.3 30l11 3M15.7 37l13 2M13 44.500l17 1M12 52l20-1M23 60h11M23.5 66h11M24 72h10M24 78h10M27 13l5 10M35 8.500l2.5 13",
          "currentColor",
          3,
        ) +
        fill("M42.3 24H29v17q1 17 13.3 19z", SKIN) +
        fill("M32 37q4-4 8 0-4 3-8 0z", "#fff") +
        line("M29 37h3q4-4 8 0-4 3-8 0m-1-5q5-3 9 0", KOHL, 1.2) +
        `<circle cx="36" cy="36.5" r="1.7" fill="${KOHL}"/>`,
      42,
    ) +
    line("M28 24.500h28", "#b8861f", 3.5) +
    line("M39 46q3 2 6 0M37.5 52q4.5 2.5 9 0", "#8c4a26", 1.5) +
    fill("M39.5 59h5l1.5 14h-8z", KOHL) +
    fill("M42 11c5 3 3 9 1 15h-2c-2-6-4-12 1-15z", TEAL),
  // A queen in the tall crown.
  Q:
    COLLAR +
    PROFILE +
    fill("M29 30L33 3q22-3 39 14L54 47q-3-13-25-17z", "currentColor") +
    line("M29 29q20 3 26 17", GOLD, 3) +
    line("M31 15q19 1 33 15", GOLD, 6) +
    line("M31 15q19 1 33 15", TEAL, 3, 'stroke-dasharray="4 2"') +
    line("M29 27q-6-3-3-7t-2-6", GOLD, 2.4, 'stroke-linecap="round"') +
    `<circle cx="50" cy="51" r="3.5" fill="${GOLD}"/>`,
  // A fan-bearer, with a plume.
  J:
    line("M71 88V30", "#8a5a1c", 2) +
    fill("M71 36C58 24 62 5 71 3c11 1 12 20 0 33z", "currentColor") +
    line("M71 36V9m0 19-5-7m5 7 5-7m-5-1-4-6m4 6 4-6", GOLD, 1) +
    COLLAR +
    PROFILE +
    fill("M27 32q-1-17 17-17 19 1 18 22l1 26q-9 4-17 0l1-25q-4-7-20-6z", KOHL) +
    line("M51 38v25m4-25v26m4-25v24", "#5b5047", 0.9) +
    line("M28 26q19-1 34 9", GOLD, 3.4),
};

const WINGED_SUN =
  mirrored(
    fill("M50 4Q30-3 8 2q6 9 22 9 9 4 20 1z", GOLD) +
      line("M15 3l5 5m3-6 5 7m3-7 4 8m3-7 3 8", LAPIS, 1.3),
    50,
  ) + sun(6, 7);

const SCARAB =
  mirrored(
    fill("M42 70Q20 66 17 46q14 5 26 17z", TEAL) +
      line("M42 70Q20 66 17 46q14 5 26 17M22 55l14 7M44 58l-5-6 4-5M42 80l-7 5 1 7", GOLD, 1.6) +
      fill("M49.4 69H41q-1 17 8.4 19zM50 56q-8 1-9 11.5h9z", GOLD),
    50,
  ) + sun(45, 6);

/** Shared by every card of one board. Ids are safe inside its shadow root. */
export const DEFINITIONS = `<svg class="definitions" aria-hidden="true"><defs>
${Object.entries(SUITS)
  .map(([suit, d]) => `<symbol id="${suit}" viewBox="0 0 100 100"><path d="${d}"/></symbol>`)
  .join("")}
${Object.entries(FIGURES)
  .map(([rank, art]) => `<symbol id="${rank}" viewBox="0 0 84 88">${art}</symbol>`)
  .join("")}
<g id="sun">${WINGED_SUN}</g>
<pattern id="scales" width="14" height="14" x="1" patternUnits="userSpaceOnUse">
${line("M0 7a7 7 0 0 1 14 0M-7 14a7 7 0 0 1 14 0 7 7 0 0 1 14 0", "#5f83c9", 1)}</pattern>
<g id="back"><rect x="7" y="7" width="86" height="126" rx="4" fill="url(#scales)" stroke="${GOLD}" stroke-width="2"/>
<circle cx="50" cy="70" r="37" fill="#142c61" stroke="${GOLD}" stroke-width="2"/>
<g transform="translate(4 9) scale(.92)">${SCARAB}</g></g>
</defs></svg>`;

export const BACK = `<svg viewBox="0 0 100 140" aria-hidden="true"><use href="#back"/></svg>`;

export const SCENERY = `<svg class="scenery" viewBox="0 0 300 200" preserveAspectRatio="xMidYMax slice" aria-hidden="true">
<circle class="sun" cx="262" cy="94" r="11"/>
<path class="lit" d="M-21 132 22 84l46 48zM229 132l43-48 53 48zM36 132l25-26 27 26z"/>
<path class="shade" d="M22 84l46 48H32zM272 84l53 48h-43zM61 106l27 26H67z"/>
<path class="dune" d="M0 120q70-6 150 4t150-6v82H0z"/>
<path class="near" d="M0 168q90-22 170-4t130-8v44H0z"/></svg>`;

// Pips as column (0 to 2) and height (0 to 6).
const SIDES = "00 20 06 26";
const PIPS = [
  "10 16",
  "10 13 16",
  SIDES,
  `${SIDES} 13`,
  `${SIDES} 03 23`,
  `${SIDES} 03 23 11`,
  `${SIDES} 03 23 11 15`,
  `${SIDES} 02 22 04 24 13`,
  `${SIDES} 02 22 04 24 11 15`,
];

const use = (id: string, x: number, y: number, width: number, height = width) =>
  `<use href="#${id}" x="${x}" y="${y}" width="${width}" height="${height}"/>`;

export function face(card: Card): string {
  const rank = RANKS.indexOf(card.charAt(0)) + 1;
  const suit = card.charAt(1);
  if (!rank || !(suit in SUITS)) return "";
  const pips = PIPS[rank - 2]?.split(" ").map(([column, height]) => {
    return use(suit, 15 + 24.5 * Number(column), 49 + 10.5 * Number(height), 21);
  });
  const picture =
    rank === 1
      ? `<use class="art" href="#sun" y="54"/>${use(suit, 23, 74, 54)}`
      : `<g class="art figure"><rect x="8" y="45" width="84" height="88" rx="4"/>
         ${use(card.charAt(0), 8, 45, 84, 88)}</g><g class="bare">${use(suit, 23, 64, 54)}</g>`;
  const value = pips ? "" : `<text class="value" x="96" y="31">${rank}</text>`;
  return `<svg viewBox="0 0 100 140" aria-hidden="true">
    <text class="rank" x="6" y="37">${rankLabel(card)}</text>
    ${use(suit, rank === 10 ? 46 : pips || rank === 11 ? 30 : 37, 9, 29)}${value}
    <g class="picture">${pips ? pips.join("") : picture}</g></svg>`;
}
