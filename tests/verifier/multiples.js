/** The proof of multiples. */
import { asArray } from "./encoding.js";
import { asPoint, asScalar, combine, encoded, G } from "./group.js";
import { H, S } from "./hashing.js";
import { need } from "./refusal.js";

/** @import { Point } from "./group.js" */
/** @import { Place } from "./chain.js" */

/**
 * Checks that X = xG and that each point is x times its base, and returns the points.
 * @param {unknown} multiples
 * @param {{purpose: string, place: Place, X: Point, bases: Point[]}} claim
 * @returns {Point[]}
 */
export function checkMultiples(multiples, { purpose, place, X, bases }) {
  const [listed, ...scalars] = asArray(multiples, 3);
  const points = asArray(listed, bases.length).map(asPoint);
  const [c, z] = scalars.map(asScalar);

  const statement = H("multiples", purpose, place, ...encoded([X, bases, points]));
  const weights = bases.map((_, i) => (i === 0 ? 1n : S("multiples-weight", statement, i)));
  const A = combine(weights, bases);
  const D = combine(weights, points);
  const nonces = [combine([z, -c], [G, X]), combine([z, -c], [A, D])];
  need(
    c === S("multiples-challenge", statement, ...encoded(nonces)),
    `the proof of multiples for ${purpose} is wrong`,
  );
  return points;
}
