import { commonEnding, FileCache, onlyBest, withoutCopies, pathParts, toPlace } from '../checkout';
import { listAncestors, listDescendants, nodeRange, readSyntax } from '../parser';
import { citedLines, type Definition, findEach, type Finder, type Sought } from './definition';

const functionNames = new FileCache((text) =>
  structuredClone(Array.from(text.matchAll(/\bdef (test\w*)/g), ([, name = '']) => name)),
);

const functions = new FileCache((text) =>
  readSyntax('python', text, (root) =>
    listDescendants(root, 'function_definition').map((definition) => {
      const name = definition.childForFieldName('name') ?? definition;
      const classes = listAncestors(definition)
        .filter(({ type }) => type === 'class_definition')
        .map((owner) => owner.childForFieldName('name')?.text ?? '')
        .reverse();
      const { parent } = definition;
      const whole = parent?.type === 'decorated_definition' ? parent : definition;
      return structuredClone({
        name: name.text,
        classes,
        range: nodeRange(name),
        body: nodeRange(whole),
      });
    }),
  ),
);

export function isPytest(test: Sought): boolean {
  return /^test\w*$/.test(parseAddress(test).name);
}

export const findPytests: Finder = (checkout, tests) =>
  findEach(tests, async (test) => {
    const { module, classes, name } = parseAddress(test);
    const sources =
      module.length > 0
        ? checkout.named(`${module.at(-1)}.py`)
        : checkout.files.filter(({ file }) => file.endsWith('.py'));
    const candidates: (Definition & { score: number })[] = [];
    for (const source of sources) {
      if (!(await functionNames.get(source)).includes(name)) continue;
      const named = (await functions.get(source)).filter((found) => found.name === name);
      // Python keeps the last definition of a name. A class can also inherit its test.
      const found =
        named.findLast((candidate) => candidate.classes.join() === classes.join()) ??
        onlyBest(named, (candidate) =>
          Number(module.length === 0 || candidate.classes.length * classes.length > 0),
        );
      if (!found) continue;
      const own = pathParts(source.file.slice(0, -'.py'.length));
      const cited = Math.min(1, citedLines(checkout, test, source).length);
      const score = 1 + commonEnding(own, module) * 2 + cited;
      candidates.push({ place: toPlace(source, found.range), body: found.body, score });
    }
    return onlyBest(
      withoutCopies(candidates, ({ place }) => place),
      ({ score }) => score,
    );
  });

/** From `a/b.py::Class::test[x]`, or from JUnit's `a.b.Class` and `test[x]`. */
function parseAddress(test: Sought): { module: string[]; classes: string[]; name: string } {
  const id = test.name.split('[', 1)[0] ?? '';
  const parts = id.includes('::') || !test.classname ? [id] : [test.classname, id];
  const path = parts
    .join('::')
    .replace(/\.py(?=::|$)/, '')
    .split(/::|[./\\]/)
    .filter(Boolean);
  const name = path.pop() ?? '';
  const moduleEnd = path.findLastIndex((part) => !/^[A-Z]/.test(part)) + 1;
  return { module: path.slice(0, moduleEnd), classes: path.slice(moduleEnd), name };
}
