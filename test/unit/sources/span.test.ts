import { describe, expect, it } from 'vitest';
import { findAgain, followEdit } from '../../../src/extension/annotations/span';

/** A span is written in «», and the text that an edit replaces in []. */
const strip = (text) => text.replace(/[«»[\]]/g, '');
const offsetOf = (text, sign) => strip(text.slice(0, text.indexOf(sign))).length;
const spanOf = (text) => ({ start: offsetOf(text, '«'), end: offsetOf(text, '»') });
const show = (text, span) =>
  span &&
  `${text.slice(0, span.start)}«${text.slice(span.start, span.end)}»${text.slice(span.end)}`;

describe('a mark', () => {
  it.each([
    ['[a] «240» b', 'xy', 'xy «240» b'],
    ['a []«240» b', '1', 'a 1«240» b'],
    ['a «240»[] b', '0', 'a «240»0 b'],
    ['a «2[4]0» b', '55', 'a «2550» b'],
    ['a[ «2]40» b', '', 'a«40» b'],
    ['a «24[0» ]b', '', 'a «24»b'],
    ['a [«240»] b', '600', null],
  ])('in %s follows the edit "%s"', (before, text, after) => {
    const rangeOffset = offsetOf(before, '[');
    const edit = { rangeOffset, rangeLength: offsetOf(before, ']') - rangeOffset, text };
    expect(show(strip(before.replace(/\[.*\]/, text)), followEdit(spanOf(before), edit))).toBe(
      after,
    );
  });

  it.each([
    ['a\nwait(«240»)\nb', 'x\r\ny\r\n  wait(240)\r\nz', 'x\r\ny\r\n  wait(«240»)\r\nz'],
    ['wait(«240»)\nwait(240)', 'wait(240)\nwait(240)\nb', 'wait(«240»)\nwait(240)\nb'],
    ['a\nwait(«240»)\nb', 'a\nwait(600)\nb', null],
    ['a\nwait(«240»)\nwait(240)\nb', 'a\nwait(600)\nwait(240)\nb', null],
  ])('in %j is found again in %j', (before, changed, after) => {
    expect(show(changed, findAgain(spanOf(before), strip(before), changed))).toBe(after);
  });
});
