import { KEYS } from '../keys';
import { eachDirective, type Check } from './diagnostic';
import { addToSection, insertAbove, remove } from './edits';

// Sockets, mounts and swaps have keys of their own with the names of a service's.
const CHECKED_SECTIONS = ['Unit', 'Service', 'Install'];

export const misplacedKey: Check = {
  code: 'misplaced-key',
  summary: 'A key is in a section where systemd ignores it.',
  run: (subject) =>
    eachDirective(subject, (directive, file) => {
      const { key, value, section, range } = directive;
      const sections = KEYS.get(key)?.sections ?? [];
      const [home] = sections;
      if (!home || sections.includes(section ?? '')) return undefined;
      if (section === null) {
        return {
          range,
          severity: 'warning',
          message: `systemd ignores ${key}= outside a section. Each file needs its own [${home}] header.`,
          fixes: [{ title: `Add [${home}]`, edits: [insertAbove(file, range.line, `[${home}]`)] }],
        };
      }
      if (home !== 'Unit' && !CHECKED_SECTIONS.includes(section)) return undefined;
      if (section.startsWith('X-')) return undefined;
      const edits = [remove(file, directive), addToSection(file, home, `${key}=${value}`)];
      return {
        range,
        severity: 'warning',
        message: `systemd ignores ${key}= in [${section}]. It belongs in [${home}].`,
        fixes: [{ title: `Move to [${home}]`, edits }],
      };
    }),
};
