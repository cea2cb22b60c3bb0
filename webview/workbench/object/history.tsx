import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Dated, Revision } from '../../../src/core/model/objects';
import { formatCount, plural } from '../../../src/core/model/text';
import type { ObjectHistoryPage } from '../../../src/extension/cluster/protocol';
import { Button } from '../../shared/controls';
import { Block } from '../finding/block';
import { useArrowKeys } from '../hooks';
import { act } from '../host';
import { dateAndClock } from '../labels';
import { HistoryRow } from './history-row';
import './history.css';
import { WithObjectLinks } from './links';

const PAGE = 200;

export function History(props: {
  page: ObjectHistoryPage;
  all: boolean;
  onAll: (all: boolean) => void;
}): VNode {
  const { history, object, lanes } = props.page;
  const { address } = lanes;
  const { revisions, foldedRevisions } = object.detail!;
  const bodies = useMemo(
    () => revisions.filter(({ content }) => content !== 'unknown'),
    [revisions],
  );
  const [ticked, setTicked] = useState<number[]>([]);
  const [limit, setLimit] = useState(PAGE);
  const shown = useMemo(() => history.slice(-limit), [history, limit]);
  const request = useMemo(() => {
    const texts = shown.flatMap(({ revision, text, below }) => (revision ? [] : [text, ...below]));
    return { texts, about: [address], time: object.created };
  }, [shown]);
  const arrowKeys = useArrowKeys<HTMLOListElement>();

  const indexes = useMemo(() => new Map(bodies.map((each, at) => [placeKey(each), at])), [bodies]);
  const compare = (older: number, newer: number): void =>
    act('compareRevisions', {
      address,
      older: dated(bodies[older]!),
      newer: dated(bodies[newer]!),
    });
  const tick = (index: number): void =>
    setTicked(
      ticked.includes(index)
        ? ticked.filter((each) => each !== index)
        : [...ticked.slice(-1), index],
    );
  const days = shown.map(({ time }) => (time === null ? '' : dateAndClock(time, 'utc').date));
  const hasDays = new Set(days.filter(Boolean)).size > 1;
  const earlier = history.length - shown.length;

  const actions = (
    <>
      {revisions.length > 1 && (
        <label class="muted">
          <input type="checkbox" checked={props.all} onChange={() => props.onAll(!props.all)} />
          Every field
        </label>
      )}
      {bodies.length > 1 && (
        <Button
          icon="diff"
          appearance={ticked.length === 2 ? 'primary' : 'secondary'}
          title={
            ticked.length === 2 ? undefined : 'Tick any two revisions to compare those instead'
          }
          onClick={() =>
            compare(
              ticked.length > 0 ? Math.min(...ticked) % (bodies.length - 1) : 0,
              ticked.length === 2 ? Math.max(...ticked) : bodies.length - 1,
            )
          }
        >
          {compareLabel(ticked, bodies.length)}
        </Button>
      )}
    </>
  );
  return (
    <Block title="History" icon="history" actions={actions}>
      {earlier > 0 && (
        <p>
          <button class="link" onClick={() => setLimit(limit * 4)}>
            Show {formatCount(Math.min(earlier, limit * 3))} earlier
          </button>{' '}
          <span class="muted">
            The last {formatCount(shown.length)} of {formatCount(history.length)} are shown.
          </span>
        </p>
      )}
      {shown.length === 0 ? (
        <p class="muted">The run only names this object. It holds no write, dump or Event of it.</p>
      ) : (
        <WithObjectLinks request={request} isOwnPage>
          <ol class="history card" {...arrowKeys}>
            {shown.map((entry, at) => {
              const index = entry.revision && indexes.get(placeKey(entry.revision));
              const body =
                index === undefined
                  ? undefined
                  : {
                      open: () => act('openRevision', { address, revision: dated(bodies[index]!) }),
                      compare: index > 0 ? () => compare(index - 1, index) : undefined,
                      tick: bodies.length > 2 ? () => tick(index) : undefined,
                      isTicked: ticked.includes(index),
                    };
              return (
                <>
                  {hasDays && days[at] !== days[at - 1] && (
                    <li class="day muted">{days[at] || 'No time'}</li>
                  )}
                  <HistoryRow key={earlier + at} entry={entry} body={body} />
                </>
              );
            })}
          </ol>
        </WithObjectLinks>
      )}
      {foldedRevisions > 0 && (
        <p class="note muted">
          {plural(foldedRevisions, 'other write')} changed only heartbeats or versions.
        </p>
      )}
    </Block>
  );
}

function compareLabel(ticked: number[], count: number): string {
  if (ticked.length === 2) return 'Compare Ticked';
  return (ticked[0] ?? 0) % (count - 1) === 0 ? 'Compare First and Last' : 'Compare with Last';
}

function placeKey({ file, line }: Revision): string {
  return `${line} ${file}`;
}

function dated({ time, file, line }: Revision): Dated {
  return { time, file, line };
}
