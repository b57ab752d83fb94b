/**
 * Prints protocol/vectors/v2/primitives.json with every value and verdict worked out from its inputs.
 *
 *     node tests/verifier/primitives.js FILE
 */
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, hexToBytes } from "@noble/curves/utils.js";
import { hex, unpack } from "./encoding.js";
import { BASES, CARD_POINTS, encoded, Fn, Point } from "./group.js";
import { H, L, order, S } from "./hashing.js";
import { checkMultiples } from "./multiples.js";
import { Refusal } from "./refusal.js";
import { checkShuffle } from "./shuffle.js";

const placeFrom = ([table, previous, seat]) => [hexToBytes(table), hexToBytes(previous), seat];
const pointsFrom = (value) => (Array.isArray(value) ? value.map(pointsFrom) : Point.fromHex(value));

function hashing({ label, parts }) {
  const input = [label, hexToBytes(parts[0]), parts[1]];
  return {
    label,
    parts,
    L: hex(L(...input)),
    H: hex(H(...input)),
    S: hex(Fn.toBytes(S(...input))),
  };
}

function secret({ secret }) {
  // One block of HKDF-Expand. Node's own HKDF always extracts first.
  const expand = (info) =>
    createHmac("sha512", hexToBytes(secret)).update(info).update(Uint8Array.of(1)).digest();
  const signingKey = expand(H("signing-key")).subarray(0, 32);
  return {
    secret,
    scalar_0: hex(Fn.toBytes(Fn.create(bytesToNumberLE(expand(new Uint8Array(4)))))),
    derive_signing_key: hex(signingKey),
    key: hex(ed25519.getPublicKey(signingKey)),
  };
}

function commitment({ place, nonce, X }) {
  const hash = H("commit", placeFrom(place), hexToBytes(nonce), hexToBytes(X));
  return { place, nonce, X, commitment: hex(hash) };
}

function jointSeed({ nonces }) {
  const seed = H("seed", nonces.map(hexToBytes));
  return { nonces, seed: hex(seed), order: order(seed, 106) };
}

function stepHash({ step }) {
  const entries = unpack(hexToBytes(step));
  return { step, hash: hex(H("step", entries[0][2], entries)) };
}

/** The case with its verdict. `points` names the keys that hold points. */
function judged(check, vector, points) {
  const claim = { purpose: vector.purpose, place: placeFrom(vector.place) };
  for (const key of points) claim[key] = pointsFrom(vector[key]);
  try {
    check(unpack(hexToBytes(vector.proof)), claim);
    return { ...vector, ok: true };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...vector, ok: false };
  }
}

const given = JSON.parse(readFileSync(process.argv[2], "utf8"));
const worked = {
  hashing: hashing(given.hashing),
  secret: secret(given.secret),
  card_points: encoded(CARD_POINTS).map(hex),
  bases: encoded(BASES).map(hex),
  commitment: commitment(given.commitment),
  joint_seed: jointSeed(given.joint_seed),
  step_hash: stepHash(given.step_hash),
  multiples: given.multiples.map((vector) => judged(checkMultiples, vector, ["X", "bases"])),
  shuffles: given.shuffles.map((vector) => judged(checkShuffle, vector, ["Y", "before", "after"])),
};
console.log(JSON.stringify(worked));
