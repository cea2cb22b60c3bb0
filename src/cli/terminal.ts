import { PLAIN, type Ink, type TextStyle } from '../core';

const CODES: Record<Ink, number> = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const MAX_WIDTH = 120;

/** Colour and the window's width on a terminal; plain text in a pipe. */
export function terminalStyle(): TextStyle {
  const { stdout } = process;
  if (!stdout.isTTY) return PLAIN;
  return {
    width: Math.min(stdout.columns || PLAIN.width, MAX_WIDTH),
    paint: stdout.hasColors() ? (ink, text) => `\x1b[${CODES[ink]}m${text}\x1b[0m` : PLAIN.paint,
  };
}
