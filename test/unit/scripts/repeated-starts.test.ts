import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { check, DNS } from './support';

const fixture = (name) => readFileSync(path.join(import.meta.dirname, 'fixtures', name), 'utf8');
const files = { 'beacon.service': fixture('beacon.service') };
const times = (body) => `for i in $(seq 8); do\n${body}\ndone\n`;
const RESTART = 'systemctl restart dns';

test.each([
  ['for-restart.sh', 'sudo systemctl restart beacon.service'],
  ['while-kill.sh', 'sudo kill -9 "$pid"'],
  ['seq-stop-start.sh', 'sudo systemctl start beacon'],
  ['function-calls.sh', 'sudo systemctl restart beacon.service'],
  ['timeout-sudo-start.sh', 'timeout 30 sudo systemctl start beacon.service'],
])('%s spends the limit, and its fix keeps sudo', async (name, command) => {
  const { marked, fixed } = await check(fixture(name), { files });
  expect(marked).toEqual([command]);
  expect(fixed).toContain(`sudo systemctl reset-failed beacon.service || true; ${command}`);
  expect((await check(fixed, { files })).codes).toEqual([]);
});

test.each(['quiet-reset-failed.sh', 'quiet-within-limit.sh'])('%s is fine', async (name) => {
  expect((await check(fixture(name), { files })).codes).toEqual([]);
});

test.each([
  ['an array', `all=(a b c d e f)\nfor x in "\${all[@]}"; do ${RESTART}; done`],
  ['a list in a variable', `all="a b c d e f"\nfor x in $all; do ${RESTART}; done`],
  ['nested loops', `for a in x y; do for b in 1 2 3; do ${RESTART}; done; done`],
  ['arithmetic', `for ((i = 0; i < 8; i++)); do ${RESTART} || exit 1; done`],
  ['no end', `while true; do ${RESTART}; sleep 10; done`],
  ['an inner poll', times(`${RESTART}\nfor j in 1 2; do curl a && break; done`)],
  ['a loop in a branch', `if [ -n "$A" ]; then\n${times(RESTART)}fi`],
  ['one line after another', `${RESTART}\n`.repeat(6)],
  ['a countdown', `n=9\nwhile [ "$n" -gt 0 ]; do ${RESTART}; n=$((n-1)); done`],
  ['a named bound', `N=5\nfor ((i=0; i<=N; i++)); do ${RESTART}; done`],
  ['a range of ports', `for p in $(seq 8080 8085); do ${RESTART}; done`],
  ['a range of letters', `for p in {a..f}; do ${RESTART}; done`],
  ['lines that are read', `while read -r f; do\n${RESTART}\ndone <<EOF\n${'a\n'.repeat(6)}EOF`],
  ['a counted break', `while true; do ${RESTART}; i=$((i+1)); [ $i -ge 6 ] && break; done`],
  ['a break on failure', times(`${RESTART}; if ! curl a; then break; fi`)],
  ['a helper', `again() { n=$1; shift; for _ in $(seq $n); do "$@"; done; }\nagain 6 ${RESTART}`],
  ['a loop over units', `for u in other dns; do ${times('systemctl restart $u')}done`],
  ['enabling', times('systemctl disable --now dns; time systemctl enable --now dns')],
  ['another machine', times(`ssh node sudo ${RESTART}`)],
  ['a pid file', times('kill -9 $(cat /run/dns.pid); sleep 4')],
  ['service', times('sudo -u root service dns restart')],
  ['systemctl kill', times('systemctl kill -s SIGKILL dns; sleep 3')],
  ['pkill', times('pkill -9 -f /opt/dns/run.sh; systemctl is-active dns')],
])('warns of %s', async (_, script) => {
  const { codes, message, fixed } = await check(`${script}\n`);
  expect(codes).toEqual(['retry-spends-burst']);
  expect(message).toContain('more often than its limit of 5 starts in 720 s');
  expect((await check(fixed)).codes).toEqual([]);
});

test.each([
  ['five restarts', `for x in a b c d e; do ${RESTART}; done`],
  ['long strides', `for ((i=0; i<30; i+=10)); do ${RESTART}; done`],
  ['a late start', `i=7\nwhile [ $i -lt 9 ]; do ${RESTART}; i=$((i+1)); done`],
  ['an early break', `while true; do ${RESTART}; i=$((i+1)); [ $i -ge 5 ] && break; done`],
  ['one restart on each machine', `for h in a b c d e f; do ssh "$h" "${RESTART}"; done`],
  ["a user's unit", times('systemctl --user restart dns')],
  ['slow restarts', times(`${RESTART}; sleep 3m`)],
  ['an unknown pause', times(`${RESTART}; sleep "$PAUSE"`)],
  ['an unknown list', `for x in *.conf $MORE; do ${RESTART}; done`],
  ['starts of a running unit', times('systemctl start dns')],
  ['a restart only when needed', times(`if ! curl a; then ${RESTART}; fi; curl b || ${RESTART}`)],
  [
    'the arms of a case',
    `case $1 in\n${[...'abcdef'].map((x) => `${x}) ${RESTART};;\n`).join('')}esac`,
  ],
  ['a signal to reload', times('systemctl kill -s HUP dns')],
  ['a clean stop, after which it is not restarted', times('systemctl kill dns; sleep 3')],
  ['a kill of something else', times('kill -9 "$other"; systemctl is-active dns')],
  ['work that outlasts a short window', times(`${RESTART}; ./run-tests`), DNS.replace('720', '10')],
])('is quiet about %s', async (_, script, unit = DNS) => {
  expect((await check(`${script}\n`, { files: { 'units/dns.service': unit } })).codes).toEqual([]);
});

test('the fix runs on the machine that the start does', async () => {
  const { fixed } = await check(times(`ssh node sudo ${RESTART}`));
  expect(fixed).toContain('ssh node sudo systemctl reset-failed dns.service || true; ssh node');
});
