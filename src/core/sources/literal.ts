import type { SourcePlace } from '../model/places';
import { escapeRegExp } from '../model/text';
import { type Checkout, isSameFile, toPlace, readSource, withoutCopies } from './checkout';
import { type Definition, holdsLine } from './definitions/definition';

const SEARCHED = /\.(?:ya?ml|json|tpl|tmpl|j2|jsonnet|go|py|sh|bash|bats)$|(?:^|\/)Makefile$/;
const COMMENT = /^\s*(?:#|\/\/)/;
/** More places than this do not say which one the run used. */
const MAX_PLACES = 3;

/** Where the workspace holds each of `texts` as a whole token, in one pass over its files. */
export function findLiterals(
  checkout: Checkout,
  texts: readonly string[],
): Map<string, SourcePlace[]> {
  const places = new Map(texts.filter(Boolean).map((text) => [text, [] as SourcePlace[]]));
  if (places.size === 0) return places;
  // `shop/api:1` is not in `mirror/shop/api:1.2`, but it is in `${IMAGE:-shop/api:1}`.
  const token = new RegExp(
    String.raw`(?:(?<![\w./@-])|(?<=:-))(?:${[...places.keys()].map(escapeRegExp).join('|')})(?![\w/@-]|[.:]\w)`,
    'g',
  );
  for (const source of checkout.files) {
    const text = SEARCHED.test(source.file) ? readSource(source) : '';
    if (text.search(token) < 0) continue;
    for (const [row, content] of text.split('\n').entries()) {
      if (COMMENT.test(content)) continue;
      for (const { 0: found, index } of content.matchAll(token)) {
        const [line, column] = [row + 1, index + 1];
        const range = { line, column, endLine: line, endColumn: column + found.length };
        places.get(found)?.push(toPlace(source, range));
      }
    }
  }
  return places;
}

/** The places in the tests' own code, or else in their files, or else anywhere; none if too many. */
export function choosePlaces(
  places: readonly SourcePlace[],
  tests: readonly Definition[],
): SourcePlace[] {
  const inTests = places.filter((place) =>
    tests.some((test) => isSameFile(test.place, place) && holdsLine(test.body, place.line)),
  );
  if (inTests.length > 0) return inTests.slice(0, MAX_PLACES);
  const inFiles = places.filter((place) => tests.some((test) => isSameFile(test.place, place)));
  const nearest = inFiles.length > 0 ? inFiles : withoutCopies(places, (place) => place);
  return nearest.length > MAX_PLACES ? [] : nearest;
}
