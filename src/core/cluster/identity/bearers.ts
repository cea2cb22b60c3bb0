import { toKubeEvent } from '../../formats/documents';
import { stringAt } from '../../model/collections';
import type { Instant } from '../../model/records';
import { parseInstant } from '../../model/time';
import { isDryRun, readInBatches } from '../audit/audit-log';
import { apiEvent, earliest } from '../observations';
import type { Catalogue } from './catalogue';
import { isGenerated } from './generated-names';
import { NODE } from './kinds';
import type { Mentions } from './mentions';

/** One of the objects that bore a name. */
export interface Bearer {
  uid?: string;
  group?: string;
  created: Instant | null;
  /** When it was made, or else first seen. */
  since: Instant | null;
}

/** What a place says that tells one bearer from another. */
export interface Sign {
  uid?: string;
  group?: string;
  time: Instant | null;
}

/** `creationTimestamp` is cut to the second, and is set after the request arrives. */
const SAME_CREATION_MS = 2000;
/** A kubelet knows a static pod by a hash, and a node by its name. */
const STAND_IN_UID = /^[0-9a-f]{32}$/;

/** Oldest first, and never none. */
export async function findBearers(catalogue: Catalogue, mentions: Mentions): Promise<Bearer[]> {
  const bearers: Bearer[] = [];
  const isUnique = isGenerated(mentions.name) && !mentions.writeIds;
  const add = ({ uid, group, created, since }: Bearer): void => {
    const same =
      bearers.find((known) => uid && known.uid === uid) ??
      bearers.find(
        (known) =>
          !differ(known.group, group) &&
          ((isUnique && created === null) ||
            (!differ(known.uid, uid) && isSameCreation(known, { created, since }))),
      );
    if (!same) return void bearers.push({ uid, group, created, since });
    same.uid ??= uid;
    same.group ??= group;
    same.created ??= created;
    same.since = same.created ?? earliest([same.since, since]);
  };
  // Audited creates come first, since their times are exact.
  for (const bearer of await auditedCreations(catalogue, mentions)) {
    const isRepeat = bearers.some((known) => known.created === bearer.created);
    if (!isRepeat) bearers.push(bearer);
  }
  for (const { data } of mentions.dumps ?? []) {
    add({ ...data, created: data.created ?? null, since: data.created ?? null });
  }
  for (const { about, body, time } of mentions.bodies ?? []) {
    const created = parseInstant(body.metadata.creationTimestamp);
    if (about.uid || created !== null) add({ ...about, created, since: created ?? time });
  }
  if (mentions.key !== NODE && !(isGenerated(mentions.name) && bearers[0]?.uid)) {
    for (const { uid, time } of await eventSigns(catalogue, mentions)) {
      const isOwn = uid && uid !== mentions.name && !STAND_IN_UID.test(uid);
      if (isOwn) add({ uid, created: null, since: time });
    }
  }
  if (hasEarlierBearer(catalogue, mentions, bearers) || bearers.length === 0) {
    bearers.unshift({ created: null, since: null });
  }
  return bearers.sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
}

export function bearerShown(bearers: readonly Bearer[], { uid, group, time }: Sign): Bearer {
  if (bearers.length === 1) return bearers[0]!;
  const byUid = bearers.find((bearer) => uid && bearer.uid === uid);
  if (byUid) return byUid;
  const inGroup = bearers.filter((bearer) => !differ(bearer.group, group));
  const fitting = inGroup.length > 0 ? inGroup : bearers;
  return fitting.findLast(({ since }) => time === null || (since ?? 0) <= time) ?? fitting[0]!;
}

function differ(a: string | undefined, b: string | undefined): boolean {
  return !!a && !!b && a !== b;
}

function isSameCreation(known: Bearer, { created, since }: Bearer): boolean {
  if (known.created === null) return true;
  if (created !== null) return Math.abs(known.created - created) <= SAME_CREATION_MS;
  return since === null || since >= known.created - SAME_CREATION_MS;
}

async function auditedCreations({ store }: Catalogue, { writeIds }: Mentions): Promise<Bearer[]> {
  const creates = (writeIds ?? [])
    .map((id) => store.row(id))
    .filter(({ code, verb, subresource }) => (code === 201 || verb === 'create') && !subresource);
  if (creates.length === 1 && creates[0]!.level !== 'RequestResponse') {
    return creates.map(({ time }) => ({ created: time, since: time }));
  }
  const records = await store.read(creates.map(({ id }) => id));
  return records
    .filter((record) => !isDryRun(record))
    .map(({ time, fields }) => ({
      uid: stringAt(fields, 'responseObject', 'metadata', 'uid'),
      group: stringAt(fields, 'objectRef', 'apiGroup'),
      created: time,
      since: time,
    }))
    .sort((a, b) => b.created! - a.created!);
}

/** The name was deleted before the first creation on record. */
function hasEarlierBearer({ store }: Catalogue, mentions: Mentions, bearers: Bearer[]): boolean {
  const first = earliest(bearers.map(({ since }) => since));
  if (first === null || bearers.some(({ created }) => created === null)) return false;
  return (mentions.writeIds ?? []).some((id) => {
    const { verb, time } = store.row(id);
    return verb === 'delete' && time !== null && time < first;
  });
}

async function eventSigns({ store }: Catalogue, mentions: Mentions): Promise<Sign[]> {
  const { eventIds = [], events = [], name } = mentions;
  const signs = events.map(({ about, first }): Sign => ({ uid: about.uid, time: first }));
  for await (const records of readInBatches(
    store,
    isGenerated(name) ? eventIds.slice(0, 1) : eventIds,
  )) {
    for (const record of records) {
      const event = apiEvent(toKubeEvent(record), record);
      signs.push({ uid: event?.about.uid, time: event?.first ?? null });
    }
  }
  return signs;
}
