/** Entries, their signatures, and the steps that they make up. */
import { createPublicKey, verify } from "node:crypto";
import { asArray, asBytes, asInteger, same } from "./encoding.js";
import { L } from "./hashing.js";
import { blame, need } from "./refusal.js";

/** @typedef {[table: Uint8Array, previous: Uint8Array, seat: number]} Place */
/**
 * @typedef {object} Entry
 * @property {number} version
 * @property {Place} place
 * @property {number} seat
 * @property {string} kind
 * @property {Uint8Array} payload
 * @property {Uint8Array} signature
 */
/**
 * @typedef {object} Due The step that must come next.
 * @property {number[]} seats Who signs it.
 * @property {Record<string, (entry: Entry) => any>} kinds What checks an entry of each kind allowed.
 */

const LONGEST_PAYLOAD = 40 * 1024;

/** @returns {Entry[]} */
export function asStep(value) {
  need(asArray(value).length > 0, "a step is empty");
  return value.map((entry) => {
    const [version, table, previous, seat, kind, payload, signature] = asArray(entry, 7);
    need(version === 1 || version === 2, "an entry is not of version 1 or 2");
    need(typeof kind === "string" && kind === value[0][4], "a step is not of one kind");
    need(asBytes(payload).length <= LONGEST_PAYLOAD, "a payload is too long");
    const place = [asBytes(table, 32), asBytes(previous, 32), asInteger(seat, 0, 4)];
    return { version, place, seat, kind, payload, signature: asBytes(signature, 64) };
  });
}

/**
 * Checks a step against what is due, and returns what the check of each entry gave.
 * @param {Entry[]} entries
 * @param {Due} due
 * @param {{id: Uint8Array, head: Uint8Array, roster: {key: Uint8Array}[], terms: {version: number}}} table
 */
export function checkStep(entries, { seats, kinds }, { id, head, roster, terms }) {
  const signers = entries.map((entry) => entry.seat);
  need(same(signers, seats), `signed by seats [${signers}], where [${seats}] must sign`);
  for (const entry of entries) {
    need(entry.version === terms.version, "an entry is not of the version of its charter");
    need(same(entry.place, [id, head, entry.seat]), "an entry does not follow the step before");
    need(isSigned(entry, roster[entry.seat].key), `the signature of seat ${entry.seat} is wrong`);
  }
  // Only an entry that its seat really signed is held against that seat.
  return entries.map((entry) =>
    blame({ seat: entry.seat }, () => {
      need(Object.hasOwn(kinds, entry.kind), `${Object.keys(kinds).join(" or ")} was due`);
      return kinds[entry.kind](entry);
    }),
  );
}

/** Node checks the equation without the cofactor, as it must be. Noble would accept more. */
function isSigned({ version, place, kind, payload, signature }, publicKey) {
  const x = Buffer.from(publicKey).toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  return verify(null, L("entry", version, ...place, kind, payload), key, signature);
}
