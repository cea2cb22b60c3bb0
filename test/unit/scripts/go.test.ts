import { expect, test } from 'vitest';
import { check, CRASH } from './support';

const go = (code, files = {}) => check(`package e2e\n\n${code}\n`, { name: 'a_test.go', files });
const FAULT = `const fault = \`${CRASH}\`\n`;

test.each([
  ['a raw string', `const s = \`${CRASH}echo é😀; systemctl start dns\n\``, 'systemctl start dns'],
  [
    'an interpreted string',
    `var s = ${JSON.stringify(`${CRASH}\tsystemctl start "dns"\n`)}`,
    'systemctl start \\"dns\\"',
  ],
  [
    'a sum',
    `${FAULT}const u = "dns"\nfunc f() { run(fault + "systemctl start " + u + " || true") }`,
    'systemctl start ',
  ],
  [
    'Sprintf',
    `${FAULT}func f(u string) { run(fmt.Sprintf("date +%%s\\n%s\\nsystemctl start %[2]q -q", fault, u)) }\nfunc g() { f("dns") }`,
    'systemctl start %[2]q -q',
  ],
  [
    'a joined list',
    `${FAULT}func f() {\n c := []string{\n fault,\n "sudo systemctl start dns",\n }\n run(strings.Join(c, "\\n"))\n}`,
    'sudo systemctl start dns',
  ],
])('finds the true place in %s', async (_, code, command) => {
  const { marked, fixed, silenced } = await go(code);
  expect(marked).toEqual([command]);
  expect(fixed).toContain(command.replace('start', 'restart'));
  expect((await check(silenced, { name: 'a_test.go' })).codes).toEqual([]);
});

test('takes a constant from another file of the package', async () => {
  const files = { 'names.go': 'package e2e\n\nconst unit = "dns.service"\n' };
  const { codes } = await go(`${FAULT}var s = fault + "systemctl start " + unit`, files);
  expect(codes).toEqual(['start-after-fault']);
});

test('a unit that is only known at run time is left alone', async () => {
  expect(
    (await go(`${FAULT}func f(u string) { run(fault + "systemctl start " + u) }`)).codes,
  ).toEqual([]);
});

test('a fix inside a format string doubles its percent sign', async () => {
  const script =
    'systemctl restart %[1]s\njournalctl -u %[1]s --since -5min | grep -q quickly || exit 1';
  const { fixed } = await go(`var s = fmt.Sprintf(\`${script}\`, "dns")`);
  expect(fixed).toContain('test_began=$(date +%%s); systemctl restart');
});

test('constants that refer to each other, and a script cut short, end quietly', async () => {
  const { codes } = await go('var a = b + b + "systemctl start dns; if ["\nvar b = a + a');
  expect(codes).toEqual([]);
});
