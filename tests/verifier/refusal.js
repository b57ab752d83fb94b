/** Why a log is refused. Whoever knows the step and the seat fills them in on the way out. */
export class Refusal extends Error {
  /** @type {number | null} */
  step = null;
  /** @type {number | null} */
  seat = null;
}

/**
 * @param {unknown} condition
 * @param {string} reason
 */
export function need(condition, reason) {
  if (!condition) throw new Refusal(reason);
}

/**
 * Runs a check, and lays any refusal at this step or seat.
 * @template T
 * @param {{step: number} | {seat: number}} where
 * @param {() => T} check
 */
export function blame(where, check) {
  try {
    return check();
  } catch (error) {
    throw error instanceof Refusal ? Object.assign(error, where) : error;
  }
}
