/** The proof of shuffle. Arrays count from 0 here, and from 1 in PROTOCOL.md. */
import { asArray } from "./encoding.js";
import { asCard, asPoint, asScalar, BASES, combine, encoded, Fn, G, sum } from "./group.js";
import { H, range, S } from "./hashing.js";
import { need } from "./refusal.js";

/** @import { Card, Point } from "./group.js" */
/** @import { Place } from "./chain.js" */

/** com(values; r). */
const commit = (values, r) => combine([r, ...values], BASES.slice(0, values.length + 1));

/**
 * Checks that `after` is `before`, permuted and masked afresh under Y. The three commitments are
 * checked one by one, where hand-p2p merges them.
 * @param {unknown} proof
 * @param {{place: Place, Y: Point, before: Card[], after: Card[]}} claim
 */
export function checkShuffle(proof, { place, Y, before, after }) {
  const N = before.length;
  const parts = asArray(proof, 14);
  const [cA, cB, cU, c1, c2, cW] = parts.slice(0, 6).map(asPoint);
  const E = asCard(parts[6]);
  const [d, p, b] = parts.slice(7, 10).map((part) => asArray(part, N).map(asScalar));
  const [t, s, sw, tau] = parts.slice(10).map(asScalar);

  const statement = H("shuffle", place, encoded([Y, before, after]));
  const x = S("shuffle-x", statement, parts[0]);
  const y = S("shuffle-y", statement, parts[0], parts[1]);
  const z = S("shuffle-z", statement, parts[0], parts[1]);
  const e = S("shuffle-e", statement, ...parts.slice(0, 7));
  const powers = range(N).map((i) => Fn.pow(x, BigInt(i + 1)));
  const holds = (condition, what) => need(condition, `the proof of shuffle is wrong in ${what}`);

  const factors = powers.map((power, i) => y * BigInt(i + 1) + power - z);
  const product = factors.reduce((total, factor) => Fn.mul(total, factor), e);
  holds(p[0] === d[0] && p[N - 1] === product, "its product");

  const allBases = sum(BASES.slice(1, N + 1));
  holds(
    commit(d, t).equals(combine([e * y, e, -e * z], [cA, cB, allBases]).add(cU)),
    "its factors",
  );

  const links = range(N - 1).map((i) => e * p[i + 1] - p[i] * d[i + 1]);
  holds(commit(links, s).equals(combine([e], [c2]).add(c1)), "its partial products");

  holds(commit(b, sw).equals(combine([e], [cB]).add(cW)), "its powers");

  const scalars = [tau, ...b, ...powers.map((power) => -e * power)];
  for (const [half, key] of [G, Y].entries()) {
    const points = [key, ...[...after, ...before].map((card) => card[half])];
    holds(combine(scalars, points).equals(E[half]), "its cards");
  }
}
