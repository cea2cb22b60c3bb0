// Everything has a fixed address, so nothing is allocated and addresses compile to constants.

/** `EVENT_FIELDS` of ../event.ts in the same order, then the node. */
export const enum Field {
  Level,
  Verb,
  Stage,
  User,
  Agent,
  Resource,
  Subresource,
  Namespace,
  Name,
  Path,
  Node,
  Count,
}

export const MAX_ROWS: u32 = 65_535;
export const INPUT_BYTES: u32 = 1 << 20;
export const MAX_VALUE_BYTES: u32 = 4096;
export const ARENA_BYTES: u32 = 8 << 20;
/** Twice `MAX_ROWS`, so that a hash table is never more than half full. */
export const SLOTS_PER_FIELD: u32 = 1 << 17;
export const COLUMN_ITEMS: u32 = 1 << 16;
export const RECENT_BITS: u32 = 12;
export const REPEAT_SLOT_BITS: u32 = 12;
export const REPEAT_BYTES: u32 = 704;
/** Vector loads read past the end of what they look at. */
const PADDING: u32 = 64;

/** The compiler keeps its string literals below this. */
export const KEYS: u32 = 32 << 10;
/** Where the line in hand has each field's value: a start and a length. */
export const SPANS: u32 = KEYS + 4096;
export const VALUE_COUNTS: u32 = SPANS + 128;
export const SLOT_MASKS: u32 = VALUE_COUNTS + 64;
/** Holds a value that `JSON.parse` found, while it is interned. */
export const SCRATCH: u32 = SLOT_MASKS + 64;
/** Values met lately, each as its field and its place in the arena. */
export const RECENT: u32 = SCRATCH + MAX_VALUE_BYTES + PADDING;
export const INPUT: u32 = 64 << 10;

export const TIMES: u32 = INPUT + INPUT_BYTES + PADDING;
export const DURATIONS: u32 = TIMES + COLUMN_ITEMS * 8;
export const OFFSETS: u32 = DURATIONS + COLUMN_ITEMS * 8;
export const FINGERPRINTS: u32 = OFFSETS + COLUMN_ITEMS * 8;
export const LINES: u32 = FINGERPRINTS + COLUMN_ITEMS * 8;
export const LENGTHS: u32 = LINES + COLUMN_ITEMS * 4;
export const FLAGS: u32 = LENGTHS + COLUMN_ITEMS * 4;
export const CODES: u32 = FLAGS + COLUMN_ITEMS * 2;
export const TEXT_CODES: u32 = CODES + COLUMN_ITEMS * 2;

export const SLOTS: u32 = TEXT_CODES + Field.Count * COLUMN_ITEMS * 2;
/** For each field and code, where its value is in the arena. */
export const VALUES: u32 = SLOTS + Field.Count * SLOTS_PER_FIELD * 4;
export const ARENA: u32 = VALUES + Field.Count * COLUMN_ITEMS * 4;
export const REPEATS: u32 = ARENA + ARENA_BYTES + PADDING;
/** The dictionaries as they are stored. */
export const JOINED: u32 = REPEATS + (REPEAT_BYTES << REPEAT_SLOT_BITS);
export const MEMORY_BYTES: u32 = JOINED + ARENA_BYTES + Field.Count * COLUMN_ITEMS + PADDING;
