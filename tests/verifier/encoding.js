/** Canonical msgpack, and readers that refuse a value of the wrong shape. */
import { decode, encode } from "@msgpack/msgpack";
import { need, Refusal } from "./refusal.js";

const LIMITS = { maxArrayLength: 1024, maxStrLength: 2048, maxMapLength: 0, maxExtLength: 0 };

/** @param {unknown} value */
export const pack = (value) => encode(value);

/** @param {Uint8Array} bytes */
export const hex = (bytes) => Buffer.from(bytes).toString("hex");

/** Whether two values have one encoding. */
export const same = (a, b) => Buffer.compare(pack(a), pack(b)) === 0;

/** @param {Uint8Array} bytes */
export function unpack(bytes) {
  let value;
  try {
    value = decode(bytes, LIMITS);
  } catch (error) {
    throw new Refusal(`not msgpack: ${error.message}`);
  }
  need(isAllowed(value) && Buffer.compare(pack(value), bytes) === 0, "not canonical msgpack");
  return value;
}

function isAllowed(value) {
  if (Array.isArray(value)) return value.every(isAllowed);
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value === "number") return Number.isSafeInteger(value);
  return value === null || typeof value === "boolean" || value instanceof Uint8Array;
}

/**
 * @param {number} [length]
 * @returns {any[]}
 */
export function asArray(value, length) {
  need(Array.isArray(value), "expected an array");
  need(length === undefined || value.length === length, `expected ${length} items`);
  return value;
}

/**
 * @param {number} [length]
 * @returns {Uint8Array}
 */
export function asBytes(value, length) {
  need(value instanceof Uint8Array, "expected bytes");
  need(length === undefined || value.length === length, `expected ${length} bytes`);
  return value;
}

/** @returns {number} */
export function asInteger(value, least, most) {
  const fits = Number.isInteger(value) && least <= value && value <= most;
  need(fits, `expected an integer from ${least} to ${most}`);
  return value;
}

/**
 * @template T
 * @param {T[]} choices
 * @returns {T}
 */
export function asOneOf(value, choices) {
  need(choices.includes(value), `expected one of ${JSON.stringify(choices)}`);
  return value;
}

export const asBoolean = (value) => asOneOf(value, [false, true]);
