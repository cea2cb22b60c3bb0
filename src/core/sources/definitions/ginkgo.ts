import { groupBy, memoize, sum } from '../../model/collections';
import type { TextRange } from '../../model/places';
import { onlyBest, withoutCopies, toPlace, readSource, type SourceFile } from '../checkout';
import { goOutlines, stringConstantsIn } from '../go/outline';
import { type Spec, type SpecFile, specFiles } from '../go/specs';
import { fillHoles, HOLE, namesConstants, withConstants } from '../go/templates';
import { citedLines, type Definition, findEach, type Finder, holdsLine } from './definition';
import type { Sought } from './definition';
import { NameIndex } from './name-index';

const TAG = /\[[^[\]]*\]/g;
/** Two values of one of these are two tests, however alike their words. */
const IDENTIFYING_TAG = /^\[(sig-|test_id:)/;
const MAX_NAME = 2000;
/** With part of a name unexplained, this many characters of the spec's own title must match. */
const MIN_TITLE = 10;
/** The same for the whole name, when nothing ties a helper's spec to the name's first words. */
const MIN_UNANCHORED = 40;

interface Pattern {
  spec: Spec;
  source: SourceFile;
  pieces: string[];
  titlePieces: string[];
  tags: string[];
  strings: Map<string, { range: TextRange }[]>;
}

interface Match {
  pattern: Pattern;
  name: string;
  score: number;
  range: TextRange;
}

/** Runners add tags and labels that the source lacks, so words decide and tags only break ties. */
export const findSpecs: Finder = async (checkout, tests) => {
  const names = new NameIndex(tests.map((test) => untagged(bareName(test))));
  const isNamed = memoize((title: string) =>
    names.mayHold([title]).some((name) => mayHold(name, title)),
  );
  const constantsIn = memoize((source: SourceFile) => stringConstantsIn(readSource(source)));
  const patterns: Pattern[] = [];
  const containers: SpecFile['containers'] = [];
  for (const source of checkout.files) {
    if (!source.file.endsWith('.go')) continue;
    const { titles } = await goOutlines.get(source);
    if (!titles.some((title) => isNamed(title))) continue;
    const file = await specFiles.get(source);
    const needsPackage = file.specs.some(({ context, title }) => namesConstants(context + title));
    const siblings = needsPackage ? checkout.listSiblings(source) : [];
    const constants = siblings
      .filter((each) => each.file.endsWith('.go'))
      .flatMap((each) => constantsIn(each));
    for (const pattern of toPatterns(source, file, new Map(constants))) patterns.push(pattern);
    for (const container of file.containers) containers.push(container);
  }
  const findCallers = memoize((helper: string) =>
    containers
      .filter(({ mentions }) => mentions.has(helper))
      .map(({ template }) => splitPieces(withConstants(template))),
  );
  const isCalledFrom = (helper: string, words: string): boolean =>
    findCallers(helper).some((pieces) => fillsMostly(pieces, words));

  // The Testing view asks for thousands of names at once, so each pattern meets only likely ones.
  const wanted = new NameIndex(tests.map((test) => splitWords(bareName(test))));
  const matchesByName = groupBy(
    patterns.flatMap((pattern) =>
      wanted.mayHold(pattern.pieces).flatMap((name) => match(pattern, name, isCalledFrom) ?? []),
    ),
    ({ name }) => name,
  );

  return findEach(tests, (test): Definition | undefined => {
    const matches = matchesByName.get(splitWords(bareName(test))) ?? [];
    const best = onlyBest(
      withoutCopies(matches, ({ pattern }) => pattern.source),
      ({ pattern, score }) => {
        const lines = citedLines(checkout, test, pattern.source);
        const cited = lines.some((line) => holdsLine(pattern.spec.body, line))
          ? 2
          : lines.length && 1;
        return score * 1000 + tagAgreement(pattern.tags, test.name) * 10 + cited;
      },
    );
    return (
      best && { place: toPlace(best.pattern.source, best.range), body: best.pattern.spec.body }
    );
  });
};

/** A short title, such as "pods", is in too many names to be worth a parse unless it is at an end. */
function mayHold(name: string, title: string): boolean {
  return title.length >= MIN_TITLE
    ? name.includes(title)
    : name.startsWith(title) || name.endsWith(title);
}

function bareName({ name, suite, classname }: Sought): string {
  const marker = name.indexOf('[It] ');
  if (marker >= 0) return name.slice(marker, MAX_NAME);
  const prefix = [suite, classname].find((text) => text?.includes(' ') && name.startsWith(text));
  return name.slice(prefix?.length ?? 0, MAX_NAME).replace(/^[.:]/, '');
}

/** Ginkgo v1 puts "when" before the title of a `When`, and v2 does not. */
function splitWords(text: string): string {
  return untagged(text)
    .replace(/\bwhen(?: |$)/g, '')
    .trim();
}

function untagged(text: string): string {
  return text.replace(TAG, ' ').replace(TAG, ' ').replace(/\s+/g, ' ').trim();
}

function splitPieces(template: string): string[] {
  const pieces = splitWords(template)
    .split(HOLE)
    .map((piece) => piece.trim());
  return pieces.filter((piece, index) => piece || index === 0 || index === pieces.length - 1);
}

function measureLength(texts: readonly string[]): number {
  return sum(texts.map((text) => text.replaceAll(' ', '').length));
}

function fillsMostly(pieces: string[], words: string): boolean {
  return measureLength(pieces) * 2 >= measureLength([words]) && fillHoles(pieces, words) !== null;
}

function toPatterns(source: SourceFile, file: SpecFile, constants: Map<string, string>): Pattern[] {
  const strings = groupBy(file.strings, ({ text }) => splitWords(text.slice(0, MAX_NAME)));
  strings.delete('');
  return file.specs.map((spec) => {
    const template = withConstants(`${spec.context} ${spec.title}`, constants);
    const tags = (template.match(TAG) ?? []).filter((tag) => !tag.includes(HOLE));
    const titlePieces = splitPieces(withConstants(spec.title, constants));
    return { spec, source, pieces: splitPieces(template), titlePieces, tags, strings };
  });
}

/** A hole could stand for anything, so it counts only when the source accounts for its text. */
function match(
  pattern: Pattern,
  name: string,
  isCalledFrom: (helper: string, words: string) => boolean,
): Match | null {
  const { spec, pieces, titlePieces, strings } = pattern;
  const fillings = fillHoles(pieces, name)?.map((filling) => filling.trim());
  if (!fillings || name === '') return null;
  const unexplained = fillings.map((filling) => (strings.has(filling) ? '' : filling));
  let titleLength = measureLength(titlePieces);
  let range = spec.range;

  if (titlePieces.length > 1 && titlePieces.at(-1) === '') {
    const filling = fillings.at(-1) ?? '';
    // When the containers end in a hole too, the row's name is only the end of this text.
    const sharesHole =
      titleLength === 0 && !splitWords(spec.context).endsWith(pieces.at(-2) || HOLE + ' ');
    const row = (sharesHole ? listEndings(filling) : [filling]).find((text) => strings.has(text));
    const [only, another] = strings.get(row ?? '') ?? [];
    if (row) {
      if (only && !another && row.length >= titleLength / 4) range = only.range;
      unexplained[fillings.length - 1] = filling.slice(0, -row.length).trim();
      titleLength += measureLength([row]);
    } else if (measureLength([filling]) > titleLength) return null;
  }
  const opening = pieces[0] === '' ? unexplained[0] : '';
  if (opening && spec.helper && isCalledFrom(spec.helper, opening)) unexplained[0] = '';

  const missing = measureLength(unexplained);
  const known = measureLength([name]) - missing;
  const isAnchored = pieces[0] !== '' || unexplained[0] === '';
  if (missing > 0 && titleLength < MIN_TITLE && known < missing * 4) return null;
  if (!isAnchored && known < MIN_UNANCHORED) return null;
  return { pattern, name, range, score: known + measureLength(pieces) / MAX_NAME };
}

/** `a b c`, `b c`, `c`. */
function listEndings(text: string): string[] {
  return text.split(' ').map((_, index, words) => words.slice(index).join(' '));
}

function tagAgreement(tags: string[], name: string): number {
  const agrees = (tag: string): boolean => name.includes(tag);
  const contradicts = (tag: string): boolean => {
    const kind = IDENTIFYING_TAG.exec(tag)?.[0];
    if (!kind || !name.includes(kind)) return false;
    return !tags.some((other) => other.startsWith(kind) && agrees(other));
  };
  if (tags.some(contradicts)) return -Infinity;
  return sum(tags.map((tag) => (agrees(tag) ? 1 : -1)));
}
