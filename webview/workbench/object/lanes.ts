import type { FindingLanes, ObjectLanes } from '../../../src/core/model/browsing';
import type { Span } from '../../../src/core/model/charts';
import { formatCount } from '../../../src/core/model/text';
import { inTimeOrder, type Lane } from '../lanes/layout';

export const MORE_OBJECTS = 'more objects';

function laneFor(key: string, label: string, spans: Span[], maxTracks: number): Lane[] {
  return spans.length > 0 ? [{ key, label, marks: inTimeOrder(spans), maxTracks }] : [];
}

function detailLanes({ conditions, events, changes }: ObjectLanes, key: string): Lane[] {
  return [
    ...laneFor(`${key}/conditions`, 'Conditions', conditions, 3),
    ...laneFor(`${key}/events`, 'Warnings, exits', events, 2),
    ...laneFor(`${key}/changes`, 'Changes', changes, 1),
  ];
}

/** For an object's own page. */
export function objectLanes(lanes: ObjectLanes): Lane[] {
  return [...laneFor('state', 'State', lanes.phases, 1), ...detailLanes(lanes, '')];
}

/** A subject starts unfolded and any other object folded, unless its key is among `toggled`. */
export function findingLanes(drawn: FindingLanes, toggled: string[]): Lane[] {
  const { findings, tests, objects, leftOut } = drawn;
  const whole = findings.map(({ at, ...span }) => span);
  const more = `Show ${formatCount(leftOut)} more objects`;
  return [
    ...laneFor('finding', findings.length > 1 ? 'Finding and causes' : 'Finding', whole, 4),
    ...laneFor('its tests', 'Its tests', tests, 3),
    ...objects.flatMap((object, at) => {
      const key = `object ${at}`;
      const { address, phases, isSubject } = object;
      const expanded = (isSubject && at < 3) !== toggled.includes(key);
      const marks = phases.map(({ at, ...span }) => ({ ...span, object: address }));
      return [
        { key, label: `${address.kind} ${address.name}`, marks, maxTracks: 1, expanded },
        ...(expanded ? detailLanes(object, key).map((lane) => ({ ...lane, nested: true })) : []),
      ];
    }),
    ...(leftOut > 0
      ? [{ key: MORE_OBJECTS, label: more, marks: [], maxTracks: 1, expanded: false }]
      : []),
  ];
}
