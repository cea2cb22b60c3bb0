import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { rules } from '../../src/core/rules';

const root = path.join(import.meta.dirname, '../..');
const pagesIn = (folder, recursive = true) =>
  readdirSync(path.join(root, folder), { recursive, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join(root, folder, name));
const prose = (page) => readFileSync(page, 'utf8').replace(/^```[^]*?^```/gm, '');
const anchorsOf = (page) =>
  Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link between pages leads to a file, and to its heading', () => {
  const pages = [...pagesIn('.', false), ...pagesIn('bench', false), ...pagesIn('docs')];
  const links = pages.flatMap((page) =>
    Array.from(prose(page).matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g), ([, link]) => ({ page, link })),
  );
  const broken = links.filter(({ page, link }) => {
    const [file, anchor] = link.split('#');
    const target = file ? path.join(path.dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(links).not.toEqual([]);
  expect(broken).toEqual([]);
});

test('every rule has a section of the catalogue and a test file, and no section is left over', () => {
  const names = rules.map(({ name }) => name).sort();
  expect(anchorsOf(path.join(root, 'docs/rules.md')).slice(1).sort()).toEqual(names);
  expect(readdirSync(path.join(root, 'test/unit/rules')).sort()).toEqual(
    names.map((name) => `${name}.test.ts`).sort(),
  );
});
