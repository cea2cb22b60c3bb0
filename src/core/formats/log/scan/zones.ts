// CST and IST each name several zones, so they are left out.
const HOURS_EAST = new Map(
  Object.entries({
    UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, SAST: 2, IDT: 3,
    MSK: 3, PKT: 5, WIB: 7, HKT: 8, AWST: 8, JST: 9, KST: 9, ACST: 9.5, ACDT: 10.5, AEST: 10,
    AEDT: 11, NZST: 12, NZDT: 13, NDT: -2.5, NST: -3.5, ADT: -3, AST: -4, EDT: -4, EST: -5, CDT: -5,
    MDT: -6, MST: -7, PDT: -7, PST: -8, AKDT: -8, AKST: -9, HST: -10,
  }),
); // prettier-ignore

/** Minutes east of UTC for a zone as `date` prints it: `CEST`, `+08` or `+0545`. NaN if unknown. */
export function zoneNamed(name: string): number {
  const hours = HOURS_EAST.get(name);
  if (hours !== undefined) return hours * 60;
  const [, sign, hour, minute = 0] = /^([+-])(\d\d)(\d\d)?$/.exec(name) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hour) * 60 + Number(minute));
}
