import { describe, expect, it } from 'vitest';
import { parseTimeSpan, parseUnitFile } from '../../../src/core/systemd';

const pairs = (text) =>
  parseUnitFile(text).directives.map(({ section, key, value }) => [section, key, value]);

describe('the parser', () => {
  it('gives the range of a directive and of its value', () => {
    expect(parseUnitFile('[Service]\n  RestartSec = 5 \n').directives[0]).toMatchObject({
      range: { line: 2, column: 3, endLine: 2, endColumn: 17 },
      valueRange: { line: 2, column: 16, endLine: 2, endColumn: 17 },
    });
  });

  it('reads a BOM, CRLF and a cut last line like a clean file', () => {
    expect(pairs('\uFEFF[Service]\r\nA=1 \\\r\n2\r\nB=3 \\')).toEqual([
      ['Service', 'A', '1  2'],
      ['Service', 'B', '3'],
    ]);
  });

  it('joins across comments, but not after a comment, a blank line or two backslashes', () => {
    expect(pairs('A=1\\\n# no\n2\n; no \\\nB=x\\\\\nC=3\\\n\nD=4')).toEqual([
      [null, 'A', '1 2'],
      [null, 'B', 'x\\\\'],
      [null, 'C', '3'],
      [null, 'D', '4'],
    ]);
  });
});

describe('time spans', () => {
  it.each([
    ['90', 90],
    ['1min30', 90],
    ['1 2', 3],
    ['.5', 0.5],
    ['1.5 minutes', 90],
    ['1h 2m3s', 3723],
    ['100ms', 0.1],
    ['5µs', 5e-6],
    ['1M', 2629800],
    ['infinity', Infinity],
  ])('reads %s', (text, seconds) => expect(parseTimeSpan(text)).toBe(seconds));

  it.each(['', '1.', '-1', '5mins', '5S', '"5"', '1.2.3', 's', 'infinity 1', '5 # x'])(
    'rejects "%s"',
    (text) => expect(parseTimeSpan(text)).toBeUndefined(),
  );
});
