/** The blocks of a .handlog. */
import { crc32 } from "node:zlib";
import { blame, need } from "./refusal.js";

export const HEADER = Buffer.from("\x89HANDLOG\r\n\x1a\n\0\0\0\x01", "latin1");
const LONGEST_BLOCK = 256 * 1024;

/**
 * @param {Buffer} file
 * @returns {{blocks: Buffer[], cut: boolean}} The whole blocks, and whether a torn one follows.
 */
export function readBlocks(file) {
  need(HEADER.equals(file.subarray(0, HEADER.length)), "not a .handlog of version 1");
  const blocks = [];
  let rest = file.subarray(HEADER.length);
  while (rest.length > 0) {
    const block = blame({ step: blocks.length }, () => firstBlock(rest));
    if (block === null) break;
    blocks.push(block);
    rest = rest.subarray(block.length + 12);
  }
  return { blocks, cut: rest.length > 0 };
}

/** @param {Buffer} bytes */
function firstBlock(bytes) {
  if (bytes.length < 8 || bytes.every((byte) => byte === 0)) return null;
  need(crc32(bytes.subarray(0, 4)) === bytes.readUInt32BE(4), "a length's checksum is wrong");
  const length = bytes.readUInt32BE(0);
  need(length <= LONGEST_BLOCK, "a block is too long");
  if (bytes.length < length + 12) return null;
  const data = bytes.subarray(8, 8 + length);
  need(crc32(data) === bytes.readUInt32BE(8 + length), "a block's checksum is wrong");
  return data;
}
