import path from 'node:path';
import { analyseScripts } from '../../../src/core/sources/scripts';
import { diskFiles, profilesNamed } from '../../../src/core/systemd';
import { tempFolder } from '../../support/run';

export const DNS = `[Unit]
StartLimitIntervalSec=720
StartLimitBurst=5
[Service]
Type=notify
ExecStart=/opt/dns/run.sh
Restart=on-failure
RestartSec=2
TimeoutStopSec=30
`;

export const dropIn = (name, ...lines) =>
  `sudo tee /run/systemd/system/dns.service.d/${name} >/dev/null <<EOF\n[Service]\n${lines.join('\n')}\nEOF\n`;
export const CRASH = dropIn('zz.conf', 'ExecStart=', 'ExecStart=/bin/false');
export const HANG = dropIn(
  'zz.conf',
  'ExecStart=',
  `ExecStart=/bin/sh -c 'trap "" TERM ABRT; sleep infinity'`,
);

/** `marked` is the text under each diagnostic; `fixed` and `silenced` apply the first one's edits. */
export async function check(text, { name = 'test.sh', files = {}, ignoredCodes = [] } = {}) {
  const all = { 'units/dns.service': DNS, ...files };
  const root = tempFolder(all);
  const shellFiles = async () =>
    Object.keys(files)
      .filter((file) => file.endsWith('.sh'))
      .map((file) => path.join(root, file));
  const { diagnostics, lenses } = await analyseScripts(
    { file: path.join(root, name), language: name.endsWith('.go') ? 'go' : 'shell', text },
    {
      workspace: { root, files: diskFiles, paths: Object.keys(all) },
      profiles: profilesNamed(),
      ignoredCodes,
      shellFiles,
    },
  );
  const offset = (line, column) =>
    text
      .split('\n')
      .slice(0, line - 1)
      .reduce((n, each) => n + each.length + 1, column - 1);
  const ends = ({ line, column, endLine, endColumn }) => [
    offset(line, column),
    offset(endLine, endColumn),
  ];
  const apply = (fix) =>
    fix?.edits
      .toSorted((a, b) => ends(b.range)[0] - ends(a.range)[0])
      .reduce(
        (done, { range, newText }) =>
          done.slice(0, ends(range)[0]) + newText + done.slice(ends(range)[1]),
        text,
      );
  return {
    lenses,
    codes: diagnostics.map(({ code }) => code),
    marked: diagnostics.map(({ range }) => text.slice(...ends(range))),
    message: diagnostics[0]?.message,
    fixed: apply(diagnostics[0]?.fix),
    silenced: apply(diagnostics[0]?.silence),
  };
}
