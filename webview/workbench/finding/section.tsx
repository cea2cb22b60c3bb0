import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { shortPosition } from '../../../src/core/model/short-place';
import type { Section } from '../../../src/core/model/findings';
import { Icon, ToneIcon } from '../../shared/icon';
import { useArrowKeys, useSize } from '../hooks';
import { openLine } from '../host';
import { Linked } from '../object/links';
import { Block, useFirstFew } from './block';
import { columnKinds } from './section-layout';
import './section.css';

export function SectionTable({ section }: { section: Section }): VNode {
  const [shown, showAll] = useFirstFew(section.rows, 10);
  return (
    <Block title={section.title} icon="table">
      {shown.length > 0 && <Table section={section} shown={shown} />}
      {showAll}
      {section.note && <p class="note muted">{section.note}</p>}
    </Block>
  );
}

/** Where its columns do not fit side by side, each row becomes a block of labelled values. */
function Table({ section, shown }: { section: Section; shown: Section['rows'] }): VNode {
  const { columns, rows } = section;
  const hasTones = rows.some(({ tone }) => tone && tone !== 'neutral');
  const hasLines = rows.some(({ at }) => at);
  const classes = columnKinds(section);
  const arrowKeys = useArrowKeys<HTMLDivElement>();
  const { width } = useSize(arrowKeys.ref);
  const [neededWidth, setNeededWidth] = useState(0);
  const isStacked = width < neededWidth;
  useLayoutEffect(() => {
    const { scrollWidth, clientWidth } = arrowKeys.ref.current!;
    if (!isStacked && scrollWidth > clientWidth) setNeededWidth(scrollWidth);
  });
  return (
    <div class={`section card ${isStacked ? 'stacked' : ''}`} {...arrowKeys}>
      <table>
        <thead>
          <tr>
            {hasTones && <th class="slim" aria-label="Verdict" />}
            {columns.map((column, at) => (
              <th scope="col" class={classes[at]}>
                {column}
              </th>
            ))}
            {hasLines && <th class="slim" aria-label="Line" />}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ cells, tone = 'neutral', at }) => (
            <tr
              class={`tone-${tone} ${at ? 'opens' : ''}`}
              onClick={() => at && getSelection()?.isCollapsed !== false && openLine(at)}
            >
              {hasTones && (
                <td class="slim verdict">{tone !== 'neutral' && <ToneIcon tone={tone} />}</td>
              )}
              {columns.map((_, column) => (
                <td class={classes[column]} data-column={columns[column]}>
                  <Linked text={cells[column] ?? ''} />
                </td>
              ))}
              {hasLines && (
                <td class="slim opener">
                  {at && (
                    <button
                      class="link"
                      data-item
                      title={`Open ${shortPosition(at)}`}
                      aria-label={`${cells[0]}: open ${shortPosition(at)}`}
                      onClick={(event) => {
                        event.stopPropagation();
                        openLine(at);
                      }}
                    >
                      <Icon name="go-to-file" />
                    </button>
                  )}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
