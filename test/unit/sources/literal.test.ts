import { expect, it } from 'vitest';
import { marksOf } from './support';

const literal = (text) => ({ kind: 'literal', text });
const goTests = (first, second, constant = 'none') =>
  `package e2e\nconst name = "${constant}"\nfunc TestA(t *testing.T) {\n\tuse("${first}")\n}\nfunc TestB(t *testing.T) {\n\tuse("${second}")\n}\n`;

it.each([
  ['image: shop/api:1.2', true],
  ['IMAGE="${IMAGE:-shop/api:1.2}"', true],
  ['kubectl run a --image=shop/api:1.2', true],
  ['image: shop/api:1.2.3', false],
  ['image: shop/api:1.2-rc', false],
  ['image: mirror/shop/api:1.2', false],
  ['# was shop/api:1.2', false],
])('%s', async (line, isMarked) => {
  expect(await marksOf({ 'a.yaml': `a: b\n${line}\n` }, literal('shop/api:1.2'))).toEqual(
    isMarked ? ['a.yaml:2 shop/api:1.2'] : [],
  );
});

it('prefers the failing test, then its file, then the workspace', async () => {
  const marks = (source) =>
    marksOf(
      { 'a_test.go': source, 'pod.yaml': 'secretName: db-login', 'README.md': 'db-login' },
      literal('db-login'),
      'TestB',
    );
  expect(await marks(goTests('db-login', 'db-login'))).toEqual(['a_test.go:7 db-login']);
  expect(await marks(goTests('a', 'b', 'db-login'))).toEqual(['a_test.go:2 db-login']);
  expect(await marks(goTests('a', 'b'))).toEqual(['pod.yaml:1 db-login']);
});

it('marks nothing where the word is too common to tell', async () => {
  const files = Object.fromEntries([1, 2, 3, 4].map((n) => [`${n}.yaml`, 'class: standard']));
  expect(await marksOf(files, literal('standard'))).toEqual([]);
});
