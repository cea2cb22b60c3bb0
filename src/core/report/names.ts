import { mapText } from '../model/map-text';
import type { RunRequests, Triage } from '../model/run';

/** The machines and accounts of a run. */
export interface Names {
  hosts: string[];
  users: string[];
}

const HOST_FACTS = ['node', 'nodes', 'host', 'hosts', 'machine', 'member', 'unhealthyMembers'];
const HOST_COLUMN = /^(?:node|host|machine|member)$/i;
const HOST_IN_TEXT =
  /\b(?:node|host)(?:_?name)?(?:s?\/|\\?"?[=:] ?\\?"?| \\?")([a-z][a-z\d.-]{1,252})/gi;
const HOST_IN_PATH = /(?:^|[/!])(?:nodes|machines|hosts)\/([^/!]+)\//g;
const USER_IN_TEXT =
  /(?:\buser(?:_?name)?(?:\\?"?=\\?"?|\\?": ?\\?"| \\?")|\/(?:home|Users)\/|\\Users\\{1,2}|\b(?:publickey|password) for (?:invalid user )?)([\w.@:+-]{2,200})/gi;

/** Gathers names from a run's columns, from its paths and from what its findings quote. */
export async function namesIn(
  run: RunRequests,
  triage: Triage,
  ...quoted: unknown[]
): Promise<Names> {
  const listValues = async (field: string, query = ''): Promise<string[]> =>
    (await run.countBy({ query, field })).groups.flatMap(({ value }) => value ?? []);
  const hosts = new Set([
    ...(await listValues('node')),
    ...(await listValues('name', 'kind:Node OR resource:nodes')),
  ]);
  const users = new Set(await listValues('user'));
  for (const user of users) {
    if (user.startsWith('system:node:')) hosts.add(user.slice('system:node:'.length));
  }
  for (const { path } of triage.files) {
    for (const [, host = ''] of path.matchAll(HOST_IN_PATH)) hosts.add(host);
  }
  for (const { facts, sections } of triage.findings) {
    for (const { columns, rows } of sections) {
      const cells = rows.flatMap((row) =>
        row.cells.filter((_, at) => HOST_COLUMN.test(columns[at] ?? '')),
      );
      for (const cell of cells) if (/^\w\S*[\d.-]/.test(cell)) hosts.add(cell);
    }
    for (const value of HOST_FACTS.flatMap((name) => facts[name])) {
      if (typeof value === 'string') hosts.add(value);
    }
  }
  mapText([triage.findings, triage.tests.map((test) => test.failure), quoted], (text) => {
    for (const [, host = ''] of text.matchAll(HOST_IN_TEXT)) {
      // "node/status" and "host: connection refused" name no machine.
      if (/\d/.test(host)) hosts.add(host.replace(/(?:\.(?:log|txt|json|ya?ml|gz)|\.)+$/, ''));
    }
    for (const [, user = ''] of text.matchAll(USER_IN_TEXT)) users.add(user.replace(/[.:]$/, ''));
    return text;
  });
  return { hosts: [...hosts], users: [...users] };
}
