import { readEvents, WITH_BODY } from '../cluster/audit/audit-log';
import { fingerprintEntry, fingerprintValues } from '../formats/unread/secret-values';
import { valueAt } from '../model/collections';
import { KnownValues, type Fingerprint } from '../model/masking/known-values';
import { findNamedValues } from '../model/masking/named-values';
import { maskSecretsIn } from '../model/secrets';
import type { ColumnStore } from '../store/column-store';

/** As a member, or in the path of a patch. */
const SECRET_DATA = /["/](?:data|stringData)\b/;
const BELOW_ITS_NAME = /\n\s*(?:"?value"?: ["']?)?$/;
const known = new WeakMap<ColumnStore, Promise<KnownValues>>();

/** Masks credentials, and with them every value that this run shows to be secret. */
export async function maskForRun<Data>(store: ColumnStore, data: Data): Promise<Data> {
  return maskSecretsIn(data, await knownValues(store));
}

/** A reason is one line of a failure, so it may hold a value without the name on the line above. */
export function maskLoneValues<Data>(data: Data, failures: readonly string[]): Data {
  const values = failures.flatMap((text) =>
    findNamedValues(text)
      .filter(({ start }) => BELOW_ITS_NAME.test(text.slice(Math.max(0, start - 80), start)))
      .flatMap(({ start, end }) =>
        text
          .slice(start, end)
          .split('\n')
          .map((line) => line.trim()),
      ),
  );
  return values.length > 0 ? maskSecretsIn(data, new KnownValues(fingerprintValues(values))) : data;
}

function knownValues(store: ColumnStore): Promise<KnownValues> {
  const values = known.get(store) ?? gather(store);
  known.set(store, values);
  return values;
}

/** Other files are watched while they are indexed. In an audit log the columns say where to look. */
async function gather(store: ColumnStore): Promise<KnownValues> {
  const prints: Fingerprint[][] = store.contents.files.flatMap(({ parts }) =>
    parts.map((part) => part.secrets ?? []),
  );
  const ids = await store.selectInFileOrder({
    source: 'audit',
    resource: 'secrets',
    level: WITH_BODY,
  });
  for await (const events of readEvents(store, ids, (text) => SECRET_DATA.test(text))) {
    for (const [, { requestObject, responseObject }] of events) {
      prints.push([requestObject, responseObject].flatMap(fingerprintBody));
    }
  }
  return new KnownValues(prints.flat());
}

/** A Secret, a list of them, or a patch of either kind. */
function fingerprintBody(body: unknown): Fingerprint[] {
  const items = valueAt(body, 'items') ?? body;
  if (Array.isArray(items)) return items.flatMap(fingerprintBody);
  const path = valueAt(body, 'path');
  const [, patched, patchedKey] = typeof path === 'string' ? path.split('/') : [];
  return ['data', 'stringData'].flatMap((field) => {
    const given = valueAt(body, patched === field ? 'value' : field);
    return Object.entries(patchedKey ? { [patchedKey]: given } : (given ?? {})).flatMap(
      ([key, value]) =>
        typeof value === 'string'
          ? fingerprintEntry({ key, value, isEncoded: field === 'data' })
          : [],
    );
  });
}
