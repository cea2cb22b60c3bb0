/** A made-up journal, and the ways in which journalctl and its wrappers print one. */
export const BOOTED = Date.parse('2026-03-10T09:00:00Z');
const BOOT_ID = 'b'.repeat(32);

export function crashLoop({ starts = 5, cycleMs = 400, fromMs = 60_000, host = 'pine-1' } = {}) {
  return Array.from({ length: starts }, (_, start) =>
    [
      'Starting relay.service - Relay...',
      'cannot bind port 53',
      'relay.service: Main process exited, code=exited, status=1/FAILURE',
      "relay.service: Failed with result 'exit-code'.",
      `relay.service: Scheduled restart job, restart counter is at ${start + 1}.`,
      'Stopped relay.service - Relay.',
    ].map((message, step) => ({
      time: BOOTED + fromMs + start * cycleMs + step,
      host,
      message,
      ...(step === 1 ? { tag: 'relay', pid: 700 + start } : { tag: 'systemd', pid: 1 }),
    })),
  ).flat();
}

const iso = ({ time }) => new Date(time).toISOString();
const syslog = (entry) => `Mar ${iso(entry).slice(8, 10)} ${iso(entry).slice(11, 19)}`;
const full = (entry) => `Tue ${iso(entry).slice(0, 19).replace('T', ' ')} UTC`;
const said = ({ tag, pid, message }) => `${tag}[${pid}]: ${message}`;
const short = (stamp) => (entry) => `${stamp(entry)} ${entry.host} ${said(entry)}`;
const fields = ({ time, host, tag, pid, message }) => ({
  __CURSOR: `s=${BOOT_ID};i=1;b=${BOOT_ID};m=${((time - BOOTED) * 1000).toString(16)};t=${(time * 1000).toString(16)};x=1`,
  __REALTIME_TIMESTAMP: String(time * 1000),
  _HOSTNAME: host,
  SYSLOG_IDENTIFIER: tag,
  _PID: String(pid),
  MESSAGE: message,
});
const pairs = (entry) => Object.entries(fields(entry)).map((pair) => pair.join('='));

export const MODES = {
  short: short(syslog),
  'short-precise': short((entry) => `${syslog(entry)}${iso(entry).slice(19, 23)}000`),
  'short-iso': short((entry) => `${iso(entry).slice(0, 19)}+0000`),
  'short-full': short(full),
  'short-unix': short(({ time }) => (time / 1000).toFixed(6)),
  'short-monotonic': short(({ time }) => `[${((time - BOOTED) / 1000).toFixed(6).padStart(12)}]`),
  'no-hostname': (entry) => `${syslog(entry)} ${said(entry)}`,
  'iso, no-hostname': (entry) => `${iso(entry).slice(0, 19)}+0000 ${said(entry)}`,
  catalog: (entry) => `${short(syslog)(entry)}\n░░ Subject: A job has begun\n░░ `,
  'with-unit': (entry) =>
    short(full)({ ...entry, tag: entry.pid === 1 ? 'init.scope' : 'relay.service' }),
  verbose: (entry) =>
    [`${full(entry)} [${fields(entry).__CURSOR}]`, ...pairs(entry).slice(2)].join('\n    '),
  json: (entry) => JSON.stringify(fields(entry)),
  'json-pretty': (entry) => JSON.stringify(fields(entry), null, '\t'),
  export: (entry) => `${pairs(entry).join('\n')}\n`,
  cat: ({ message }) => message,
};

export const WRAPPERS = {
  'Jenkins pipeline': '09:53:48  ',
  'Jenkins job': '09:53:48 ',
  'Jenkins raw': '[2026-03-10T08:53:48.123Z] ',
  'bracketed clock': '[09:53:48] ',
  'GitHub Actions': '2026-03-10T09:53:48.1234567Z ',
  GitLab: '2026-03-10T09:53:48.123456Z 01O ',
  kubectl: '[pod/debugger-x7k2p/shell] 2026-03-10T09:53:48.123456789Z ',
  CRI: '2026-03-10T09:53:48.123456789Z stdout F ',
  Compose: 'node-1  | ',
};

export function printed(entries, mode: keyof typeof MODES = 'short', prefix = '') {
  const lines = entries.flatMap((entry) => MODES[mode](entry).split('\n'));
  return lines.map((line) => `${prefix}${line}\n`).join('');
}
