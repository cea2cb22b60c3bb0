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

test('every rule is named on a page of analyses', () => {
  const text = pagesIn('docs/analyses').map(prose).join('\n');
  const names = rules.map(({ name }) => name);
  expect(names.filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});
