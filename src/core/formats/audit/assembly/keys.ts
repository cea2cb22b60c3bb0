import { Field, KEYS } from './layout';

/**
 * The keys of an event, grouped by the object that holds them. Each group follows the key of that
 * object, and the group of the event itself follows `Root`.
 */
export const enum Key {
  Unknown,
  Root,
  Kind,
  ApiVersion,
  Level,
  AuditId,
  Stage,
  RequestUri,
  Verb,
  SourceIps,
  UserAgent,
  RequestObject,
  ResponseObject,
  Received,
  Timestamp,
  StageTimestamp,

  User,
  Username,
  UserUid,
  Groups,
  Extra,

  ObjectRef,
  Resource,
  Namespace,
  Name,
  ObjectUid,
  ApiGroup,
  ObjectVersion,
  ResourceVersion,
  Subresource,

  ResponseStatus,
  StatusMetadata,
  Reason,
  Code,

  Annotations,
  Decision,
  DecisionReason,
  DuringGraceful,
  Shutdown,
  Unready,
  Startup,

  // Constants that are compared like keys.
  LatencyPrefix,
  Allow,
  Forbid,
  StdoutPrefix,
  UsualKind,
  UsualVersion,
}

// An entry holds up to 32 bytes of text, its length, the key of the object that it belongs to,
// guesses at the key that comes next and, for an object, at its first key, and what its value is for.
const ENTRY_BYTES: u32 = 64;
const LENGTH: u32 = 32;
const PARENT: u32 = 33;
export const NEXT_GUESS: u32 = 34;
export const FIRST_GUESS: u32 = 35;
const USE: u32 = 36;

/** What a key's value is for: one of these, or `Text` plus the field that it fills. */
export const enum Use {
  Special,
  None,
  Text,
}

define(Key.Root, Key.Kind, 'kind apiVersion level auditID stage requestURI verb sourceIPs');
define(Key.Root, Key.UserAgent, 'userAgent requestObject responseObject');
define(Key.Root, Key.Received, 'requestReceivedTimestamp timestamp stageTimestamp user');
define(Key.User, Key.Username, 'username uid groups extra');
define(Key.Root, Key.ObjectRef, 'objectRef');
define(Key.ObjectRef, Key.Resource, 'resource namespace name uid apiGroup apiVersion');
define(Key.ObjectRef, Key.ResourceVersion, 'resourceVersion subresource');
define(Key.Root, Key.ResponseStatus, 'responseStatus');
define(Key.ResponseStatus, Key.StatusMetadata, 'metadata reason code');
define(Key.Root, Key.Annotations, 'annotations');
define(Key.Annotations, Key.Decision, 'authorization.k8s.io/decision authorization.k8s.io/reason');
define(Key.Annotations, Key.DuringGraceful, 'openshift.io/during-graceful');
define(Key.Annotations, Key.Shutdown, 'apiserver.k8s.io/shutdown openshift.io/unready');
define(Key.Annotations, Key.Startup, 'apiserver.k8s.io/startup');
append(Key.LatencyPrefix, '"apiserver.latency.k8s.io/');
append(Key.Allow, '"allow"');
append(Key.Forbid, '"forbid"');
append(Key.StdoutPrefix, 'stdout F ');
append(Key.UsualKind, '"kind":"Event",');
append(Key.UsualVersion, '"apiVersion":"audit.k8s.io/v1",');
// Nothing is this long, so a guess that was never made matches nowhere.
store<u8>(keyEntry(Key.Unknown), 33, LENGTH);

setUse(Key.Level, Use.Text + Field.Level);
setUse(Key.Verb, Use.Text + Field.Verb);
setUse(Key.Stage, Use.Text + Field.Stage);
setUse(Key.Username, Use.Text + Field.User);
setUse(Key.UserAgent, Use.Text + Field.Agent);
setUse(Key.Resource, Use.Text + Field.Resource);
setUse(Key.Subresource, Use.Text + Field.Subresource);
setUse(Key.Namespace, Use.Text + Field.Namespace);
setUse(Key.Name, Use.Text + Field.Name);
setUse(Key.Kind, Use.None);
setUse(Key.ApiVersion, Use.None);
for (let key = Key.ObjectUid; key <= Key.ResourceVersion; key++) setUse(key, Use.None);

export function keyUse(key: u32): u32 {
  return load<u8>(keyEntry(key), USE);
}

export function keyEntry(key: u32): u32 {
  return KEYS + key * ENTRY_BYTES;
}

/** With its quotes. */
export function keyLength(key: u32): u32 {
  return load<u8>(keyEntry(key), LENGTH);
}

export function isAt(at: u32, key: u32): bool {
  const entry = keyEntry(key);
  const low = i8x16.bitmask(i8x16.eq(v128.load(at), v128.load(entry)));
  const high = i8x16.bitmask(i8x16.eq(v128.load(at, 16), v128.load(entry, 16)));
  return <u32>ctz(~(low | (high << 16))) >= keyLength(key);
}

export function findKey(at: u32, parent: u32): u32 {
  for (let key = parent + 1; key < <u32>Key.LatencyPrefix; key++) {
    if (load<u8>(keyEntry(key), PARENT) === parent) {
      if (isAt(at, key)) return key;
    } else if (parent !== Key.Root) {
      break;
    }
  }
  return Key.Unknown;
}

function setUse(key: u32, use: u32): void {
  store<u8>(keyEntry(key), use, USE);
}

/** `names` are those of the keys from `key` on, with spaces between. */
function define(parent: u32, key: u32, names: string): void {
  append(key, '"');
  for (let index = 0; index < names.length; index++) {
    store<u8>(keyEntry(key), parent, PARENT);
    const character = names.charCodeAt(index);
    if (character === 0x20) {
      append(key, '"');
      append(++key, '"');
    } else {
      appendByte(key, character);
    }
  }
  append(key, '"');
}

function append(key: u32, text: string): void {
  for (let index = 0; index < text.length; index++) appendByte(key, text.charCodeAt(index));
}

function appendByte(key: u32, byte: i32): void {
  const length = keyLength(key);
  store<u8>(keyEntry(key) + length, byte);
  store<u8>(keyEntry(key), length + 1, LENGTH);
}
