// Mirrors `isEvent` and `eventColumns` in ../event.ts, for the lines that leave no doubt.
import {
  Byte,
  byteAt,
  endOfPlainText,
  isDigit,
  NULL,
  sawTrouble,
  skipColon,
  skipSpace,
  skipString,
  skipValue,
  UNSURE,
} from './json';
import {
  keyEntry,
  findKey,
  FIRST_GUESS,
  isAt,
  Key,
  keyLength,
  NEXT_GUESS,
  Use,
  keyUse,
} from './keys';
import { Field, MAX_VALUE_BYTES, SPANS } from './layout';
import * as repeats from './repeats';
import { readTime, timeRead } from './time';

/** `Flag` of model/records.ts. */
const enum Flag {
  Allowed = 8,
  Forbidden = 16,
  LatencyAnnotated = 32,
  ShutdownAnnotated = 64,
  StartupAnnotated = 128,
  StatusHasReason = 256,
  TroubleInBody = 512,
  HasRequestBody = 1024,
}

// Nearly every line opens with the same two members, which tell nothing.
const KIND_BYTES: u32 = 15;
const VERSION_BYTES: u32 = 31;

// What `readEvent` found, beside the spans of the text fields.
export let time: f64 = NaN;
export let stageTime: f64 = NaN;
export let code: u32 = 0;
export let flags: u32 = 0;
/** Where the text of `auditID` starts, or 0. */
export let id: u32 = 0;

let uri: u32 = 0;

export function readEvent(brace: u32): u32 {
  for (let offset: u32 = 0; offset < <u32>Field.Node * 8; offset += 16) {
    v128.store(SPANS + offset, i8x16.splat(0));
  }
  time = stageTime = NaN;
  code = flags = uri = id = 0;
  const end = readObject(brace, Key.Root);
  if (!(id || has(Field.Verb)) || !(uri || has(Field.Stage))) return UNSURE;
  return uri === 0 || has(Field.Resource) || keepPath() ? end : UNSURE;
}

export function setSpan(field: u32, start: u32, length: u32): void {
  store<u32>(SPANS + field * 8, start);
  store<u32>(SPANS + field * 8, length, 4);
}

function has(field: u32): bool {
  return load<u32>(SPANS + field * 8, 4) > 0;
}

/** Guesses that each key is the one that came here last time, whatever order the writer uses. */
function readObject(at: u32, parent: u32): u32 {
  if (byteAt(at) !== Byte.OpenBrace) return skipNull(at);
  at = skipSpace(at + 1);
  if (byteAt(at) === Byte.CloseBrace) return at + 1;
  let guess = keyEntry(parent) + FIRST_GUESS;
  let seenKeys: u64 = 0;
  if (parent === Key.Root && isAt(at, Key.UsualKind) && isAt(at + KIND_BYTES, Key.UsualVersion)) {
    at += KIND_BYTES + VERSION_BYTES;
    guess = keyEntry(Key.ApiVersion) + NEXT_GUESS;
  }
  while (true) {
    let key: u32 = load<u8>(guess);
    if (!isAt(at, key)) {
      at = skipSpace(at);
      key = findKey(at, parent);
    }
    if (key === Key.Unknown) {
      at = readUnknownKey(at, parent);
    } else {
      // `JSON.parse` lets the last of two equal keys win.
      if ((seenKeys >> key) & 1) return UNSURE;
      seenKeys |= (<u64>1) << key;
      store<u8>(guess, key);
      guess = keyEntry(key) + NEXT_GUESS;
      at = skipColon(at + keyLength(key));
    }
    if (at === UNSURE) return UNSURE;
    const use = keyUse(key);
    if (use >= <u32>Use.Text) at = keepText(at, use - Use.Text);
    else if (use === Use.None && byteAt(at) === Byte.Quote) at = skipString(at);
    else at = readValue(at, key);
    if (at === UNSURE) return UNSURE;
    if (byteAt(at) !== Byte.Comma) {
      at = skipSpace(at);
      if (byteAt(at) !== Byte.Comma) return byteAt(at) === Byte.CloseBrace ? at + 1 : UNSURE;
    }
    at++;
  }
}

function readOrRecall(at: u32, key: u32): u32 {
  const slot = repeats.slotFor(at);
  if (!repeats.isRepeat(slot, key, at)) return readAndRemember(at, key, slot);
  flags |= load<u16>(slot, repeats.FLAGS);
  if (key === Key.ResponseStatus) code = load<u16>(slot, repeats.CODE);
  if (key === Key.User) {
    const start = at + load<u16>(slot, repeats.USER_START);
    setSpan(Field.User, start, load<u16>(slot, repeats.USER_LENGTH));
  }
  return at + load<u16>(slot, repeats.LENGTH);
}

