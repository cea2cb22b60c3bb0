import { isIPv6 } from 'node:net';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const quad = (separator: string): string => `${OCTET}(?:${separator}${OCTET}){3}`;
const IPV4 = new RegExp(
  [
    String.raw`(?<!\d\.?|\bv|[Vv]ersion[ :=]{1,2})(?:${quad('\\.')}(?!\d|\.\d{1,3}\b)|${OCTET}(?:\.${OCTET}){1,2}\.?(?=…))`,
    String.raw`(?<![a-z])(?:ip|ec2)-(?:${quad('-')}(?!\d)|[\d-]+(?=…))`,
    // Not part of a longer row of numbers, such as a date and time.
    String.raw`(?<![a-z\d]|\d[-_.])(?:${quad('-')}|${quad('_')})(?![a-z\d]|[-_]\d)`,
  ].join('|'),
  'g',
);
const IPV6 = /(?<![a-z\d])(?:[\da-f]{1,4}|(?=::)):[\da-f]{0,4}:[\da-f:]{0,37}(?![a-z\d])/gi;

/** Replaces IP addresses, also as host names spell them. `hide` is given the usual spelling. */
export function replaceAddresses(text: string, hide: (address: string) => string): string {
  return text
    .replace(IPV4, (found) => hide(found.replace(/^(?:ip|ec2)-/, '').replace(/[-_]/g, '.')))
    .replace(IPV6, (found, at: number, all: string) => {
      // What follows an address may be a port, or the colon of a sentence.
      const address = [found, found.replace(/:\d*$/, '')].find(isIPv6);
      if (address && /\d/.test(address)) return hide(address) + found.slice(address.length);
      const isCut = all[at + found.length] === '…' && /^[\da-f]{4}:/i.test(found);
      return isCut ? hide(found) : found;
    });
}
