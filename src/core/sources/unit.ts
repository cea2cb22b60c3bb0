import type { SourcePlace } from '../model/places';
import {
  type Checkout,
  lineRange,
  onlyBest,
  withoutCopies,
  pathParts,
  toPlace,
  readSource,
} from './checkout';
import type { SourceFile } from './checkout';

const TEMPLATE_ENDINGS = ['', '.in', '.j2', '.tmpl', '.tpl', '.template', '.erb'];
const FIXTURES = /(?:^|\/)(?:testdata|fixtures?|tests?|examples?)\//;
/** The line that a restart loop is most about. */
const ANCHORS = [/^\s*Restart\s*=/, /^\s*StartLimit/, /^\s*\[Service\]/];

/** `getty@tty1.service` is defined by its own file, or else by `getty@.service`. */
export function locateUnit(
  checkout: Checkout,
  unit: string,
  installPaths: Record<string, string> = {},
): SourcePlace | undefined {
  const name = /\.[a-z]+$/.test(unit) ? unit : `${unit}.service`;
  for (const fileName of new Set([name, name.replace(/@.*\./, '@.')])) {
    const mapped = Object.entries(installPaths)
      .filter(([, installed]) => pathParts(installed).at(-1) === fileName)
      .flatMap(([file]) => checkout.rebase(file) ?? []);
    const named = TEMPLATE_ENDINGS.flatMap((ending) => checkout.named(fileName + ending));
    const source =
      mapped[0] ??
      onlyBest(
        withoutCopies(named, (file) => file),
        likelihood,
      );
    if (!source) {
      if (named.length > 0) return undefined;
      continue;
    }
    const text = readSource(source);
    const lines = text.split('\n');
    const rows = ANCHORS.map((anchor) => lines.findLastIndex((line) => anchor.test(line)));
    return toPlace(source, lineRange(text, (rows.find((row) => row >= 0) ?? 0) + 1));
  }
  return undefined;
}

/** In a root tree, /etc overrides /usr/lib. */
function likelihood({ file }: SourceFile): number {
  if (FIXTURES.test(file)) return 1;
  return file.includes('etc/systemd/system/') ? 3 : 2;
}
