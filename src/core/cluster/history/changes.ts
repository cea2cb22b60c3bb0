import diff from 'microdiff';
import type { FieldChange } from '../../model/objects';
import type { Json } from '../../model/findings';

type Path = (string | number)[];

/** Fields that change with every write or heartbeat. */
const NOISE =
  /^(?:metadata\.(?:resourceVersion|generation|managedFields)|spec\.renewTime|status\.images|status\.printed\.restarts)\b|\.(?:last(?:Heartbeat|Probe|Update)Time|observedGeneration)$|\$|leader"\]$/;
const MAX_DEPTH = 40;

/** What differs, down to single values, less the noise. */
export function fieldChanges(before: object, after: object): FieldChange[] {
  return diff(before, after, { cyclesFix: false })
    .flatMap((difference) =>
      leaves(
        difference.path,
        'oldValue' in difference ? (difference.oldValue as unknown) : null,
        'value' in difference ? (difference.value as unknown) : null,
      ),
    )
    .filter(({ path }) => !NOISE.test(path) && path !== 'kind' && path !== 'apiVersion');
}

/** A body less what `fieldChanges` passes over, so that two can be compared as text. */
export function withoutNoise<Value>(value: Value, path: Path = []): Value {
  if (typeof value !== 'object' || value === null || path.length >= MAX_DEPTH) return value;
  if (Array.isArray(value))
    return value.map((each: unknown, at) => withoutNoise(each, [...path, at])) as Value;
  const kept = Object.entries(value).flatMap(([key, own]: [string, unknown]) =>
    NOISE.test(spell([...path, key])) ? [] : [[key, withoutNoise(own, [...path, key])]],
  );
  return Object.fromEntries(kept) as Value;
}

function leaves(path: Path, from: unknown = null, to: unknown = null): FieldChange[] {
  const whole = from ?? to;
  const isNested =
    (from === null || to === null) && typeof whole === 'object' && path.length < MAX_DEPTH;
  const entries = isNested ? Object.entries(whole ?? {}) : [];
  if (entries.length === 0) {
    return from === to ? [] : [{ path: spell(path), from: from as Json, to: to as Json }];
  }
  return entries.flatMap(([key, value]) => {
    const below = [...path, Array.isArray(whole) ? Number(key) : key];
    return from === null ? leaves(below, null, value) : leaves(below, value, null);
  });
}

/** `spec.taints[0].key`, `metadata.labels["app.kubernetes.io/name"]`. */
function spell(path: Path): string {
  const steps = path.map((step) =>
    typeof step === 'string' && /^[\w$-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
  );
  return steps.join('').replace(/^\./, '');
}