function readAndRemember(at: u32, key: u32, slot: u32): u32 {
  const earlierFlags = flags;
  flags = 0;
  const end = readObject(at, key);
  if (end !== UNSURE && repeats.remember(slot, key, at, end - at)) {
    store<u16>(slot, flags, repeats.FLAGS);
    store<u16>(slot, code, repeats.CODE);
    store<u16>(slot, load<u32>(SPANS + Field.User * 8) - at, repeats.USER_START);
    store<u16>(slot, load<u32>(SPANS + Field.User * 8, 4), repeats.USER_LENGTH);
  }
  flags |= earlierFlags;
  return end;
}

/** An escape could spell a key that matters. */
function readUnknownKey(at: u32, parent: u32): u32 {
  if (byteAt(at) !== Byte.Quote) return UNSURE;
  if (parent === Key.Annotations && isAt(at, Key.LatencyPrefix)) flags |= Flag.LatencyAnnotated;
  const end = endOfPlainText(at + 1);
  return byteAt(end) === Byte.Quote ? skipColon(end + 1) : UNSURE;
}

function readValue(at: u32, key: u32): u32 {
  switch (key) {
    case Key.ObjectRef:
      return readObject(at, key);
    case Key.User:
    case Key.ResponseStatus:
    case Key.Annotations:
      return readOrRecall(at, key);
    case Key.Received:
    case Key.Timestamp:
    case Key.StageTimestamp:
      return keepTime(at, key);
    case Key.RequestObject:
      if (byteAt(at) !== Byte.LowerN) flags |= Flag.HasRequestBody;
      return skipBody(at);
    case Key.ResponseObject:
      return skipBody(at);
    case Key.Code:
      return keepCode(at);
    case Key.Decision:
      return keepDecision(at);
    default:
      noteValue(at, key);
      return byteAt(at) === Byte.Quote ? skipString(at) : skipValue(at);
  }
}

function skipBody(at: u32): u32 {
  const end = skipValue(at);
  if (sawTrouble) flags |= Flag.TroubleInBody;
  return end;
}

/** For keys whose values are skipped: it is enough that they are there, or are not empty. */
function noteValue(at: u32, key: u32): void {
  if (key === Key.DuringGraceful || key === Key.Shutdown) flags |= Flag.ShutdownAnnotated;
  if (key === Key.Unready || key === Key.Startup) flags |= Flag.StartupAnnotated;
  if (byteAt(at) !== Byte.Quote || byteAt(at + 1) === Byte.Quote) return;
  if (key === Key.AuditId) id = at + 1;
  if (key === Key.RequestUri) uri = at + 1;
  if (key === Key.Reason) flags |= Flag.StatusHasReason;
}

function keepText(at: u32, field: u32): u32 {
  if (byteAt(at) !== Byte.Quote) return skipNull(at);
  const end = endOfPlainText(++at);
  if (byteAt(end) !== Byte.Quote || end - at > MAX_VALUE_BYTES) return UNSURE;
  setSpan(field, at, end - at);
  return end + 1;
}

function keepTime(at: u32, key: u32): u32 {
  const end = readTime(at);
  if (end === UNSURE) return skipNull(at);
  if (key === Key.StageTimestamp) stageTime = timeRead;
  else if (key === Key.Received || isNaN(time)) time = timeRead;
  return end;
}

/** A longer number leaves a digit, a point or an exponent where the caller wants a comma. */
function keepCode(at: u32): u32 {
  if (byteAt(at) === Byte.Zero) return at + 1;
  for (let place = 0; place < 3 && isDigit(byteAt(at)); place++) {
    code = code * 10 + byteAt(at++) - Byte.Zero;
  }
  return code > 0 ? at : UNSURE;
}

function keepDecision(at: u32): u32 {
  if (isAt(at, Key.Allow)) flags |= Flag.Allowed;
  else if (isAt(at, Key.Forbid)) flags |= Flag.Forbidden;
  else return UNSURE;
  return skipString(at);
}

function keepPath(): bool {
  const plainEnd = endOfPlainText(uri);
  let end = uri;
  while (end < plainEnd && byteAt(end) !== Byte.Question) end++;
  setSpan(Field.Path, uri, end - uri);
  return (end < plainEnd || byteAt(end) === Byte.Quote) && end - uri <= MAX_VALUE_BYTES;
}

function skipNull(at: u32): u32 {
  return load<u32>(at) === NULL ? at + 4 : UNSURE;
}
