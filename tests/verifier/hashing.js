/** The labelled hashes, under the names that PROTOCOL.md gives them. */
import { createHash } from "node:crypto";
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE } from "@noble/curves/utils.js";
import { pack } from "./encoding.js";

export const L = (label, ...parts) => pack([`hand-p2p/1/${label}`, ...parts]);

const digest = (algorithm, bytes) => createHash(algorithm).update(bytes).digest();

export const H = (label, ...parts) => digest("sha256", L(label, ...parts));

export const W = (label, ...parts) => digest("sha512", L(label, ...parts));

export const S = (label, ...parts) => ed25519.Point.Fn.create(bytesToNumberLE(W(label, ...parts)));

/** 0 … n−1. */
export const range = (n) => Array.from({ length: n }, (_, i) => i);

/**
 * @param {Uint8Array} seed
 * @param {number} n
 */
export function order(seed, n) {
  const keys = range(n).map((i) => H("order", seed, i));
  return range(n).sort((a, b) => Buffer.compare(keys[a], keys[b]));
}
