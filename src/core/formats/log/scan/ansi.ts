/* eslint-disable no-control-regex -- these are control sequences */
const SEQUENCES = new RegExp(
  [
    // A note that Jenkins hides in its raw logs.
    /\x1b\[8mha:[\w+/=]*\x1b\[0m/,
    // rsyslog spells the escape #033, and pytest's XML #x1B.
    /(?:\x1b|#033|#x1B)\[[0-?]{0,64}[ -/]{0,4}[@-~]/,
    /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/,
    /\x1b(?:[()][\dA-B]|[=>78cM])?/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export function stripAnsi(text: string): string {
  return text.replace(SEQUENCES, '');
}
