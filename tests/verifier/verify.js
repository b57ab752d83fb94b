/**
 * A second verifier of a .handlog, written from PROTOCOL.md and sharing nothing with hand-p2p.
 *
 *     node tests/verifier/verify.js FILE…
 *
 * It prints a line of JSON for each file: the head and each round's cards, or the step, the seat
 * and the reason of a refusal, and then the exit status is 1. It judges neither melds nor scores.
 */
import { readFileSync } from "node:fs";
import { hex, unpack } from "./encoding.js";
import { readBlocks } from "./file.js";
import { blame, need, Refusal } from "./refusal.js";
import { Table } from "./table.js";

/** @param {Buffer} file */
function verify(file) {
  const { blocks, cut } = readBlocks(file);
  need(blocks.length > 0, "the log has no step");
  const table = blame({ step: 0 }, () => new Table(unpack(blocks[0])));
  for (let step = 1; step < blocks.length; step++) {
    blame({ step }, () => table.append(unpack(blocks[step])));
  }
  const rounds = table.rounds.map((round) => round.report());
  return { ok: true, head: hex(table.head), steps: blocks.length, cut, rounds };
}

function verdict(path) {
  try {
    return verify(readFileSync(path));
  } catch (error) {
    if (!(error instanceof Refusal || error.syscall)) throw error;
    process.exitCode = 1;
    return { ok: false, step: error.step ?? null, seat: error.seat ?? null, reason: error.message };
  }
}

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error("Usage: node verify.js FILE…");
  process.exitCode = 2;
}
for (const path of paths) console.log(JSON.stringify(verdict(path)));
