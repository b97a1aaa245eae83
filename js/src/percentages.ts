// Reading a probability as people type one.

const NUMBER = String.raw`(\d+(?:[.,]\d*)?|[.,]\d+)`;
const FRACTION = new RegExp(`^${NUMBER} *(?:[/⁄÷]|in|out of|of) *${NUMBER}$`);
const PLAIN = new RegExp(`^${NUMBER} *(%|percent|per cent)?$`);
const value = (text = "") => Number(text.replace(",", "."));

/** A fraction, a decimal or a percentage, from 0 to 1. A bare number above 1 is a percentage. */
export function readChance(typed: string): number | null {
  const text = typed.normalize("NFKC").trim().toLowerCase();
  const [, top, bottom] = FRACTION.exec(text) ?? [];
  const [, number, sign] = PLAIN.exec(text) ?? [];
  const plain = value(number) / (sign || value(number) > 1 ? 100 : 1);
  const chance = top ? value(top) / value(bottom) : number ? plain : Number.NaN;
  return chance <= 1 ? chance : null;
}

/** To three figures, or more where those would make a certainty of it. */
export const percent = (chance: number) =>
  `${Number((100 * chance).toPrecision(chance > 0.999 ? 8 : 3))}%`;
