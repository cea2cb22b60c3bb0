import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SCRIPT_CHECKS } from '../../../src/core/sources/scripts';
import { check, CRASH, DNS, dropIn, HANG } from './support';

const RESTART = 'systemctl restart --no-block dns\n';
const RESULT = 'result=$(systemctl show dns -p Result --value)\n';
const poll = (head) => `${head}; do\n  systemctl is-failed -q dns && break\n  sleep 2\ndone\n`;
const retry = (body) => `for i in $(seq 1 100); do\n  ${body} && break\n  sleep 5\ndone\n`;
const late = { files: { 'units/dns.service.d/99-dns.conf': '[Service]\nTimeoutStartSec=90\n' } };
const unit = (text) => ({ files: { 'units/dns.service': text } });
const LIBRARY = `again() {\n  n=$1 verb=$2 name=$3\n  for i in $(seq 1 $n); do\n    timeout 30 systemctl $verb $name && break || sleep 5\n  done\n}\n`;

/** By code: scripts that trigger it with what its fix writes, and look-alikes. */
const CASES = {
  'start-after-fault': {
    wrong: [
      [
        'after a crashing drop-in',
        `${CRASH}sudo systemctl start dns || true\n`,
        'systemctl restart dns',
      ],
      [
        'in functions',
        `U=dns.service\ninject() {\n${CRASH}}\ngo() { systemctl start "$1"; }\ninject\ngo "$U"\n`,
        'restart "$1"',
      ],
      [
        'written by cat',
        `d=/etc/systemd/system/dns.service.d\nmkdir -p $d && cat > "$d/a.conf" <<'EOF'\n[Service]\nExecStartPre=/bin/false\nEOF\nsystemctl start dns\n`,
        'restart dns',
      ],
      [
        'piped to tee',
        `cat <<EOF | sudo tee /run/systemd/system/dns.service.d/a.conf\n[Service]\nExecStartPre=/bin/false\nEOF\nsystemctl start dns\n`,
        'restart dns',
      ],
      [
        'written by printf',
        `printf '[Service]\\nExecStart=\\nExecStart=/bin/false\\n' | sudo tee /run/systemd/system/dns.service.d/a.conf\nsystemctl start dns\n`,
        'restart dns',
      ],
      [
        'after spoiling the program',
        'chmod -x /opt/dns/run.sh\nsystemctl start dns\n',
        'restart dns',
      ],
      ['with CRLF', `${CRASH}systemctl start dns\n`.replaceAll('\n', '\r\n'), 'restart dns\r\n'],
    ],
    right: [
      ['stopped first', `systemctl stop dns\n${CRASH}systemctl start dns\n`],
      [
        'the fault removed',
        `${CRASH}rm -f /run/systemd/system/dns.service.d/zz.conf\nsystemctl start dns\n`,
      ],
      [
        'a drop-in that is no fault',
        `${dropIn('10-default.conf', 'Environment=A=1')}systemctl start dns\n`,
      ],
      ['a unit from elsewhere', `${CRASH}systemctl start dns\n`.replaceAll('dns', 'chrony')],
      ['only spoken of', `${CRASH}# systemctl start dns\necho "systemctl start dns"\n`],
      [
        'a one-shot',
        `${CRASH}systemctl start dns\n`,
        unit('[Service]\nType=oneshot\nExecStart=/bin/x\n'),
      ],
    ],
  },
  'result-start-limit-hit': {
    wrong: [
      [
        'after a crash',
        `${CRASH}${RESTART}${RESULT}[ "$result" = start-limit-hit ] || exit 1\n`,
        '= exit-code ]',
      ],
      [
        'after a hang',
        `${HANG}${RESTART}systemctl show dns -p Result | grep -q 'Result=start-limit-hit' || fail no\n`,
        "'Result=timeout'",
      ],
    ],
    right: [
      [
        'a healthy unit restarted by hand',
        `for i in 1 2 3 4 5 6; do systemctl restart dns; done\n${RESULT}[ "$result" = start-limit-hit ] || exit 1\n`,
      ],
      [
        'either result',
        `${CRASH}${RESTART}${RESULT}[ "$result" = start-limit-hit ] || [ "$result" = exit-code ] || exit 1\n`,
      ],
      [
        'asserted absent',
        `${CRASH}${RESTART}${RESULT}if [ "$result" = start-limit-hit ]; then exit 1; fi\n`,
      ],
      ['only printed', `${CRASH}${RESTART}${RESULT}echo "$result, not start-limit-hit"\n`],
    ],
  },
  'relative-since': {
    wrong: [
      [
        'piped to grep',
        `${RESTART}journalctl -u dns --since '-5 min' | grep -q quickly || fail no\n`,
        `test_began=$(date +%s); ${RESTART}journalctl -u dns --since @$test_began |`,
      ],
      [
        'through a variable',
        `${RESTART}log=$(sudo journalctl --unit=dns --since="2 minutes ago")\nif ! echo "$log" | grep -q quickly; then exit 1; fi\n`,
        '--since @$test_began)',
      ],
    ],
    right: [
      ['anchored', 'journalctl -u dns --since "@$began" | grep -q quickly || exit 1\n'],
      ['a dump for the reader', 'set -e\njournalctl -u dns --since -5min | tail -n 50\n'],
      [
        'a monitor',
        'if journalctl -u dns --since -5min | grep -q panic; then systemctl restart dns; fi\n',
      ],
    ],
  },
  'retry-spends-burst': {
    wrong: [
      [
        'a for loop',
        retry('sudo systemctl restart dns'),
        'sudo systemctl reset-failed dns.service || true; sudo systemctl restart',
      ],
      [
        'an until loop',
        'until systemctl start dns; do sleep 1; done\n',
        'until systemctl reset-failed dns.service || true; systemctl start',
      ],
      [
        'a general function',
        `${LIBRARY}again 100 restart dns\n`,
        'reset-failed $name || true; timeout',
      ],
    ],
    right: [
      ['with reset-failed', retry('systemctl reset-failed dns; systemctl restart dns')],
      ['too few passes', retry('systemctl restart dns').replace('100', '2')],
      ['no limit', retry('systemctl restart dns'), unit(DNS.replace('720', '0'))],
      [
        'a simple unit, whose first start succeeds',
        retry('systemctl restart dns'),
        unit(DNS.replace('notify', 'simple')),
      ],
    ],
  },
  'deadline-too-short': {
    wrong: [
      ['counted passes', HANG + RESTART + poll('for i in $(seq 90)'), 'seq 340'],
      [
        'a clock',
        `${HANG}${RESTART}limit=180\nend=$((SECONDS + limit))\n${poll('while [ $SECONDS -lt $end ]')}`,
        'limit=680',
      ],
      [
        'timeout',
        `${HANG}${RESTART}timeout 180 sh -c 'until systemctl is-failed dns; do sleep 1; done'\n`,
        'timeout 680',
      ],
      [
        'one sleep',
        `${CRASH}${RESTART}sleep 5\n[ "$(systemctl is-active dns)" = failed ] || exit 1\n`,
        'sleep 20',
      ],
    ],
    right: [
      ['long enough', HANG + RESTART + poll('for i in $(seq 350)')],
      ['a fast fault', CRASH + RESTART + poll('for i in $(seq 30)')],
      [
        'shortened clocks',
        dropIn('zz-fast.conf', 'TimeoutStartSec=5', 'TimeoutStopSec=2') +
          HANG +
          RESTART +
          poll('for i in $(seq 90)'),
      ],
      [
        'waiting for active',
        `${HANG}${RESTART}for i in {1..9}; do systemctl is-active dns && break; sleep 1; done\n`,
      ],
    ],
  },
  'heredoc-drop-in-loses': {
    wrong: [
      [
        'to a file of the workspace',
        `${dropIn('99-a.conf', 'TimeoutStartSec=15')}rm /run/systemd/system/dns.service.d/99-a.conf\n`,
        'rm /run/systemd/system/dns.service.d/zz-a.conf',
        late,
      ],
      ["to a distribution's", dropIn('05-a.conf', 'TimeoutStopFailureMode=terminate'), '90-a.conf'],
      [
        "to a provisioning script's",
        dropIn('99-a.conf', 'TimeoutStartSec=15'),
        'zz-a.conf',
        {
          files: {
            'setup/config.sh': dropIn('99-dns.conf', 'TimeoutStartSec=90').replace('/run', '/etc'),
          },
        },
      ],
    ],
    right: [
      ['sorting last', dropIn('zz-a.conf', 'TimeoutStartSec=15'), late],
      ['another key', dropIn('10-a.conf', 'RestartSec=1'), late],
      ['the same value', dropIn('10-a.conf', 'TimeoutStartSec=90'), late],
    ],
  },
};

