/** Made-up journals, from `[second, message]` pairs. */
export function journal(entries, host = 'node-a') {
  return entries
    .toSorted(([a], [b]) => a - b)
    .map(([sec, message]) => {
      const time = new Date(Date.UTC(2026, 2, 10, 10, 0, sec)).toISOString().slice(0, 19);
      return `${time}+0000 ${host} ${/^\S+\]: |^kernel: /.test(message) ? '' : 'systemd[1]: '}${message}\n`;
    })
    .join('');
}

export const started = (sec, title = 'dns.service - DNS') => [sec, `Started ${title}.`];
export const tick = (sec) => [sec, 'cron[7]: tick'];

/** `count` starts that each end after a second, with a restart scheduled `cycle` after the start. */
export function crashes(
  count,
  { from = 0, cycle = 3, unit = 'dns.service', title = `${unit} - DNS`, clean = false } = {},
) {
  return Array.from({ length: count }, (_, index) => from + index * cycle).flatMap((sec, index) => [
    started(sec, title),
    ...(clean
      ? [[sec + 1, `${unit}: Deactivated successfully.`]]
      : [
          [sec + 1, `${unit}: Main process exited, code=exited, status=1/FAILURE`],
          [sec + 1, `${unit}: Failed with result 'exit-code'.`],
        ]),
    [sec + cycle, `${unit}: Scheduled restart job, restart counter is at ${index + 1}.`],
  ]);
}

export const refusal = (sec) => [
  [sec, 'dns.service: Start request repeated too quickly.'],
  [sec, "dns.service: Failed with result 'exit-code'."],
];

export const restartByHand = (sec) => [
  [sec, 'Stopping dns.service - DNS...'],
  [sec, 'dns.service: Deactivated successfully.'],
  [sec, 'Stopped dns.service - DNS.'],
  started(sec),
];

/** By test name: the failure, or null for a pass. */
export function report(failures) {
  const cases = Object.entries(failures).map(
    ([name, failure]) =>
      `<testcase classname="e2e" name="${name}">${failure ? `<failure>${failure}</failure>` : ''}</testcase>`,
  );
  return `<testsuite name="AgentBaker E2E">${cases.join('')}</testsuite>`;
}
