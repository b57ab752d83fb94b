/** Points and scalars as they travel, and the named points. The arithmetic is noble's. */
import { mulAddUnsafe } from "@noble/curves/abstract/curve.js";
import { FpIsSquare } from "@noble/curves/abstract/modular.js";
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE } from "@noble/curves/utils.js";
import { asArray, asBytes } from "./encoding.js";
import { range, W } from "./hashing.js";
import { need, Refusal } from "./refusal.js";

/** @typedef {InstanceType<typeof ed25519.Point>} Point */
/** @typedef {[Point, Point]} Card A face-down card, [A, B]. */

export const { Point } = ed25519;
export const { BASE: G, ZERO: O, Fn } = Point;
const { Fp } = Point;

/** Encoding a point costs an inversion, and most are hashed more than once. */
const encodings = new WeakMap();

/** A point, or nested arrays of them, as the bytes that are hashed. */
export function encoded(value) {
  if (Array.isArray(value)) return value.map(encoded);
  if (!encodings.has(value)) encodings.set(value, value.toBytes());
  return encodings.get(value);
}

/** @returns {Point} */
export function asPoint(value) {
  const bytes = asBytes(value, 32);
  let point;
  try {
    point = Point.fromBytes(bytes);
  } catch {
    throw new Refusal("not the encoding of a point");
  }
  need(!point.is0() && point.isTorsionFree(), "a point is O, or outside the subgroup");
  encodings.set(point, bytes);
  return point;
}

/** @returns {Card} */
export const asCard = (value) => asArray(value, 2).map(asPoint);

export function asScalar(value) {
  const scalar = bytesToNumberLE(asBytes(value, 32));
  need(scalar < Fn.ORDER, "a scalar is not reduced");
  return scalar;
}

/** @param {Point[]} points */
export const sum = (points) => points.reduce((total, point) => total.add(point), O);

/**
 * Σ scalarsᵢ·pointsᵢ. The scalars are public, and may be any integers.
 * @param {bigint[]} scalars
 * @param {Point[]} points
 * @returns {Point}
 */
export function combine(scalars, points) {
  const reduced = scalars.map((scalar) => Fn.create(scalar));
  return mulAddUnsafe(Point, points, reduced);
}

/** @param {Uint8Array} bytes */
function map(bytes) {
  const A = 486662n;
  const r = Fp.create(BigInt.asUintN(255, bytesToNumberLE(bytes)));
  let u = Fp.div(Fp.neg(A), Fp.create(1n + 2n * r * r));
  if (!FpIsSquare(Fp, Fp.create(u ** 3n + A * u * u + u))) u = Fp.create(-u - A);
  const y = Fp.toBytes(Fp.div(Fp.sub(u, 1n), Fp.add(u, 1n)));
  y[31] |= bytes[31] & 0x80;
  return Point.fromBytes(y).clearCofactor();
}

function named(label, i) {
  const wide = W(label, i);
  return map(wide.subarray(0, 32)).add(map(wide.subarray(32)));
}

/** M₀ … M₁₀₅. */
export const CARD_POINTS = range(106).map((i) => named("card", i));

/** H₀, then G₁ … G₁₀₆. */
export const BASES = range(107).map((i) => named("base", i));