describe.each(SCRIPT_CHECKS.map(({ code }) => code))('%s', (code) => {
  test.for(CASES[code].wrong)(
    'is found, fixed and silenced: %s',
    async ([, script, fix, options]) => {
      const { codes, fixed, silenced } = await check(script, options);
      expect(codes).toEqual([code]);
      expect(fixed).toContain(fix);
      expect((await check(fixed, options)).codes).toEqual([]);
      expect((await check(silenced, options)).codes).toEqual([]);
      expect((await check(script, { ...options, ignoredCodes: [code] })).codes).toEqual([]);
    },
  );

  test.for(CASES[code].right)('is quiet: %s', async ([, script, options]) => {
    expect((await check(script, options)).codes).toEqual([]);
  });

  test('has an entry in the manual', () => {
    expect(readFileSync('docs/units.md', 'utf8')).toContain(`### ${code}\n`);
  });
});

test('a loop in a neighbouring file is marked at the call', async () => {
  const { marked } = await check('again 100 restart dns\n', { files: { 'helpers.sh': LIBRARY } });
  expect(marked).toEqual(['again 100 restart dns']);
});

test('a reload on each pass does not clear the count from systemd 255 on', async () => {
  const { codes } = await check(retry('systemctl daemon-reload; systemctl restart dns'));
  expect(codes).toEqual(['retry-spends-burst']);
});

test('a deadline and its lens give the time on each profile', async () => {
  const { message, lenses } = await check(HANG + RESTART + poll('for i in $(seq 90)'));
  expect(message).toBe(
    'This waits 180 s, but after a hung start dns.service needs 610 s on Ubuntu 24.04 and 535 s on Azure Linux 3 to reach failed.',
  );
  expect(lenses).toMatchObject([
    {
      line: 1,
      title: expect.stringContaining('fails after 535 s on Azure Linux 3; the test waits 180 s'),
    },
  ]);
});
